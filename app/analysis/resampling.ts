/** How held-out correlations would vary: under fresh samples (the bootstrap), and with no link at all (permutation). */
import type { Gate } from "../common/gate";
import type { Pair } from "../common/pair";
import { type Matrix, matrixOf, timesTranspose, zeros } from "../math/matrix";
import { Random } from "../math/random";

export const RESAMPLES = 499;
const BLOCK = 50;
/** A pair of columns is summed as x, y, x², y² and xy. */
const SUMS = 5;

function pearsonOf(sums: ArrayLike<number>, start: number, rows: number): number {
  const [x, y, xx, yy, xy] = [0, 1, 2, 3, 4].map((i) => sums[start + i] / rows);
  const variances = (xx - x * x) * (yy - y * y);
  return variances > 1e-12 * xx * yy ? Math.max(-1, Math.min(1, (xy - x * y) / Math.sqrt(variances))) : 0;
}

/** Each component's correlation: as observed, and then in each resample of whole groups. The same keys draw the same groups. */
export async function bootstrap(
  [a, b]: Pair<Matrix>,
  groups: number[][],
  keys: number[],
  gate: Gate,
): Promise<number[][]> {
  const k = a.cols;
  const sums = zeros(SUMS * k + 1, groups.length);
  groups.forEach((rows, g) => {
    sums.values[SUMS * k * groups.length + g] = rows.length;
    for (const row of rows) {
      for (let j = 0; j < k; j++) {
        const [x, y] = [a.values[row * k + j], b.values[row * k + j]];
        [x, y, x * x, y * y, x * y].forEach(
          (term, i) => (sums.values[(SUMS * j + i) * groups.length + g] += term),
        );
      }
    }
  });
  const random = new Random(...keys);
  const results: number[][] = [];
  while (results.length <= RESAMPLES) {
    const counts = matrixOf(BLOCK, groups.length, (i) => Number(i === 0 && results.length === 0));
    for (let i = Number(results.length === 0); i < BLOCK; i++)
      for (let draw = 0; draw < groups.length; draw++)
        counts.values[i * groups.length + random.below(groups.length)]++;
    const { cols, values } = timesTranspose(counts, sums);
    for (let i = 0; i < BLOCK; i++)
      results.push(
        Array.from({ length: k }, (_, j) =>
          pearsonOf(values, i * cols + SUMS * j, values[(i + 1) * cols - 1]),
        ),
      );
    await gate.pass();
  }
  return results;
}

/**
 * The largest correlation among the components, in each of many random re-pairings. A group takes its partners from
 * one other group of its stratum, going round that group's rows again if it is the longer.
 */
export async function chanceMaxima(
  [a, b]: Pair<Matrix>,
  strata: number[][][],
  keys: number[],
  gate: Gate,
): Promise<number[]> {
  const [k, xs, ys] = [a.cols, a.values, b.values];
  const random = new Random(...keys);
  const partners = new Int32Array(a.rows);
  const sums = new Float64Array(SUMS * k);
  const maxima: number[] = [];
  while (maxima.length < RESAMPLES) {
    for (const groups of strata) {
      random.permutation(groups.length).forEach((other, g) => {
        for (let i = 0; i < groups[g].length; i++)
          partners[groups[g][i]] = groups[other][i % groups[other].length];
      });
    }
    sums.fill(0);
    for (let row = 0; row < a.rows; row++) {
      for (let j = 0, partner = partners[row] * k; j < k; j++) {
        const x = xs[row * k + j];
        const y = ys[partner + j];
        sums[SUMS * j] += x;
        sums[SUMS * j + 1] += y;
        sums[SUMS * j + 2] += x * x;
        sums[SUMS * j + 3] += y * y;
        sums[SUMS * j + 4] += x * y;
      }
    }
    maxima.push(Math.max(...Array.from({ length: k }, (_, j) => pearsonOf(sums, SUMS * j, a.rows))));
    await gate.pass();
  }
  return maxima;
}
