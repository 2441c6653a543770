/** From tables to a data set: roles, pairs, missing cells, splits, and then each view's features. */
import { type Diagnostic, note } from "../common/diagnostics";
import { badInput, LabError } from "../common/errors";
import { counted, listed } from "../common/format";
import { mapPair, type Pair, type ViewIndex, VIEWS } from "../common/pair";
import { mention, say } from "../common/wording";
import { sum } from "../math/matrix";
import { atOnce, type Steps } from "../math/steps";
import { copiesIn, copiesQuery } from "./checks/copies";
import { type RowOf, seasonsIn } from "./checks/probes";
import { inspect } from "./checks/questions";
import { remarkOnRedundancy } from "./checks/redundancy";
import { strayQueries } from "./checks/strays";
import { splitList, unquoted } from "./columns/column-lists";
import { withMissing } from "./columns/missing-values";
import { detailColumns } from "./columns/sample-columns";
import type { Dataset } from "./dataset";
import type { Design, RowDetails } from "./details";
import type { DataTable } from "./files/table";
import type { DataOptions } from "./options";
import { covariateRemover } from "./preprocessing/covariates";
import { componentsWanted, reduced } from "./preprocessing/reduction";
import { buildFeatures, type ViewFeatures } from "./preprocessing/view-features";
import { batchOf, testBatch } from "./samples/batches";
import { dropIncomplete } from "./samples/missing";
import { Samples } from "./samples/samples";
import { assignSplits, type SplitAssignment } from "./samples/splits";
import { strataFor } from "./samples/strata";
import { contextFor, inWindows } from "./samples/windows";
import type { Tables } from "./sources/table-reader";
import { type BySplit, mapSplits, type SplitName, SPLITS } from "./views";

export interface Prepared {
  data: Dataset;
  diagnostics: Diagnostic[];
  /** Before any move to the row space. */
  features: Pair<number>;
  dropped: number;
  availableRows: number;
  /** A number for each training row, shared by the rows of one group. */
  trainGroups: number[];
}

/** With fewer rows than this, a method that is cheap to refit is judged on all of them. */
export const SMALL_SAMPLE = 200;
/** Rows in time order are cross-validated in this many blocks. */
const TIME_BLOCKS = 5;

export const prepare = (tables: Tables, options: DataOptions) => atOnce(prepareInSteps(tables, options));

export function* prepareInSteps(tables: Tables, options: DataOptions): Steps<Prepared> {
  try {
    return yield* prepareAs(tables, options, false);
  } catch (error) {
    // Letters that were lost in reading are the likeliest reason why a name or an id is not found.
    const lost = Object.values(tables)
      .flatMap(({ diagnostics }) => diagnostics)
      .find(({ code }) => code === "encoding");
    throw error instanceof LabError && lost
      ? badInput(say`${error.wording} ${lost.wording}`, error.remedy)
      : error;
  }
}

