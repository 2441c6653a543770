/** From tables to a data set: roles, pairs, missing cells, splits, and then each view's features. */
import { formatCount } from "../../common/format";
import { type Pair, VIEWS, mapPair } from "../../common/pair";
import type { Dataset } from "../dataset";
import type { Preparation, RowDetails } from "../details";
import { type BySplit, type SplitName, mapSplits } from "../views";
import { covariateRemover } from "./covariates";
import { dropIncomplete } from "./missing";
import { type DataOptions, type Remarks, badData, listed } from "./options";
import { pairRows } from "./pairing";
import { remarkOnRedundancy, remarkOnRepeatedPairs } from "./redundancy";
import { type Column, type Sources, assignRoles, checkFeatures, viewSource } from "./roles";
import { inRowSpace } from "./row-space";
import { type Batch, Samples } from "./samples";
import { assignSplits } from "./splits";
import type { Tables } from "./table-reader";
import { buildFeatures } from "./view-features";
import { inWindows } from "./windows";

export interface Prepared extends Remarks {
  data: Dataset;
  /** Before any move to the row space. */
  features: Pair<number>;
  dropped: number;
  availableRows: number;
  /** A number for each training row, shared by the rows of one group. */
  trainGroups: number[];
}

/** Whitening and the SVD take time that grows with the cube of this. */
const MOST_DIMENSIONS = 4096;

export function prepare(tables: Tables, options: DataOptions): Prepared {
  const { x, y, metadata, "x-test": xTest, "y-test": yTest } = tables;
  if (!x) throw badData("View 1 has no file. Give one with x.");
  if (Boolean(yTest) !== Boolean(xTest && y))
    throw badData(
      y
        ? "Test files are needed for both views, x-test and y-test."
        : "Both views are in x, so both test views belong in x-test.",
    );
  const remarks: Remarks = { notes: Object.values(tables).flatMap(({ notes }) => notes), warnings: [] };

  const main = batchOf({ x, y, metadata }, options, remarks);
  const batches = xTest ? [main, testBatch(main, { x: xTest, y: yTest }, options, remarks)] : [main];
  const isSplit = options.split === "auto" || options.split[0] < 100;
  const paired = new Samples(batches.map((batch) => inWindows(batch, options, isSplit, remarks)));
  const samples = dropIncomplete(
    paired,
    x.utterances && options.missing === "auto" ? "drop" : options.missing,
    remarks,
  );
  const { pairs, groups, available } = assignSplits(samples, options, remarks);
  const covariates = covariateRemover(samples, pairs.train, remarks);
  const features = mapPair(VIEWS, (view) =>
    buildFeatures({ samples, pairs, covariates }, view, options, remarks),
  );
  remarkOnRedundancy(features, remarks);
  remarkOnRepeatedPairs(features, remarks);

  const rotated = mapPair(features, ({ views }, view) => {
    const { rows, cols } = views.train;
    if (Math.min(rows, cols) > MOST_DIMENSIONS) {
      throw badData(
        `View ${view + 1} has ${formatCount(cols)} features and ${formatCount(rows)} training rows. One of the two must be at most ${formatCount(MOST_DIMENSIONS)}: set top-features or train-rows.`,
      );
    }
    if (cols < rows) return { views, basis: undefined };
    remarks.notes.push(
      `View ${view + 1} has at least as many features as training rows, so the models see it in the directions that those rows span. Linear CCA is unchanged by this.`,
    );
    return inRowSpace(views);
  });
  const present: BySplit<SplitName> = {
    train: "train",
    dev: pairs.dev.length > 0 ? "dev" : null,
    test: pairs.test.length > 0 ? "test" : null,
  };
  const [ids, labels] = [samples.ids(), main.roles.label && samples.texts(({ label }) => label)];
  const rowsOf = (split: SplitName): RowDetails => ({
    keys: pairs[split],
    ids: pairs[split].map((pair) => ids[pair]),
    labels: labels && pairs[split].map((pair) => labels[pair]),
    groups: pairs[split].map((pair) => groups[pair]),
  });
  return {
    data: {
      ...mapSplits(present, (split) => mapPair(rotated, ({ views }) => views[split])),
      details: {
        views: mapPair(features, ({ details }, view) => ({
          ...details,
          preparation: { ...details.preparation!, ...originOf(main, view) },
          basis: rotated[view].basis,
        })),
        rows: mapSplits(present, rowsOf),
        fixedTest: batches.length > 1,
      },
    },
    features: mapPair(features, ({ names }) => names.length),
    dropped: batches.reduce((count, { unmatched }) => count + unmatched, paired.count - samples.count),
    availableRows: available,
    trainGroups: pairs.train.map((pair) => groups[pair]),
    notes: [...new Set(remarks.notes)],
    warnings: remarks.warnings,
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

function batchOf(sources: Sources, options: DataOptions, remarks: Remarks): Batch {
  const roles = assignRoles(sources, options, remarks);
  for (const view of VIEWS)
    checkFeatures(sources[viewSource(sources, view)]!, roles.features[view], view, !sources.y);
  return { sources, roles, ...pairRows(sources, roles.id, remarks) };
}

/** Test files give the main files' features, matched by name. They need no label, and take covariates from the same third table. */
function testBatch(main: Batch, sources: Sources, options: DataOptions, remarks: Remarks): Batch {
  const needsMetadata = main.roles.covariates.some(({ source }) => source === "metadata");
  if (needsMetadata && main.roles.id.x === undefined)
    throw badData("Covariates from a third table need an id-column to reach the test files' rows.");
  const all = needsMetadata ? { ...sources, metadata: main.sources.metadata } : sources;
  const { group, label } = main.roles;
  const has = (column?: Column) =>
    column && all[column.source]?.names.includes(main.sources[column.source]!.names[column.col]);
  const plain = {
    "label-column": has(label) ? options["label-column"] : "",
    "split-column": "",
    "x-columns": "",
    "y-columns": "",
    "group-column": has(group) ? options["group-column"] : "",
  };
  const roles = assignRoles(all, { ...options, ...plain }, { notes: [], warnings: [] });
  roles.features = mapPair(main.roles.features, (columns, view) => {
    const [ours, theirs] = [main.sources, sources].map((each) => each[viewSource(each, view)]!);
    const position = new Map(theirs.names.map((name, col) => [name, col]));
    const names = columns.map((col) => ours.names[col]);
    const absent = names.filter((name) => !position.has(name));
    if (absent.length > 0)
      throw badData(`${theirs.source} lacks columns that ${ours.source} has: ${listed(absent)}.`);
    if (ours.names[0] === "column 1" && theirs.cols !== ours.cols)
      throw badData(`${theirs.source} has ${theirs.cols} columns, and ${ours.source} has ${ours.cols}.`);
    const found = names.map((name) => position.get(name)!);
    checkFeatures(theirs, found, view, false);
    return found;
  });
  return { sources: all, roles, ...pairRows(all, roles.id, remarks) };
}
