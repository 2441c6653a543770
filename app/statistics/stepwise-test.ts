/**
 * CCA's own permutation test, after Winkler, Renaud, Smith and Nichols (2020). Each component is tested with those before
 * it taken out of both views, and counts only if they do. One product of the views serves every component.
 */
import type { Pair } from "../common/pair";
import {
  type Matrix,
  at,
  matrixOf,
  plusIdentity,
  rowsFrom,
  scaled,
  stacked,
  transpose,
  zeros,
} from "../math/matrix";
import { timesTranspose, transposeTimes } from "../math/products";
import { svd } from "../math/svd";
import type { TestOptions } from "./rank-test";
import type { Repairings } from "./re-pairing";

/** A component whose p-value has passed this is not worth the work, and those after it are given 1. */
const HOPELESS = 0.5;

/**
 * `variates` are each view's canonical variates, orthonormal and strongest first, and then the rest of its span.
 * They are clear of the `nuisance`, and a re-paired view 2 is cleared of it again. Where groups move whole, re-pairing is
 * no permutation of the rows, and `cleaned` does that. `strongest` has the largest correlation of each re-pairing.
 */
export async function stepwiseTest(
  variates: Pair<Matrix>,
  correlations: number[],
  repairings: Repairings,
  pass: TestOptions["pass"],
  { nuisance, cleaned }: { nuisance: Matrix; cleaned?: (a: Matrix) => Matrix },
): Promise<{ p: number[]; strongest: number[] }> {
  const [{ rows, cols, values }, width] = [variates[1], variates[0].cols];
  const [first, moved] = [stacked([variates[0], nuisance].map(transpose)), zeros(cols, rows)];
  const [reached, largest] = [correlations.map(() => 1), [] as number[]];
  let tested = correlations.length;
  for (let draw = 0; draw < repairings.count; draw++) {
    const partners = repairings.draw(draw);
    for (let i = 0; i < rows; i++)
      for (let j = 0; j < cols; j++) moved.values[j * rows + i] = values[partners[i] * cols + j];
    const second = cleaned ? transpose(cleaned(transpose(moved))) : moved;
    const products = timesTranspose(first, second);
    const [cross, lost] = [rowsFrom(products, 0, width), rowsFrom(products, width, nuisance.cols)];
    if (cleaned) whitenFromLast(cross, timesTranspose(second, second));
    else if (lost.rows > 0) whitenFromLast(cross, plusIdentity(scaled(transposeTimes(lost, lost), -1), 1));
    // Fewer directions never correlate more, so each figure bounds the later ones.
    for (let j = 0, bound = Infinity; j < tested; j++) {
      if (bound < correlations[j] - 1e-12) continue;
      bound = svd(
        matrixOf(cross.rows - j, cross.cols - j, (a, b) => at(cross, a + j, b + j)),
        1,
      ).values[0];
      if (j === 0) largest.push(bound);
      if (bound >= correlations[j] - 1e-12) reached[j]++;
      if (j > 0 && reached[j - 1] > HOPELESS * repairings.count) tested = j;
    }
    await pass((draw + 1) / repairings.count);
  }
  let least = 0;
  const p = reached.map(
    (count, j) => (least = j < tested ? Math.max(least, count / (repairings.count + 1)) : 1),
  );
  return { p, strongest: largest };
}

/** Gram–Schmidt from the last column back, in place, so that the columns from any one on are a basis of their own span. */
function whitenFromLast(cross: Matrix, { cols, values: gram }: Matrix): void {
  for (let j = cols - 1; j >= 0; j--) {
    const square = gram[j * cols + j];
    const factor = square > 1e-8 ? 1 / square : 0;
    for (let i = 0; i < j; i++) {
      const along = gram[j * cols + i] * factor;
      for (let other = 0; other <= i; other++) gram[i * cols + other] -= along * gram[j * cols + other];
      for (let at = 0; at < cross.values.length; at += cols)
        cross.values[at + i] -= along * cross.values[at + j];
    }
    for (let at = 0; at < cross.values.length; at += cols) cross.values[at + j] *= Math.sqrt(factor);
  }
}
