/** Ranks, which no single wild value can dominate. */
import { columnOf, type Matrix, unitColumns, zeros } from "../math/matrix";

export function countBelow(sorted: Float64Array, value: number, orEqual: boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value || (orEqual && sorted[middle] === value)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** From 1 up. Equal values share the mean of their ranks. */
export function ranksOf(values: Float64Array): Float64Array {
  const sorted = values.toSorted();
  return values.map((value) => {
    const below = countBelow(sorted, value, false);
    return sorted[below + 1] === value ? (below + 1 + countBelow(sorted, value, true)) / 2 : below + 1;
  });
}

/**
 * Each column's ranks within each stratum, centred, and scaled so that the column has length 1. Every stratum then
 * looks alike, whatever its mean and spread were. A row that is alone in its stratum scores 0.
 */
export function rankScores(a: Matrix, strata: number[][] = [[...Array(a.rows).keys()]]): Matrix {
  const scores = zeros(a.rows, a.cols);
  for (const rows of strata) {
    const column = new Float64Array(rows.length);
    for (let j = 0; j < a.cols; j++) {
      for (let i = 0; i < rows.length; i++) column[i] = a.values[rows[i] * a.cols + j];
      const ranks = ranksOf(column);
      for (let i = 0; i < rows.length; i++)
        scores.values[rows[i] * a.cols + j] = ranks[i] / (rows.length + 1) - 0.5;
    }
  }
  return unitColumns(scores);
}

/** Values that rounding alone has parted are made equal again, so that they share a rank. */
export function withTiesRestored(a: Matrix): Matrix {
  const out = zeros(a.rows, a.cols);
  for (let j = 0; j < a.cols; j++) {
    const column = columnOf(a, j);
    const sorted = column.toSorted();
    const tolerance = 1e-7 * Math.max(sorted[a.rows - 1], -sorted[0]);
    const firsts = sorted.filter((value, i) => i === 0 || value - sorted[i - 1] > tolerance);
    column.forEach((value, i) => (out.values[i * a.cols + j] = firsts[countBelow(firsts, value, true) - 1]));
  }
  return out;
}
