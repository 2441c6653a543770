/** A saved run's predictions for new rows, from whichever views each of them has. */
import { note, warning, type Diagnostic } from "../common/diagnostics";
import { badInput } from "../common/errors";
import { counted, joinedByOr, listed } from "../common/format";
import { Gate } from "../common/gate";
import { grouped } from "../common/grouped";
import type { ViewIndex } from "../common/views";
import { measuredOf } from "../data/dataset";
import { Features } from "../data/features";
import type { DataOptions, Transform } from "../data/options";
import { partnersOf, type NewTables } from "../data/preprocessing/new-rows";
import { untransform, type Preprocessor } from "../data/preprocessing/preprocessor";
import { matrixOf, pickRows, rowOf, type Matrix } from "../math/matrix";
import { titleOf, type MethodName } from "../methods/registry";
import { likeliest, predictFrom } from "../models/predictor";
import { viewKeysOf } from "../run/choices";
import { predictorOf } from "../run/fit-predictor";
import { encodersOf, encodeTables, viewCalled, type Encoded } from "./apply";
import type { SavedRun } from "./saved-run";

export type PredictionTarget = ViewIndex | "outcome";

export interface Predicted {
  id?: { name: string; values: string[] };
  /** The outcome's name, if that is what was predicted. */
  outcome?: string;
  /** For classes: each row's likeliest. `values` are then their probabilities. */
  classes?: (string | undefined)[];
  columns: string[];
  /** NaN for a row that has none of the views. */
  values: Matrix;
  isFar: boolean[];
  diagnostics: Diagnostic[];
}

/** Unless it is `named`, the target is the outcome, or else the one view that is not given. */
export function targetOf(run: SavedRun, given: ViewIndex[], named?: string): PredictionTarget {
  const keys = measuredOf(viewKeysOf(run.settings), run.shape);
  const outcome = Object.values(run.fit.predictors ?? {})[0]?.outcome;
  if (
    run.shape.outcome &&
    (named === undefined || (!keys.includes(named) && [outcome?.name, "outcome"].includes(named)))
  )
    return "outcome";
  const lacking = keys.filter((_, view) => !given.includes(view));
  if (named === undefined && lacking.length !== 1)
    throw badInput(
      `This run has no outcome, so it can only predict one view from others. ${lacking.length > 0 ? `Name the target, which can be ${joinedByOr(lacking)}.` : "Leave out the view that is to be predicted."}`,
    );
  const target = viewCalled(run, named ?? lacking[0]);
  if (given.includes(target))
    throw badInput(`${listed([keys[target]])} is to be predicted, so it cannot be given too.`);
  return target;
}

/** The same run with a predictor for the method. One that has none needs its `rows` again. */
export async function withPredictor(
  run: SavedRun,
  method: MethodName,
  rows: () => Promise<Features>,
  gate: Gate,
): Promise<SavedRun> {
  if (encodersOf(run, method)[0].at(-1)!.weights.rows === 0)
    throw badInput(`${titleOf(method)} found no component, so it cannot predict.`);
  if (run.fit.predictors?.[method]) return run;
  const predictor = await predictorOf(run.fit, method, await rows(), gate);
  return { ...run, fit: { ...run.fit, predictors: { ...run.fit.predictors, [method]: predictor } } };
}

