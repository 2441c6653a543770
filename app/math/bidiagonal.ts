import { borrow } from "./loops";
import type { Matrix } from "./matrix";
import type { Steps } from "./steps";

/** The reflection I − v · v′, acting on the coordinates from `start` on. */
export interface Reflection {
  start: number;
  v: Float64Array;
}

/** A = (product of `left`) · B · (product of `right`)′, with B upper bidiagonal. */
export interface Bidiagonal {
  diagonal: Float64Array;
  /** Entry i is B[i][i + 1]. */
  above: Float64Array;
  left: Reflection[];
  right: Reflection[];
}

const COLUMNS_IN_STEP = 64;

/** Householder bidiagonalisation of a matrix with at least as many rows as columns. */
export function* bidiagonalise(a: Matrix): Steps<Bidiagonal> {
  const [diagonal, above] = [new Float64Array(a.cols), new Float64Array(a.cols)];
  const result: Bidiagonal = { diagonal, above, left: [], right: [] };
  for (let first = 0; first < a.cols; first += COLUMNS_IN_STEP) {
    a = reflected(a, first, result);
    yield;
  }
  return result;
}

/** Clears one step's columns and rows, and records their reflections in `result`. */
function reflected({ rows, cols, values }: Matrix, first: number, result: Bidiagonal): Matrix {
  const { loops, arrays } = borrow(values, rows, cols);
  const [a, v, spare] = arrays;
  const address = (row: number, col: number) => a.byteOffset + 8 * (row * cols + col);
  for (let i = first; i < Math.min(cols, first + COLUMNS_IN_STEP); i++) {
    const column = new Float64Array(rows - i);
    for (let row = i; row < rows; row++) column[row - i] = a[row * cols + i];
    result.diagonal[i] = becomeReflection(column);
    result.left.push({ start: i, v: column });
    v.set(column);
    loops.reflectColumns(address(i, i + 1), rows - i, cols - i - 1, cols, v.byteOffset, spare.byteOffset);
    if (i + 1 === cols) break;

    const row = a.slice(i * cols + i + 1, (i + 1) * cols);
    result.above[i] = becomeReflection(row);
    result.right.push({ start: i + 1, v: row });
    v.set(row);
    loops.reflectRows(address(i + 1, i + 1), rows - i - 1, cols - i - 1, cols, v.byteOffset);
  }
  return { rows, cols, values: a.slice() };
}

/** Turns x into the v whose reflection sends x onto the first axis, and returns where it lands. */
function becomeReflection(x: Float64Array): number {
  let squares = 0;
  for (let i = 0; i < x.length; i++) squares += x[i] * x[i];
  if (squares < 1e-290) {
    x.fill(0);
    return 0;
  }
  const image = x[0] > 0 ? -Math.sqrt(squares) : Math.sqrt(squares);
  const scale = 1 / Math.sqrt(squares - image * x[0]);
  x[0] -= image;
  for (let i = 0; i < x.length; i++) x[i] *= scale;
  return image;
}
