/** How held-out correlations would vary under fresh samples. */
import type { Pair } from "../common/pair";
import { type Matrix, matrixOf, zeros } from "../math/matrix";
import { timesTranspose } from "../math/products";
import { Random } from "../math/random";
import type { TestOptions } from "./rank-test";
import { RESAMPLES } from "./re-pairing";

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
  pass: TestOptions["pass"],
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
    await pass(results.length / (RESAMPLES + 1));
  }
  return results;
}
