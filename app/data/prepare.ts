/** From tables to a data set: roles, pairs, missing cells, splits, and then each view's features. */
import { note, type Diagnostic } from "../common/diagnostics";
import { badInput, LabError } from "../common/errors";
import { counted, listed } from "../common/format";
import { viewsUpTo, type Views } from "../common/views";
import { mention, say } from "../common/wording";
import { rowOf, type Matrix } from "../math/matrix";
import { atOnce, type Steps } from "../math/steps";
import { datasetOf } from "./assemble";
import { copiesIn, copiesQuery } from "./checks/copies";
import { doubtQueries } from "./checks/doubts";
import type { RowOf } from "./checks/probes";
import { profileOf } from "./checks/profile";
import { designQueries } from "./checks/questions";
import { remarkOnRedundancy } from "./checks/redundancy";
import { strayQueries } from "./checks/strays";
import { checkValues } from "./checks/values";
import { splitList, unquoted } from "./columns/column-lists";
import { idKey } from "./columns/ids";
import { checkScopes, withMissing } from "./columns/missing-values";
import { checkOutcome, readOutcome, withKnownOutcome } from "./columns/outcome-column";
import { tableSetOf, viewsOf, viewSource } from "./columns/roles";
import type { Dataset } from "./dataset";
import { differencesOf } from "./frozen/differences";
import type { DataOptions } from "./options";
import { outcomeColumns } from "./outcome";
import { covariateRemover } from "./preprocessing/covariates";
import { componentsWanted, reduced, type Reduced } from "./preprocessing/reduction";
import { buildFeatures, type ViewFeatures } from "./preprocessing/view-features";
import { batchOf, testBatch, testSetOf } from "./samples/batches";
import { dropIncomplete } from "./samples/missing";
import { Samples, type Batch } from "./samples/samples";
import { assignSplits, type SplitAssignment } from "./samples/splits";
import { contextFor, inWindows } from "./samples/windows";
import { tableIn, VIEW_SLOTS, type Slot } from "./slots";
import type { Tables } from "./sources/table-reader";
import { SPLITS, type SplitName } from "./views";

export interface Loss {
  /** The rows of a view's table, and how many of them are not used. */
  rows: number;
  lost: number;
  /** The ids that other views have and it does not. */
  lacks: number;
}

export interface Prepared {
  data: Dataset;
  diagnostics: Diagnostic[];
  /** Before any move to the row space. */
  features: Views<number>;
  /** Whether the views are tables whose columns were scaled to unit variance. Earlier data versions do not say. */
  scaledTables?: boolean;
  viewNames?: Views<string>;
  dropped: number;
  /** For views that have tables of their own. */
  losses?: Views<Loss>;
  availableRows: number;
  /** A number for each training row, shared by the rows of one group. */
  trainGroups: number[];
}

/** Rows in time order are cross-validated in this many blocks. */
const TIME_BLOCKS = 5;

export const prepare = (tables: Tables, options: DataOptions) => atOnce(prepareInSteps(tables, options));

export function* prepareInSteps(tables: Tables, options: DataOptions): Steps<Prepared> {
  try {
    return yield* prepareAs(tables, options, false);
  } catch (error) {
    if (!(error instanceof LabError)) throw error;
    // Letters that were lost in reading, or a doubt about how a file lies, are the likeliest cause of a failure.
    const lost = Object.values(tables).flatMap(({ diagnostics }) =>
      diagnostics.filter(({ code }) => code === "encoding"),
    );
    const [cause] = [...lost, ...doubtQueries(tables, undefined, options)];
    if (!cause) throw error;
    const [{ question = "", answers: [yes] = [] }, said] = [cause, say`${error.wording} ${cause.wording}`];
    const settings = Object.entries(yes?.choices ?? {}).map(
      ([name, text]) => say` If so, ${mention(name, "set")} to ${text!}.`,
    );
    throw badInput(say`${said}${question && ` ${question}`}${settings[0] ?? ""}`, yes ?? error.remedy);
  }
}

