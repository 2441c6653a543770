/**
 * A view with more features than training rows, in the coordinates of an orthonormal basis of those rows. Lengths and
 * inner products with training rows are unchanged, so ridge CCA is too, and no features × features matrix is built.
 *
 *   K = X X′        W K W′ = I        a row x becomes x X′ W′
 */
import { type Matrix, matrixOf, plus, timesTranspose, zeros } from "../../math/matrix";
import { whitener } from "../../math/whiten";
import type { SplitName, View } from "../dataset";

const BLOCK_COLS = 512;

export function inRowSpace({ train, dev, test }: Record<SplitName, View>): Record<SplitName, View> {
  const gram = innerProducts(train, train);
  const basis = whitener(gram, 1e-10);
  const project = (view: View) => ({
    ...timesTranspose(view === train ? gram : innerProducts(view, train), basis),
    unit: 1,
  });
  return { train: project(train), dev: project(dev), test: project(test) };
}

function innerProducts(a: View, b: View): Matrix {
  let total = zeros(a.rows, b.rows);
  for (let first = 0; first < a.cols; first += BLOCK_COLS) {
    const block = ({ rows, cols, values }: View) =>
      matrixOf(rows, Math.min(BLOCK_COLS, cols - first), (i, j) => values[i * cols + first + j]);
    const left = block(a);
    total = plus(total, timesTranspose(left, a === b ? left : block(b)));
  }
  return total;
}
