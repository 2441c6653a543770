/** Products of matrices. They need the compiled kernels, which matrix.ts does not. */
import { borrow } from "./loops";
import { type Matrix, scaleColumns, transpose } from "./matrix";

/** A · B′. */
export function timesTranspose(a: Matrix, b: Matrix): Matrix {
  return sumTimesTranspose([a], [b]);
}

/** As in wasm/product64.ts. */
const PANEL = 4 * 256;

/** Σ Aₚ · Bₚ′, over the places that both lists have. */
export function sumTimesTranspose(as: Matrix[], bs: Matrix[]): Matrix {
  const [rows, cols, terms] = [as[0].rows, bs[0].rows, as.slice(0, bs.length)];
  const symmetric = terms.every((a, p) => a === bs[p]);
  const factors = terms.flatMap((a, p) => (symmetric ? [a.values] : [a.values, bs[p].values]));
  const { loops, arrays } = borrow(rows * cols, PANEL, ...factors);
  const [out, panel, ...copies] = arrays;
  for (const { cols: inner } of terms) {
    const [x, y = x] = copies.splice(0, symmetric ? 1 : 2);
    loops.addTimesTranspose(x.byteOffset, y.byteOffset, out.byteOffset, rows, inner, cols, panel.byteOffset);
  }
  if (symmetric)
    for (let i = 0; i < rows; i++) for (let j = 0; j < i; j++) out[i * cols + j] = out[j * cols + i];
  return { rows, cols, values: out.slice() };
}

/** A · B. */
export function times(a: Matrix, b: Matrix): Matrix {
  return timesTranspose(a, transpose(b));
}

/** A′ · B. */
export function transposeTimes(a: Matrix, b: Matrix): Matrix {
  const left = transpose(a);
  return timesTranspose(left, a === b ? left : transpose(b));
}

/** A · diag(weights) · A′. */
export function weightedGram(a: Matrix, weights: ArrayLike<number>): Matrix {
  return timesTranspose(scaleColumns(a, weights), a);
}