/** `asOneSeries` says that the groups are known to be consecutive pieces of one series. */
function* prepareAs(given: Tables, options: DataOptions, asOneSeries: boolean): Steps<Prepared> {
  const earlier = differencesOf(options["data-version"]);
  const tables: Tables = Object.fromEntries(
    Object.entries(given).map(([slot, table]) => {
      const source = tableIn(slot as Slot);
      const read = earlier.numericIds ? { ...table, spelling: undefined } : table;
      return [slot, withMissing(read, options, source, given[source])];
    }),
  );
  const { x, y } = tables;
  if (!x) throw badInput("View 1 has no file. Give one with x.");
  const fileless = options.view.filter((_, view) => !tables[VIEW_SLOTS[view]]).map(({ name }) => name);
  if (fileless.length > 0) throw badInput(`These views have no file: ${listed(fileless)}.`);
  const [sources, tests] = [tableSetOf(tables), testSetOf(tables, options)];
  const diagnostics = Object.values(tables).flatMap((table) => table.diagnostics);
  checkScopes(sources, options);
  const main = batchOf(sources, options, diagnostics);
  const batches = tests ? [main, testBatch(main, tests, options, diagnostics)] : [main];
  const isSplit = options.split === "auto" || options.split[0] < 100;
  const paired = new Samples(batches.map((batch) => inWindows(batch, options, isSplit, diagnostics)));
  if (main.roles.time && options.order === "none")
    throw badInput(
      say`${mention("time-column")} puts the rows in time order, so ${mention("order")} cannot be none.`,
    );
  const time =
    options.order === "time" ||
    main.roles.time !== undefined ||
    (options.order === "auto" && !earlier.shufflesSeries && contextFor(options, x) > 1);
  if (options.order === "none" && contextFor(options, x) > 1)
    throw badInput(
      say`Context windows join each row to its neighbours, so they need rows in time order. ${mention("order", "Set")} to time, or context to 1.`,
    );
  const filling =
    options.covariates && !earlier.fillsFirst
      ? "what the covariates predict"
      : "their column's training mean";
  const missing = options.missing.map((choice) => (x.utterances && choice === "auto" ? "drop" : choice));
  const usable = dropIncomplete(
    withKnownOutcome(withoutNamed(paired, options, diagnostics), diagnostics),
    missing,
    filling,
    diagnostics,
  );
  const found = time || x.utterances ? [] : copiesIn(usable);
  const [samples, copies] =
    options.duplicates === "drop" ? [withoutCopies(usable, found, diagnostics), []] : [usable, found];
  const together = !earlier.partsCopies || options.duplicates === "keep";

  const outcome = readOutcome(samples, options, diagnostics);
  const { pairs, groups, dates, available } = assignSplits(
    samples,
    options,
    { time, asOneSeries, copies: together ? copies : [], classes: outcome?.classes && outcome.values },
    diagnostics,
  );
  if (outcome) checkOutcome(samples, outcome, pairs.train, options);
  for (const view of samples.views.filter((each) => options.prevalence[each] === 0)) {
    const cols = Math.min(samples.featureNames[view].length, options["top-features"][view] || Infinity);
    componentsWanted({ rows: pairs.train.length, cols, allRows: samples.count }, view, options);
  }
  const covariates = covariateRemover(samples, main, pairs.train, diagnostics);
  const features = samples.views.map((view) =>
    buildFeatures({ samples, files: main, pairs, covariates }, view, options, diagnostics),
  );
  yield;
  remarkOnRedundancy(features, samples, diagnostics);
  const { categorical } = covariates;
  const views = viewsUpTo(features.length + Number(Boolean(outcome)));
  const featuresOf = rowFinder(pairs, features, outcome && outcomeColumns(outcome, outcome.values));
  const inspected = { samples, views, featuresOf, groups, categorical, time };
  const { queries, consecutive } = designQueries(inspected, options);
  if (time && consecutive && !asOneSeries && !dates) return yield* prepareAs(given, options, true);
  if (asOneSeries)
    diagnostics.push(
      note(
        "one-series",
        {},
        "Each group goes on where the one before it left off, so they are split and tested as one series.",
      ),
    );
  const [ids, profiles] = [samples.ids(), samples.views.map((view) => profileOf(paired, view))];
  const joined = main.roles.id.x && y && new Set(ids.map((id) => idKey(id, options["id-match"])));
  const kept = features.map((each) => each.kept);
  diagnostics.push(
    ...doubtQueries(tables, joined, options),
    ...strayQueries(main, options),
    ...queries,
    ...checkValues({ paired, samples, files: main }, kept, profiles, options),
  );
  if (options.duplicates === "auto" && copies.length > 0)
    diagnostics.push(copiesQuery(samples, copies, together));

  const rotated: Reduced[] = [];
  for (const view of samples.views)
    rotated.push(yield* reduced(features[view], view, options, diagnostics, samples.title(view)));
  const described = { ...inspected, main, pairs, dates, asOneSeries, covariates, profiles, outcome };
  const data = datasetOf(described, features, rotated, options);
  const inBlocks = time && !data.details!.design!.grouped;
  return {
    data,
    viewNames: data.details!.names,
    features: features.map(({ names }) => names.length),
    scaledTables: !x.image && !x.utterances && options.scale !== "none" && !earlier.plainCells,
    dropped: batches.reduce((count, { unmatched }) => count + unmatched, paired.count - samples.count),
    losses: y && lossesOf(samples.batches[0].stretches === undefined ? samples.batches[0] : main),
    availableRows: available,
    trainGroups: pairs.train.map((pair, place) =>
      inBlocks ? Math.floor((TIME_BLOCKS * place) / pairs.train.length) : groups[pair],
    ),
    diagnostics,
  };
}

function lossesOf({ sources, rows, lacking }: Batch): Views<Loss> {
  return viewsOf(sources).map((view) => {
    const source = viewSource(sources, view);
    const { rows: count } = sources[source]!;
    return { rows: count, lost: count - new Set(rows[source]).size, lacks: lacking?.[view] ?? 0 };
  });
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

/** An `outcome` has a row for each pair, and comes after the views. */
function rowFinder(pairs: SplitAssignment["pairs"], features: Views<ViewFeatures>, outcome?: Matrix): RowOf {
  const [splits, places]: [SplitName[], number[]] = [[], []];
  for (const split of SPLITS)
    pairs[split].forEach((pair, place) => ([splits[pair], places[pair]] = [split, place]));
  return (view, pair) => {
    if (view === features.length) return rowOf(outcome!, pair);
    const part = splits[pair] && features[view].views[splits[pair]];
    return part && part.values.subarray(places[pair] * part.cols, (places[pair] + 1) * part.cols);
  };
}
