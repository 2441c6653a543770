/**
 * Predicts from the shared score of whichever views a row has: classes by linear discriminant analysis, and a number or
 * another view by least squares. Both need only second moments, so one set of those serves every choice of views.
 */
import type { ViewIndex, Views } from "../common/views";
import type { Outcome } from "../data/outcome";
import {
  at,
  matrixOf,
  plus,
  rowOf,
  scaleColumns,
  scaled,
  squaredLengths,
  sum,
  transpose,
  zeros,
  type Matrix,
} from "../math/matrix";
import { times, timesTranspose, transposeTimes, weightedGram } from "../math/products";
import { solved } from "../math/residuals";
import { clamp, largest, mean } from "../math/statistics";
import { applyLayer, type Layer } from "./encoder";
import { sharedScore } from "./scores";

/** Of the training rows. The means are one row. */
export interface Moments {
  covariance: Matrix;
  means: Matrix;
}

/** Something to be predicted. `cross` is its covariance with the inputs, which have a row each. */
export interface Target {
  cross: Matrix;
  means: Matrix;
}

/** How far from 0 a view's features may lie and still be like the training rows: all together, and one by one. */
export interface Reach {
  length: number;
  cells: Float64Array;
}

/** Its inputs are the components of all the measured views, side by side. */
export interface Predictor extends Moments {
  views: Views<Target & { reach: Reach }>;
  outcome?: Outcome &
    Target & {
      /** For classes, under each `subsetOf` the views: how far apart they lay on rows that the fit had not seen. */
      separations?: number[];
    };
}

/** Keeps the classes' own covariance invertible where the training rows are separated perfectly. */
const FLOOR = 1e-6;

/** A number from 0 for each choice of views. */
export const subsetOf = (given: readonly ViewIndex[]) => sum(given.map((view) => 2 ** view)) - 1;

export function leastSquares({ covariance, means }: Moments, target: Target): Layer {
  const slopes = solved(covariance, target.cross);
  return { weights: transpose(slopes), bias: plus(target.means, times(means, slopes), -1) };
}

/**
 * Gives the logarithms of the classes' probabilities, but for a constant, as if all were equally common. `separation` is
 * the mean squared Mahalanobis distance of the classes' means from their centre. The target is their indicators.
 */
export function discriminant(
  { covariance, means }: Moments,
  { cross, means: { values: shares } }: Target,
): Layer & { separation: number } {
  const centres = scaleColumns(
    cross,
    shares.map((share) => (share > 0 ? 1 / share : 0)),
  );
  const within = plus(scaled(covariance, 1 + FLOOR), weightedGram(centres, shares), -1);
  const slopes = solved(within, centres);
  const [distances, offsets] = [transposeTimes(centres, slopes), times(means, slopes).values];
  const present = [...shares.keys()].filter((j) => shares[j] > 0);
  return {
    weights: transpose(slopes),
    bias: matrixOf(1, shares.length, (_, j) =>
      shares[j] > 0 ? -at(distances, j, j) / 2 - offsets[j] : -Infinity,
    ),
    separation: mean(present.map((i) => at(distances, i, i) - mean(present.map((j) => at(distances, i, j))))),
  };
}

/** The moments of the shared score of the `given` views. */
export function ofSharedScore(
  { covariance, means, views }: Predictor,
  given: readonly ViewIndex[],
  target: Target,
): [Moments, Target] {
  const k = covariance.rows / views.length;
  const averaging = matrixOf(
    k,
    covariance.rows,
    (j, input) => Number(input % k === j && given.includes(Math.floor(input / k))) / given.length,
  );
  return [
    {
      covariance: timesTranspose(times(averaging, covariance), averaging),
      means: timesTranspose(means, averaging),
    },
    { cross: times(averaging, target.cross), means: target.means },
  ];
}

/** The layer from the shared score of the `given` views to a view's features, to the number, or to the classes' logits. */
export function predictionLayer(
  predictor: Predictor,
  given: readonly ViewIndex[],
  target: ViewIndex | "outcome",
): Layer {
  if (target !== "outcome") return leastSquares(...ofSharedScore(predictor, given, predictor.views[target]));
  const outcome = predictor.outcome!;
  const moments = ofSharedScore(predictor, given, outcome);
  if (!outcome.classes) return leastSquares(...moments);
  // A guided fit parts its own rows too well. Scaling the logits mends the probabilities, and changes no predicted class.
  const { weights, bias, separation } = discriminant(...moments);
  const factor = clamp((outcome.separations?.[subsetOf(given)] ?? Infinity) / separation || 1, 1e-12, 1);
  return { weights: scaled(weights, factor), bias: scaled(bias, factor) };
}

/** From the components of every measured view, or at least of the `given` ones. Classes get their probabilities. */
export function predictFrom(
  predictor: Predictor,
  components: Views<Matrix>,
  given: readonly ViewIndex[],
  target: ViewIndex | "outcome",
): Matrix {
  const out = applyLayer(
    predictionLayer(predictor, given, target),
    sharedScore(given.map((view) => components[view])),
  );
  return target === "outcome" && predictor.outcome!.classes ? softmax(out) : out;
}

export function softmax(logits: Matrix): Matrix {
  const out = zeros(logits.rows, logits.cols);
  for (let row = 0; row < out.rows; row++) {
    const most = Math.max(...rowOf(logits, row));
    const powers = rowOf(logits, row).map((each) => Math.exp(each - most));
    const total = sum(powers);
    rowOf(out, row).set(powers.map((each) => each / total));
  }
  return out;
}

/** The place of each row's likeliest class. */
export function likeliest(probabilities: Matrix): number[] {
  return Array.from({ length: probabilities.rows }, (_, row) => largest(rowOf(probabilities, row), 1)[0]);
}

/** Whether each row of features lies far outside the training rows. */
export function liesFarOut(features: Matrix, { length, cells }: Reach): boolean[] {
  return squaredLengths(features).map(
    (square, row) =>
      square > length ** 2 || rowOf(features, row).some((value, j) => Math.abs(value) > cells[j]),
  );
}
