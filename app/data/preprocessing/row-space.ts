/**
 * A view with more features than training rows, in the coordinates of an orthonormal basis of those rows. Lengths and
 * inner products with training rows are unchanged, so ridge CCA is too, and no features × features matrix is built.
 *
 *   K = X X′        W K W′ = I        a row x becomes x X′ W′
 */
import { type Matrix, matrixOf, plus, rowOf, zeros } from "../../math/matrix";
import { times, timesTranspose } from "../../math/products";
import { whitenerInSteps } from "../../math/whiten";
import type { SplitName, View } from "../views";

const BLOCK_COLS = 512;

export function* inRowSpace({ train, dev, test }: Record<SplitName, View>) {
  const gram = innerProducts(train, train);
  const w = yield* whitenerInSteps(gram, 1e-10);
  const project = (view: View) => ({
    ...timesTranspose(view === train ? gram : innerProducts(view, train), w),
    unit: 1,
  });
  const basis = zeros(w.rows, train.cols);
  for (let first = 0; first < train.cols; first += BLOCK_COLS) {
    const part = times(w, blockOf(train, first));
    for (let i = 0; i < part.rows; i++) basis.values.set(rowOf(part, i), i * basis.cols + first);
  }
  return { views: { train: project(train), dev: project(dev), test: project(test) }, basis };
}

function blockOf({ rows, cols, values }: View, first: number): Matrix {
  return matrixOf(rows, Math.min(BLOCK_COLS, cols - first), (i, j) => values[i * cols + first + j]);
}

function innerProducts(a: View, b: View): Matrix {
  let total = zeros(a.rows, b.rows);
  for (let first = 0; first < a.cols; first += BLOCK_COLS) {
    const left = blockOf(a, first);
    total = plus(total, timesTranspose(left, a === b ? left : blockOf(b, first)));
  }
  return total;
}
