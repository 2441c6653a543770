/**
 * Regularised linear CCA (§2), from covariances. It is the baseline, the inside of the deep objective,
 * and the last step of every method.
 *
 *   T = Σ₁₁^(−1/2) Σ₁₂ Σ₂₂^(−1/2) = U D V′        A₁ = Σ₁₁^(−1/2) U        A₂ = Σ₂₂^(−1/2) V
 */
import type { Pair } from "../common/pair";
import { type Matrix, at, columnDots, plusIdentity, scaleColumns } from "../math/matrix";
import { times, timesTranspose, transposeTimes } from "../math/products";
import { type Steps, atOnce } from "../math/steps";
import { svdInSteps } from "../math/svd";
import { whitenerInSteps } from "../math/whiten";

/** Sample covariances of two views, with no ridge. */
export interface Covariances {
  first: Matrix;
  second: Matrix;
  cross: Matrix;

  /** A feature's variance is rounding error once the others explain all but this share of it. */
  noise: number;
}

export interface CanonicalPairs {
  /** A column for each component, strongest first. */
  a1: Matrix;
  a2: Matrix;
  /** The singular values of T: the correlations, shrunk by the ridge. */
  values: Float64Array;
}

/** (Σ + rI)^(−1/2). A ridge is exact, so a direction that it holds up stays in, even some way below the noise. */
export function ridgeWhitener(covariance: Matrix, r: number, noise: number): Steps<Matrix> {
  return whitenerInSteps(plusIdentity(covariance, r), r > 0 ? noise / 100 : noise);
}

/** The top `count` pairs (eq. 4), with `ridge` added to each view's covariance (eq. 5). */
export function* canonicalPairsInSteps(
  covariances: Covariances,
  ridge: Pair<number>,
  count = Infinity,
): Steps<CanonicalPairs> {
  const { first, second, cross, noise } = covariances;
  const [w1, w2] = [
    yield* ridgeWhitener(first, ridge[0], noise),
    yield* ridgeWhitener(second, ridge[1], noise),
  ];
  const { u, values, v } = yield* svdInSteps(timesTranspose(times(w1, cross), w2), count);

  const a1 = transposeTimes(w1, u);
  const signs = leadingSigns(a1);
  return { a1: scaleColumns(a1, signs), a2: scaleColumns(transposeTimes(w2, v), signs), values };
}

export function canonicalPairs(
  covariances: Covariances,
  ridge: Pair<number>,
  count?: number,
): CanonicalPairs {
  return atOnce(canonicalPairsInSteps(covariances, ridge, count));
}

/** A component can be negated as a whole. These signs make each one's largest weight positive. */
export function leadingSigns(a: Matrix): number[] {
  return Array.from({ length: a.cols }, (_, col) => {
    let largest = 0;
    for (let row = 0; row < a.rows; row++) {
      if (Math.abs(at(a, row, col)) > Math.abs(largest)) largest = at(a, row, col);
    }
    return largest < 0 ? -1 : 1;
  });
}

/** The reported score: the signed Pearson correlation of each pair, on the rows that gave `covariances`. */
export function correlationsOf(
  { a1, a2 }: Omit<CanonicalPairs, "values">,
  { first, second, cross }: Covariances,
): number[] {
  return pearson(
    columnDots(a1, times(cross, a2)),
    columnDots(a1, times(first, a1)),
    columnDots(a2, times(second, a2)),
  );
}

/** The same, from the covariances of rows that have already been projected. */
export function correlationsOfProjected({ first, second, cross }: Covariances): number[] {
  const diagonal = (a: Matrix) => Float64Array.from({ length: a.rows }, (_, i) => at(a, i, i));
  return pearson(diagonal(cross), diagonal(first), diagonal(second));
}

/** A component that does not vary on these rows scores 0. */
function pearson(covariance: Float64Array, variance1: Float64Array, variance2: Float64Array): number[] {
  return Array.from(covariance, (value, i) =>
    variance1[i] > 0 && variance2[i] > 0
      ? Math.max(-1, Math.min(1, value / Math.sqrt(variance1[i] * variance2[i])))
      : 0,
  );
}