/** The run must have a predictor for the method. */
export async function predictForTables(
  run: SavedRun,
  method: MethodName,
  tables: NewTables,
  target: PredictionTarget,
  gate: Gate,
): Promise<Predicted> {
  const predictor = run.fit.predictors![method]!;
  const { encoded, diagnostics } = await encodeTables(run, method, tables, gate);
  const samples = joined(encoded, run.settings);
  const present = samples.map((places) =>
    [...encoded.keys()].filter(
      (index) => places[index] !== undefined && !encoded[index].isEmpty[places[index]],
    ),
  );
  const { outcome } = target === "outcome" ? predictor : {};
  const columns =
    target === "outcome" ? (outcome!.classes ?? [outcome!.name]) : run.preprocessors[target].names;
  const values = matrixOf(samples.length, columns.length, () => NaN);

  for (const rows of grouped(samples.keys(), (row) => present[row].join())) {
    const having = present[rows[0]];
    if (having.length === 0) continue;
    const placesIn = (index: number) => rows.map((row) => samples[row][index]!);
    const components: Matrix[] = [];
    for (const index of having)
      components[encoded[index].view] = pickRows(encoded[index].components, placesIn(index));
    const views = having.map((index) => encoded[index].view);
    const out = predictFrom(predictor, components, views, target);
    const cells = encoded[having[0]].covariates?.map((all) => placesIn(having[0]).map((place) => all[place]));
    const inUnits = target === "outcome" ? out : untransform(run.preprocessors[target], out, cells);
    rows.forEach((row, i) => rowOf(values, row).set(rowOf(inUnits, i)));
    await gate.pass();
  }

  const [partial, empty] = [true, false].map(
    (some) => present.filter(({ length }) => length < encoded.length && length > 0 === some).length,
  );
  if (partial > 0)
    diagnostics.push(
      note(
        "some-views",
        { count: partial },
        `Predicted from only those of the views that they have: ${counted(partial, "sample")}.`,
      ),
    );
  if (empty > 0)
    diagnostics.push(
      warning(
        "no-views",
        { count: empty },
        `No prediction is given where every cell is missing: ${counted(empty, "sample")}.`,
      ),
    );
  if (outcome?.classes && !outcome.separations)
    diagnostics.push(
      warning(
        "uncalibrated",
        {},
        "This run had no dev rows to check its probabilities on, so they are likely to be too sure.",
      ),
    );
  if (target !== "outcome")
    diagnostics.push(...unitsOf(run.preprocessors[target], viewKeysOf(run.settings)[target]));

  const named = encoded.filter(({ given }) => given.id);
  const idOf = (places: Places) =>
    encoded.flatMap(({ given, rows }, index) => given.id?.values[rows[places[index]!]] ?? [])[0] ?? "";
  const numbered = run.preprocessors[0].window && {
    name: "row",
    values: samples.map(([place]) => (place === undefined ? "" : String(encoded[0].rows[place] + 1))),
  };
  const likeliestOf = outcome?.classes && likeliest(values);
  return {
    id: named.length > 0 ? { name: named[0].given.id!.name, values: samples.map(idOf) } : numbered,
    outcome: outcome?.name,
    classes: likeliestOf?.map((best, row) => (present[row].length > 0 ? columns[best] : undefined)),
    columns,
    values,
    diagnostics,
    isFar: samples.map((places, row) => present[row].some((index) => encoded[index].isFar[places[index]!])),
  };
}

/** A sample's place among the components of each table that has it. */
type Places = (number | undefined)[];

/** The first table's samples, and then those that each later one adds. */
function joined(encoded: Encoded[], options: DataOptions): Places[] {
  const samples: Places[] = [];
  const taken = encoded.map(() => new Set<number | undefined>());
  encoded.forEach(({ given, rows }, index) => {
    const added = [...rows.keys()].filter((place) => !taken[index].has(place));
    const partners = encoded.map((other, later) =>
      later > index && added.length > 0 ? partnersOf(given, other.given, options) : undefined,
    );
    for (const place of added) {
      const places = encoded.map(({ placeOf }, other) =>
        other === index ? place : placeOf.get(partners[other]?.[rows[place]]),
      );
      places.forEach((each, other) => taken[other].add(each));
      samples.push(places);
    }
  });
  return samples;
}

const UNITS: Partial<Record<Transform, string>> = {
  clr: "is predicted as centred log-ratios, and not as counts, since its rows' totals were taken out.",
  log1p:
    "is predicted as log(1 + x), and turned back into its own units. That gives a typical value, which is below the mean.",
  "rank-normal":
    "is predicted as normal scores, and turned back into its own units. That gives a typical value, within the range of the training rows.",
};

function unitsOf({ transform, levels }: Preprocessor, view: string): Diagnostic[] {
  const said = [
    UNITS[transform],
    levels?.some(Boolean) &&
      "has categories. The column for each of their levels is predicted as a share, which can fall outside 0 to 1.",
  ];
  return said.flatMap((words) =>
    words ? note("predicted-units", { view, transform }, `${view} ${words}`) : [],
  );
}
