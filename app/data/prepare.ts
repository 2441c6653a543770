/** From tables to a data set: roles, pairs, missing cells, splits, and then each view's features. */
import { LabError } from "../common/errors";
import { counted } from "../common/format";
import { mapPair, type Pair, VIEWS } from "../common/pair";
import { sum } from "../math/matrix";
import { type RowOf, seasonsIn } from "./checks/probes";
import { inspect } from "./checks/questions";
import { strayQueries } from "./checks/strays";
import type { Dataset } from "./dataset";
import type { Design, Preparation, RowDetails } from "./details";
import { type BySplit, mapSplits, type SplitName, SPLITS } from "./views";
import { batchOf, testBatch } from "./samples/batches";
import { splitList, unquoted } from "./columns/column-lists";
import { copiesIn, copiesQuery } from "./checks/copies";
import { covariateRemover } from "./preprocessing/covariates";
import { dropIncomplete } from "./samples/missing";
import { withMissing } from "./columns/missing-values";
import { badData, type DataOptions, type Doubts, listed, type Question, type Remarks } from "./options";
import { componentsWanted, reduced } from "./preprocessing/reduction";
import { remarkOnRedundancy } from "./checks/redundancy";
import { viewSource } from "./columns/roles";
import { detailColumns } from "./columns/sample-columns";
import { type Batch, Samples } from "./samples/samples";
import { assignSplits, type SplitAssignment } from "./samples/splits";
import { strataFor } from "./samples/strata";
import type { Tables } from "./sources/table-reader";
import { buildFeatures, type ViewFeatures } from "./preprocessing/view-features";
import { contextFor, inWindows } from "./samples/windows";

export interface Prepared extends Remarks {
  data: Dataset;
  /** Before any move to the row space. */
  features: Pair<number>;
  dropped: number;
  availableRows: number;
  /** A number for each training row, shared by the rows of one group. */
  trainGroups: number[];
  queries: Question[];
}

/** With fewer rows than this, a method that is cheap to refit is judged on all of them. */
export const SMALL_SAMPLE = 200;
/** Rows in time order are cross-validated in this many blocks. */
const TIME_BLOCKS = 5;

export function prepare(tables: Tables, options: DataOptions): Prepared {
  try {
    return prepareAs(tables, options, false);
  } catch (error) {
    // Letters that were lost in reading are the likeliest reason why a name or an id is not found.
    const [warning] = Object.values(tables).flatMap(({ warnings = [] }) => warnings);
    throw error instanceof LabError && warning ? badData(`${error.message} ${warning}`, error.remedy) : error;
  }
}

