/** Products of matrices. They need the compiled kernels, which matrix.ts does not. */
import { borrow } from "./loops";
import { type Matrix, scaleColumns, transpose } from "./matrix";

/** As in wasm/product64.ts. */
const PANEL = 4 * 256;

/** Σ Aₚ · Bₚ, or Σ Aₚ · Bₚ′ if `transposed`, over the places that both lists have. */
export function sumOfProducts(as: Matrix[], bs: Matrix[], transposed = false): Matrix {
  const [rows, cols] = [as[0].rows, transposed ? bs[0].rows : bs[0].cols];
  return withProducts({ rows, cols }, 1, as, bs, transposed);
}

/** C less the `sumOfProducts`, of which there may be none. Where that is symmetric, so must C be. */
export function lessProducts(c: Matrix, as: Matrix[], bs: Matrix[], transposed = false): Matrix {
  return withProducts(c, -1, as, bs, transposed);
}

/** A start with no values is zero. */
function withProducts(
  { rows, cols, values: start }: { rows: number; cols: number; values?: Float64Array },
  sign: 1 | -1,
  as: Matrix[],
  bs: Matrix[],
  transposed: boolean,
): Matrix {
  const terms = as.slice(0, bs.length);
  const symmetric = transposed && terms.length > 0 && terms.every((a, p) => a === bs[p]);
  const widest = Math.max(0, ...terms.map((a) => a.cols));
  // The terms take turns in the same two arrays, which stay in the cache.
  const { loops, arrays } = borrow(start ?? rows * cols, PANEL, rows * widest, symmetric ? 0 : widest * cols);
  const [out, panel, x, y] = arrays;
  terms.forEach((a, p) => {
    x.set(a.values);
    if (!symmetric) y.set(bs[p].values);
    const [left, right] = [x.byteOffset, (symmetric ? x : y).byteOffset];
    loops.addProduct(
      sign,
      left,
      right,
      Number(transposed),
      out.byteOffset,
      rows,
      a.cols,
      cols,
      panel.byteOffset,
    );
  });
  if (symmetric)
    for (let i = 0; i < rows; i++) for (let j = 0; j < i; j++) out[i * cols + j] = out[j * cols + i];
  return { rows, cols, values: out.slice() };
}

/** A · B. */
export function times(a: Matrix, b: Matrix): Matrix {
  return sumOfProducts([a], [b]);
}

/** A · B′. */
export function timesTranspose(a: Matrix, b: Matrix): Matrix {
  return sumOfProducts([a], [b], true);
}

/** A′ · B. */
export function transposeTimes(a: Matrix, b: Matrix): Matrix {
  const left = transpose(a);
  return a === b ? timesTranspose(left, left) : times(left, b);
}

/** A · diag(weights) · A′. */
export function weightedGram(a: Matrix, weights: ArrayLike<number>): Matrix {
  return timesTranspose(scaleColumns(a, weights), a);
}
