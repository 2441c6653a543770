/** Least squares, as a projection. */

import { at, type Matrix, plus } from "./matrix";
import { times, timesTranspose, transposeTimes } from "./products";
import { atOnce, type Steps } from "./steps";
import { whitener, whitenerInSteps } from "./whiten";

/** Orthonormal columns that span those of `a`. */
export function basisOf(a: Matrix): Matrix {
  const gram = transposeTimes(a, a);
  const largest = Math.max(0, ...Array.from({ length: gram.rows }, (_, i) => at(gram, i, i)));
  // A column that rounding alone has left behind is no direction.
  for (let i = 0; i < gram.rows; i++)
    if (at(gram, i, i) < Math.max(1e-20, 1e-16 * largest)) gram.values[i * gram.cols + i] = 0;
  return timesTranspose(a, whitener(gram, 1e-8));
}

/** What is left of each column of `a` once its part in the span of an orthonormal basis is taken out. */
export function without(basis: Matrix, a: Matrix): Matrix {
  return basis.cols === 0 ? a : plus(a, times(basis, transposeTimes(basis, a)), -1);
}

/** The same rows, turned into no more columns than there are rows. Their inner products are unchanged, and so is linear CCA. */
export function* compactInSteps(a: Matrix): Steps<Matrix> {
  if (a.cols < a.rows) return a;
  const gram = timesTranspose(a, a);
  return timesTranspose(gram, yield* whitenerInSteps(gram, 1e-10));
}

export function compact(a: Matrix): Matrix {
  return atOnce(compactInSteps(a));
}

/** Σ⁻¹B for a covariance Σ. A direction in which Σ does not vary gets no weight. */
export function solved(covariance: Matrix, b: Matrix): Matrix {
  const root = whitener(covariance, 1e-10);
  return transposeTimes(root, times(root, b));
}