/** `asOneSeries` says that the groups are known to be consecutive pieces of one series. */
function* prepareAs(given: Tables, options: DataOptions, asOneSeries: boolean): Steps<Prepared> {
  // Before data version 3, an id that looked like a number was one.
  const read = (table: DataTable) =>
    options["data-version"] < 3 ? { ...table, spelling: undefined } : table;
  const tables: Tables = Object.fromEntries(
    Object.entries(given).map(([slot, table]) => [slot, withMissing(read(table), options)]),
  );
  const { x, y, metadata, "x-test": xTest, "y-test": yTest } = tables;
  if (!x) throw badInput("View 1 has no file. Give one with x.");
  if (Boolean(yTest) !== Boolean(xTest && y))
    throw badInput(
      y
        ? say`Test files are needed for both views, ${mention("x-test")} and ${mention("y-test")}.`
        : say`Both views are in x, so both test views belong in ${mention("x-test")}.`,
    );
  const diagnostics = Object.values(tables).flatMap((table) => table.diagnostics);

  const main = batchOf({ x, y, metadata }, options, diagnostics);
  const batches = xTest ? [main, testBatch(main, { x: xTest, y: yTest }, options, diagnostics)] : [main];
  const isSplit = options.split === "auto" || options.split[0] < 100;
  const paired = new Samples(batches.map((batch) => inWindows(batch, options, isSplit, diagnostics)));
  // Version 1 shuffled a series with windows, parted copies, and filled cells before taking out the covariates.
  const early = options["data-version"] === 1;
  const time = options.order === "time" || (options.order === "auto" && !early && contextFor(options, x) > 1);
  if (options.order === "none" && contextFor(options, x) > 1)
    throw badInput(
      say`Context windows join each row to its neighbours, so they need rows in time order. ${mention("order", "Set")} to time, or context to 1.`,
    );
  const filling =
    options.covariates && !early ? "what the covariates predict" : "their column's training mean";
  const missing = x.utterances && options.missing === "auto" ? "drop" : options.missing;
  const usable = dropIncomplete(withoutNamed(paired, options, diagnostics), missing, filling, diagnostics);
  const found = time || x.utterances ? [] : copiesIn(usable);
  const [samples, copies] =
    options.duplicates === "drop" ? [withoutCopies(usable, found, diagnostics), []] : [usable, found];
  const together = !early || options.duplicates === "keep";

  const { pairs, groups, available } = assignSplits(
    samples,
    options,
    { time, asOneSeries, copies: together ? copies : [] },
    diagnostics,
  );
  for (const view of VIEWS) {
    const cols = Math.min(samples.featureNames[view].length, options["top-features"][view] || Infinity);
    componentsWanted({ rows: pairs.train.length, cols, allRows: samples.count }, view, options);
  }
  const covariates = covariateRemover(samples, main, pairs.train, diagnostics);
  const features = mapPair(VIEWS, (view) =>
    buildFeatures({ samples, files: main, pairs, covariates }, view, options, diagnostics),
  );
  yield;
  remarkOnRedundancy(features, diagnostics);
  const { categorical } = covariates;
  const featuresOf = rowFinder(pairs, features);
  const { queries, consecutive } = inspect({ samples, featuresOf, groups, categorical, time }, options);
  if (time && consecutive && !asOneSeries) return yield* prepareAs(given, options, true);
  if (asOneSeries)
    diagnostics.push(
      note(
        "one-series",
        {},
        "Each group goes on where the one before it left off, so they are split and tested as one series.",
      ),
    );
  diagnostics.push(...strayQueries(main, options), ...queries);
  if (options.duplicates === "auto" && copies.length > 0)
    diagnostics.push(copiesQuery(samples, copies, together));

  const reduce = (view: ViewIndex) => reduced(features[view].views, view, options, diagnostics);
  const rotated = [yield* reduce(0), yield* reduce(1)] as const;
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
    diagnostics,
  };
}

function withoutNamed(samples: Samples, options: DataOptions, diagnostics: Diagnostic[]): Samples {
  const named = new Set(splitList(options["drop-rows"]).map(unquoted));
  if (named.size === 0) return samples;
  const ids = samples.ids();
  const unknown = [...named].filter((id) => !ids.includes(id));
  if (unknown.length > 0)
    throw badInput(
      say`${mention("drop-rows")}: there is no row ${listed(unknown)}. The rows are called ${listed(ids, 3)}.`,
    );
  diagnostics.push(
    note("dropped-as-asked", { ids: [...named] }, `Left out as asked: ${listed([...named])}.`),
  );
  return samples.where(ids.map((id) => !named.has(id)));
}

/** The first of each set stays. */
function withoutCopies(samples: Samples, copies: number[][], diagnostics: Diagnostic[]): Samples {
  const later = new Set(copies.flatMap((pairs) => pairs.slice(1)));
  if (later.size > 0)
    diagnostics.push(
      note(
        "dropped-copies",
        { count: later.size },
        `Dropped as copies of others: ${counted(later.size, "row")}.`,
      ),
    );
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
