/** Gathers what models/predictor.ts needs from a run's rows. */
import { chunksOf } from "../backend/layout";
import { Gate } from "../common/gate";
import { grouped } from "../common/grouped";
import { mapInTurn, viewsUpTo, type ViewIndex, type Views } from "../common/views";
import { Features } from "../data/features";
import { outcomeColumns } from "../data/outcome";
import type { SplitName } from "../data/views";
import {
  at,
  centred,
  columnDots,
  meansOf,
  plus,
  rowsFrom,
  scaled,
  sideBySide,
  squaredLengths,
  sum,
  zeros,
  type Matrix,
} from "../math/matrix";
import { transposeTimes } from "../math/products";
import { mean } from "../math/statistics";
import type { MethodName } from "../methods/registry";
import { applyLayer, workOf, type Layer } from "../models/encoder";
import { predictionScoreOfRows } from "../models/prediction-score";
import {
  discriminant,
  ofSharedScore,
  softmax,
  type Predictor,
  type Reach,
  type Target,
} from "../models/predictor";
import { sharedScore } from "../models/scores";
import { quantile } from "../statistics/re-pairing";
import { componentsOf } from "./components";
import type { Fit } from "./run-state";

/** In multiply-adds. A larger model gets an even sample of the training rows, but no fewer than so many. */
const [MOST_WORK, FEWEST_ROWS, FEWEST_GUIDED_ROWS] = [1e9, 500, 5000];
/** A sample has at least this many rows of each class that has them. */
const OF_EACH_CLASS = 20;
const [CHUNK_ROWS, MOST_DEV_ROWS] = [256, 1000];

function rowsToFit(layers: Views<Layer[]>, features: Features): number[] {
  const inputs = sum(layers.map((each) => each.at(-1)!.weights.rows));
  const work = workOf(layers.flat()) + inputs * sum(features.preprocessors.map(({ names }) => names.length));
  const { outcome } = features;
  const even = features.sample(
    "train",
    Math.max(outcome ? FEWEST_GUIDED_ROWS : FEWEST_ROWS, Math.floor(MOST_WORK / work)),
  );
  const classes = outcome?.classes
    ? grouped(outcome.values.train.keys(), (row) => outcome.values.train[row])
    : [];
  return [...new Set([...even, ...classes.flatMap((rows) => rows.slice(0, OF_EACH_CLASS))])];
}

/** `predicted` is a guided fit's score on its dev rows, which also say how sure its probabilities may be. */
export async function fitPredictor(
  encoders: Views<Layer[]>,
  features: Features,
  gate: Gate,
): Promise<{ predictor: Predictor; predicted?: number }> {
  const layers = encoders.slice(0, features.measured.length);
  const rows = rowsToFit(layers, features);
  const components = await componentsOf(layers, features, "train", rows, gate);
  const all = sideBySide(components);
  const inputs = scaled(centred(all), 1 / rows.length);
  const predictor: Predictor = {
    covariance: transposeTimes(inputs, all),
    means: meansOf(all),
    views: await mapInTurn(features.measured, (view) => viewAsTarget(features, view, rows, inputs, gate)),
  };
  const { outcome } = features;
  if (!outcome) return { predictor };

  const { name, classes, values } = outcome;
  const truthOn = (split: SplitName, chosen: number[]) => chosen.map((row) => values[split]![row]);
  const columns = outcomeColumns(outcome, truthOn("train", rows));
  predictor.outcome = {
    name,
    classes,
    cross: transposeTimes(inputs, centred(columns)),
    means: meansOf(columns),
  };
  if (!values.dev) return { predictor };

  const dev = features.sample("dev", MOST_DEV_ROWS);
  const unseen = await componentsOf(layers, features, "dev", dev, gate);
  if (classes) predictor.outcome.separations = separationsOn(predictor, unseen, truthOn("dev", dev));
  const { guided } = features;
  const outcomeOn = (split: SplitName, chosen: number[]) => guided.rows(split, components.length, chosen);
  return {
    predictor,
    predicted: predictionScoreOfRows(
      [...components, outcomeOn("train", rows)],
      [...unseen, outcomeOn("dev", dev)],
    ),
  };
}

