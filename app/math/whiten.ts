import { at, type Matrix, zeros } from "./matrix";
import { atOnce, type Steps } from "./steps";

const endsStep = (col: number) => col % 32 === 31;

/**
 * A matrix W with W · S · W′ = I, for a covariance S, and with one row for each direction in which S varies.
 * It stands in for the paper's Σ^(−1/2): the two differ by a rotation, which changes no canonical pair.
 *
 * W is the inverse of a pivoted Cholesky factor. A feature is left out once the features already taken explain
 * all but `tolerance` of its own variance, so the rank does not depend on the features' units.
 */
export function* whitenerInSteps(covariance: Matrix, tolerance: number): Steps<Matrix> {
  const { pivots, factor } = yield* pivotedCholesky(covariance, tolerance);
  const size = covariance.rows;
  const rank = pivots.length;
  const result = zeros(rank, size);
  const solution = new Float64Array(rank);
  for (let col = 0; col < rank; col++) {
    for (let row = col; row < rank; row++) {
      const start = pivots[row] * size;
      let rest = row === col ? 1 : 0;
      for (let p = col; p < row; p++) rest -= factor[start + p] * solution[p];
      solution[row] = rest / factor[start + row];
      result.values[row * size + pivots[col]] = solution[row];
    }
    if (endsStep(col)) yield;
  }
  return result;
}

export function whitener(covariance: Matrix, tolerance: number): Matrix {
  return atOnce(whitenerInSteps(covariance, tolerance));
}

/** The number of directions in which a covariance varies, by the rule of `whitener`. */
export function* rankInSteps(covariance: Matrix, tolerance: number): Steps<number> {
  return (yield* pivotedCholesky(covariance, tolerance)).pivots.length;
}

export function rankOf(covariance: Matrix, tolerance: number): number {
  return atOnce(rankInSteps(covariance, tolerance));
}

/** S ≈ F · F′, where the rows of F form a lower triangle when taken in the order of `pivots`. */
function* pivotedCholesky(covariance: Matrix, tolerance: number) {
  const size = covariance.rows;
  const factor = new Float64Array(size * size);
  const variance = Float64Array.from({ length: size }, (_, i) => at(covariance, i, i));
  const unexplained = variance.slice();
  const waiting = Array.from(variance.keys()).filter((i) => variance[i] > 0);
  const share = (feature: number) => unexplained[feature] / variance[feature];
  const pivots: number[] = [];

  while (waiting.length > 0) {
    let best = 0;
    for (let i = 1; i < waiting.length; i++) if (share(waiting[i]) > share(waiting[best])) best = i;
    if (!(share(waiting[best]) > tolerance)) break;
    const [pivot] = waiting.splice(best, 1);
    const col = pivots.push(pivot) - 1;
    const root = Math.sqrt(unexplained[pivot]);
    factor[pivot * size + col] = root;
    for (const row of waiting) {
      let rest = at(covariance, pivot, row);
      for (let p = 0; p < col; p++) rest -= factor[row * size + p] * factor[pivot * size + p];
      factor[row * size + col] = rest / root;
      unexplained[row] -= (rest / root) ** 2;
    }
    if (endsStep(col)) yield;
  }
  return { pivots, factor };
}
