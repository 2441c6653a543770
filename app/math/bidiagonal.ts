import type { Matrix } from "./matrix";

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

/** Householder bidiagonalisation of a matrix with at least as many rows as columns. */
export function bidiagonalise({ rows, cols, values }: Matrix): Bidiagonal {
  const a = values.slice();
  const result: Bidiagonal = {
    diagonal: new Float64Array(cols),
    above: new Float64Array(cols),
    left: [],
    right: [],
  };
  for (let i = 0; i < cols; i++) {
    const column = new Float64Array(rows - i);
    for (let row = i; row < rows; row++) column[row - i] = a[row * cols + i];
    result.diagonal[i] = becomeReflection(column);
    result.left.push({ start: i, v: column });
    reflectColumns(a, cols, i + 1, result.left[i]);
    if (i + 1 === cols) break;

    const row = a.slice(i * cols + i + 1, (i + 1) * cols);
    result.above[i] = becomeReflection(row);
    result.right.push({ start: i + 1, v: row });
    reflectRows(a, cols, i + 1, result.right[i]);
  }
  return result;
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

/** Reflects, in place, each column of a row-major matrix from `firstCol` on. */
export function reflectColumns(
  a: Float64Array,
  cols: number,
  firstCol: number,
  { start, v }: Reflection,
): void {
  for (let j = firstCol; j < cols; j += 2) {
    // Two columns share each pass down the rows. An odd last column is paired with itself, at no weight.
    const next = j + 1 < cols ? 1 : 0;
    const top = start * cols + j;
    let along = 0;
    let nextAlong = 0;
    for (let i = 0, p = top; i < v.length; i++, p += cols) {
      along += v[i] * a[p];
      nextAlong += v[i] * a[p + next];
    }
    nextAlong *= next;
    for (let i = 0, p = top; i < v.length; i++, p += cols) {
      a[p] -= along * v[i];
      a[p + next] -= nextAlong * v[i];
    }
  }
}

function reflectRows(a: Float64Array, cols: number, firstRow: number, { start, v }: Reflection): void {
  for (let row = firstRow * cols + start; row < a.length; row += cols) {
    let along = 0;
    for (let j = 0; j < v.length; j++) along += v[j] * a[row + j];
    for (let j = 0; j < v.length; j++) a[row + j] -= along * v[j];
  }
}