/** A row is far out beyond so many times the length that 99 in 100 training rows stay within, or with a cell beyond these. */
const FAR = { length: 1.5, cell: 2, spreads: 8 };

/** `inputs` are centred, and divided by the number of rows. */
async function viewAsTarget(
  features: Features,
  view: ViewIndex,
  rows: number[],
  inputs: Matrix,
  gate: Gate,
): Promise<Target & { reach: Reach }> {
  const { length: cols } = features.preprocessors[view].names;
  let [cross, means] = [zeros(inputs.cols, cols), zeros(1, cols)];
  const [squares, largestCells, lengths] = [new Float64Array(cols), new Float64Array(cols), [] as number[]];
  for (const { first, count } of chunksOf(rows.length, CHUNK_ROWS)) {
    const chunk = features.rows("train", view, rows.slice(first, first + count));
    cross = plus(cross, transposeTimes(rowsFrom(inputs, first, count), chunk));
    means = plus(means, meansOf(chunk), count / rows.length);
    columnDots(chunk, chunk).forEach((square, j) => (squares[j] += square / rows.length));
    chunk.values.forEach(
      (value, cell) => (largestCells[cell % cols] = Math.max(largestCells[cell % cols], Math.abs(value))),
    );
    lengths.push(...squaredLengths(chunk));
    await gate.pass();
  }
  // Principal components hold only a part of each feature, and a new row has all of it.
  const retained = features.partOf(view);
  const total = sum(squares.map((square, j) => square / (retained?.[j] || 1) ** 2));
  const usual = Math.sqrt(quantile(lengths, 0.99) + total - sum(squares));
  const reach = {
    length: Math.max(FAR.length * usual, usual + Math.sqrt(total)),
    cells: largestCells.map((cell, j) =>
      Math.max((FAR.cell * cell) / (retained?.[j] || 1), FAR.spreads * Math.sqrt(total / cols)),
    ),
  };
  return { cross, means, reach };
}

/** For each choice of views, the separation that gives the best probabilities on these rows, with each class counting alike. */
function separationsOn(predictor: Predictor, components: Views<Matrix>, classes: number[]): number[] {
  const outcome = predictor.outcome!;
  const trained = [...outcome.means.values.keys()].filter((j) => outcome.means.values[j] > 0);
  const members = grouped(classes.keys(), (row) => classes[row]).filter(([row]) =>
    trained.includes(classes[row]),
  );
  return Array.from({ length: 2 ** components.length - 1 }, (_, subset) => {
    const given = viewsUpTo(components.length).filter((view) => ((subset + 1) >> view) & 1);
    const layer = discriminant(...ofSharedScore(predictor, given, outcome));
    const logits = applyLayer(layer, sharedScore(given.map((view) => components[view])));
    // As in Platt's scaling, each class is given one more row of doubt, so that a few right guesses cannot prove certainty.
    const slopeAt = (factor: number) => {
      const probabilities = softmax(scaled(logits, factor));
      return sum(
        members.map((rows) =>
          mean(
            rows.map((row) =>
              sum(
                trained.map((j) => {
                  const wanted =
                    (rows.length * Number(j === classes[row]) + 1 / trained.length) / (rows.length + 1);
                  return (at(probabilities, row, j) - wanted) * at(logits, row, j);
                }),
              ),
            ),
          ),
        ),
      );
    };
    // The loss is convex in the factor, so its slope changes sign once.
    let [low, high] = [1e-12, 1];
    while (high > 1.02 * low) {
      const middle = Math.sqrt(low * high);
      if (slopeAt(middle) > 0) high = middle;
      else low = middle;
    }
    return high * layer.separation;
  });
}

/** A run of an earlier release has none, and nor has a baseline or a run on built-in data. Theirs is fitted when it is wanted. */
export async function predictorOf(
  fit: Fit,
  method: MethodName,
  features: Features,
  gate: Gate,
): Promise<Predictor> {
  return fit.predictors?.[method] ?? (await fitPredictor(fit.encoders[method]!, features, gate)).predictor;
}