/** `asOneSeries` says that the groups are known to be consecutive pieces of one series. */
function prepareAs(given: Tables, options: DataOptions, asOneSeries: boolean): Prepared {
  const tables: Tables = Object.fromEntries(
    Object.entries(given).map(([slot, table]) => [slot, withMissing(table, options)]),
  );
  const { x, y, metadata, "x-test": xTest, "y-test": yTest } = tables;
  if (!x) throw badData("View 1 has no file. Give one with x.");
  if (Boolean(yTest) !== Boolean(xTest && y))
    throw badData(
      y
        ? "Test files are needed for both views, x-test and y-test."
        : "Both views are in x, so both test views belong in x-test.",
    );
  const read = Object.values(tables);
  const remarks: Doubts = {
    notes: read.flatMap(({ notes }) => notes),
    warnings: read.flatMap(({ warnings = [] }) => warnings),
    queries: [],
  };

  const main = batchOf({ x, y, metadata }, options, remarks);
  const batches = xTest ? [main, testBatch(main, { x: xTest, y: yTest }, options, remarks)] : [main];
  const isSplit = options.split === "auto" || options.split[0] < 100;
  const paired = new Samples(batches.map((batch) => inWindows(batch, options, isSplit, remarks)));
  // Version 1 shuffled a series with windows, parted copies, and filled cells before taking out the covariates.
  const early = options["data-version"] === 1;
  const time = options.order === "time" || (options.order === "auto" && !early && contextFor(options, x) > 1);
  if (options.order === "none" && contextFor(options, x) > 1)
    throw badData(
      "Context windows join each row to its neighbours, so they need rows in time order. Set order to time, or context to 1.",
    );
  const filling =
    options.covariates && !early ? "what the covariates predict" : "their column's training mean";
  const missing = x.utterances && options.missing === "auto" ? "drop" : options.missing;
  const usable = dropIncomplete(withoutNamed(paired, options, remarks), missing, filling, remarks);
  const found = time || x.utterances ? [] : copiesIn(usable);
  const [samples, copies] =
    options.duplicates === "drop" ? [withoutCopies(usable, found, remarks), []] : [usable, found];
  const together = !early || options.duplicates === "keep";

  const { pairs, groups, available } = assignSplits(
    samples,
    options,
    { time, asOneSeries, copies: together ? copies : [] },
    remarks,
  );
  for (const view of VIEWS) {
    const cols = Math.min(samples.featureNames[view].length, options["top-features"][view] || Infinity);
    componentsWanted({ rows: pairs.train.length, cols, allRows: samples.count }, view, options);
  }
  const covariates = covariateRemover(samples, pairs.train, remarks);
  const features = mapPair(VIEWS, (view) =>
    buildFeatures({ samples, pairs, covariates }, view, options, remarks),
  );
  remarkOnRedundancy(features, remarks);
  const { categorical } = covariates;
  const featuresOf = rowFinder(pairs, features);
  const { queries, consecutive } = inspect({ samples, featuresOf, groups, categorical, time }, options);
  if (time && consecutive && !asOneSeries) return prepareAs(given, options, true);
  if (asOneSeries)
    remarks.notes.push(
      "Each group goes on where the one before it left off, so they are split and tested as one series.",
    );
  queries.unshift(...remarks.queries, ...strayQueries(main, options));
  if (options.duplicates === "auto" && copies.length > 0)
    queries.push(copiesQuery(samples, copies, together));

  const rotated = mapPair(features, ({ views }, view) => reduced(views, view, options, remarks));
  const present: BySplit<SplitName> = {
    train: "train",
    dev: pairs.dev.length > 0 ? "dev" : null,
    test: pairs.test.length > 0 ? "test" : null,
  };
  const [ids, labels] = [samples.ids(), main.roles.label && samples.texts(({ label }) => label)];
  const { strata, blocks, words } = strataFor(samples, groups, categorical);
  const inGroups =
    new Set(groups).size < samples.count && !(time && (asOneSeries || samples.batches[0].stretches));
  const used = sum(SPLITS.map((split) => pairs[split].length));
  const isSmall = used < SMALL_SAMPLE && !time && batches.length === 1 && !main.roles.split;
  const design: Design = {
    time,
    seasons: time && !x.utterances ? seasonsIn(samples.count, featuresOf) : [],
    grouped: inGroups,
    strata: words,
    unanswered: queries,
    columns: detailColumns(samples, time),
    small: isSmall
      ? {
          terms: covariates.design,
          splitsDiffer: options["top-features"].some(Boolean) || rotated.some(({ retained }) => retained),
        }
      : undefined,
  };
  const rowsOf = (split: SplitName): RowDetails => ({
    keys: pairs[split],
    ids: pairs[split].map((pair) => ids[pair]),
    labels: labels && pairs[split].map((pair) => labels[pair]),
    groups: pairs[split].map((pair) => groups[pair]),
    ...(words.length > 0 && {
      strata: pairs[split].map((pair) => strata[pair]),
      blocks: pairs[split].map((pair) => blocks[pair]),
    }),
  });
  return {
    data: {
      ...mapSplits(present, (split) => mapPair(rotated, ({ views }) => views[split])),
      details: {
        views: mapPair(features, ({ details }, view) => ({
          ...details,
          preparation: { ...details.preparation!, ...originOf(main, view) },
          basis: rotated[view].basis,
          retained: rotated[view].retained,
        })),
        whole: rotated.some(({ basis, retained }) => basis && !retained)
          ? mapSplits(present, (split) =>
              mapPair(
                rotated,
                (reduction, view) => (reduction.retained ? reduction : features[view]).views[split],
              ),
            )
          : undefined,
        rows: mapSplits(present, rowsOf),
        fixedTest: batches.length > 1,
        design,
      },
    },
    features: mapPair(features, ({ names }) => names.length),
    dropped: batches.reduce((count, { unmatched }) => count + unmatched, paired.count - samples.count),
    availableRows: available,
    trainGroups: pairs.train.map((pair, place) =>
      time && !inGroups ? Math.floor((TIME_BLOCKS * place) / pairs.train.length) : groups[pair],
    ),
    queries,
    notes: [...new Set(remarks.notes)],
    warnings: [...new Set(remarks.warnings)],
  };
}

function withoutNamed(samples: Samples, options: DataOptions, { notes }: Remarks): Samples {
  const named = new Set(splitList(options["drop-rows"]).map(unquoted));
  if (named.size === 0) return samples;
  const ids = samples.ids();
  const unknown = [...named].filter((id) => !ids.includes(id));
  if (unknown.length > 0)
    throw badData(`drop-rows: there is no row ${listed(unknown)}. The rows are called ${listed(ids, 3)}.`);
  notes.push(`Left out as asked: ${listed([...named])}.`);
  return samples.where(ids.map((id) => !named.has(id)));
}

/** The first of each set stays. */
function withoutCopies(samples: Samples, copies: number[][], { notes }: Remarks): Samples {
  const later = new Set(copies.flatMap((pairs) => pairs.slice(1)));
  if (later.size > 0) notes.push(`Dropped as copies of others: ${counted(later.size, "row")}.`);
  return samples.where(Array.from({ length: samples.count }, (_, pair) => !later.has(pair)));
}

function rowFinder(pairs: SplitAssignment["pairs"], features: Pair<ViewFeatures>): RowOf {
  const [splits, places]: [SplitName[], number[]] = [[], []];
  for (const split of SPLITS)
    pairs[split].forEach((pair, place) => ([splits[pair], places[pair]] = [split, place]));
  return (view, pair) => {
    const part = splits[pair] && features[view].views[splits[pair]];
    return part && part.values.subarray(places[pair] * part.cols, (places[pair] + 1) * part.cols);
  };
}

/** What new rows have to match, beyond the features themselves. */
function originOf({ sources, roles }: Batch, view: number): Pick<Preparation, "id" | "topHertz"> {
  const source = viewSource(sources, view);
  const [{ names, cols, topHertz }, position] = [sources[source]!, roles.id[source]];
  return {
    topHertz,
    id: position === undefined ? undefined : { name: names[position], position, tableCols: cols },
  };
}
