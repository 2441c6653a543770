/** A dense float64 matrix, stored by rows. */
export interface Matrix {
  readonly rows: number;
  readonly cols: number;
  readonly values: Float64Array;
}

export function zeros(rows: number, cols: number): Matrix {
  return { rows, cols, values: new Float64Array(rows * cols) };
}

export function matrixOf(rows: number, cols: number, entry: (row: number, col: number) => number): Matrix {
  const result = zeros(rows, cols);
  for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) result.values[i * cols + j] = entry(i, j);
  return result;
}

export function at(a: Matrix, row: number, col: number): number {
  return a.values[row * a.cols + col];
}

export function transpose({ rows, cols, values }: Matrix): Matrix {
  const result = new Float64Array(values.length);
  for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) result[j * rows + i] = values[i * cols + j];
  return { rows: cols, cols: rows, values: result };
}

export function scaled(a: Matrix, factor: number): Matrix {
  const values = a.values.slice();
  for (let i = 0; i < values.length; i++) values[i] *= factor;
  return { rows: a.rows, cols: a.cols, values };
}

/** y += factor · x. */
export function addScaled(y: Float64Array, x: Float64Array, factor = 1): void {
  for (let i = 0; i < y.length; i++) y[i] += factor * x[i];
}

/** y += a ⊙ b. */
export function addProducts(y: Float64Array, a: Float64Array, b: Float64Array): void {
  for (let i = 0; i < y.length; i++) y[i] += a[i] * b[i];
}

/** A + factor · B. */
export function plus(a: Matrix, b: Matrix, factor = 1): Matrix {
  const values = a.values.slice();
  addScaled(values, b.values, factor);
  return { rows: a.rows, cols: a.cols, values };
}

/** A + amount · I. */
export function plusIdentity(a: Matrix, amount: number): Matrix {
  const values = a.values.slice();
  for (let i = 0; i < a.rows; i++) values[i * a.cols + i] += amount;
  return { rows: a.rows, cols: a.cols, values };
}

/** A · diag(factors). */
export function scaleColumns({ rows, cols, values }: Matrix, factors: ArrayLike<number>): Matrix {
  const result = values.slice();
  for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) result[i * cols + j] *= factors[j];
  return { rows, cols, values: result };
}

/** The dot product of each column of A with the same column of B: the diagonal of A′ · B. */
export function columnDots(a: Matrix, b: Matrix): Float64Array {
  const dots = new Float64Array(a.cols);
  for (let i = 0; i < a.rows; i++) addProducts(dots, rowOf(a, i), rowOf(b, i));
  return dots;
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function allFinite({ values }: Matrix): boolean {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return false;
  return true;
}

export function rowOf({ cols, values }: Matrix, row: number): Float64Array {
  return values.subarray(row * cols, (row + 1) * cols);
}

/** Some consecutive rows, which share the matrix's storage. */
export function rowsFrom({ cols, values }: Matrix, first: number, count: number): Matrix {
  return { rows: count, cols, values: values.subarray(first * cols, (first + count) * cols) };
}

export function columnOf({ rows, cols, values }: Matrix, col: number): Float64Array {
  return Float64Array.from({ length: rows }, (_, row) => values[row * cols + col]);
}

/** The matrices, one under another. */
export function stacked(parts: readonly Matrix[]): Matrix {
  const result = zeros(sum(parts.map(({ rows }) => rows)), parts[0].cols);
  let next = 0;
  for (const { values } of parts) {
    result.values.set(values, next);
    next += values.length;
  }
  return result;
}

/** The matrices, one beside another. */
export function sideBySide(parts: readonly Matrix[]): Matrix {
  const result = zeros(parts[0].rows, sum(parts.map(({ cols }) => cols)));
  for (let row = 0, next = 0; row < result.rows; row++)
    for (const part of parts) {
      result.values.set(rowOf(part, row), next);
      next += part.cols;
    }
  return result;
}

/** The reverse of `sideBySide`. */
export function splitColumns({ rows, cols, values }: Matrix, widths: readonly number[]): Matrix[] {
  const parts = widths.map((width) => zeros(rows, width));
  for (let row = 0; row < rows; row++) {
    let next = row * cols;
    for (const part of parts) part.values.set(values.subarray(next, (next += part.cols)), row * part.cols);
  }
  return parts;
}

export function sumOfMatrices(parts: readonly Matrix[]): Matrix {
  return parts.reduce((total, part) => plus(total, part));
}

/** Its values may be of any width, and come out as float64. */
export function pickRows(
  { cols, values }: { cols: number; values: Uint8Array | Float32Array | Float64Array },
  rows: ArrayLike<number>,
): Matrix {
  const result = zeros(rows.length, cols);
  for (let i = 0; i < rows.length; i++)
    result.values.set(values.subarray(rows[i] * cols, (rows[i] + 1) * cols), i * cols);
  return result;
}

export function pickColumns(a: Matrix, cols: ArrayLike<number>): Matrix {
  return matrixOf(a.rows, cols.length, (i, j) => at(a, i, cols[j]));
}

/** The first `cols` columns, with zeros for any that A lacks. */
export function withColumns(a: Matrix, cols: number): Matrix {
  return matrixOf(a.rows, cols, (i, j) => (j < a.cols ? at(a, i, j) : 0));
}

/** Each column with mean 0 and length 1, or all zeros if it does not vary. */
export function unitColumns({ rows, cols, values }: Matrix): Matrix {
  const means = new Float64Array(cols);
  for (let i = 0; i < values.length; i++) means[i % cols] += values[i] / rows;
  const centred = { rows, cols, values: values.map((value, i) => value - means[i % cols]) };
  const lengths = columnDots(centred, centred).map(Math.sqrt);
  const factors = lengths.map((length, j) => (length > 1e-10 * Math.abs(means[j]) ? 1 / length : 0));
  return scaleColumns(centred, factors);
}

/** As `unitColumns`, for one column. */
export function unitColumn(values: Float64Array): Float64Array {
  return unitColumns({ rows: values.length, cols: 1, values }).values;
}

export function squaredLengths(a: Matrix): number[] {
  return Array.from({ length: a.rows }, (_, row) => dot(rowOf(a, row), rowOf(a, row)));
}

/** One row, which holds each column's mean. */
export function meansOf({ rows, cols, values }: Matrix): Matrix {
  const means = zeros(1, cols);
  for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) means.values[j] += values[i * cols + j];
  return scaled(means, 1 / rows);
}

export function centred(a: Matrix): Matrix {
  const [{ values: means }, { rows, cols }, values] = [meansOf(a), a, a.values.slice()];
  for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) values[i * cols + j] -= means[j];
  return { rows, cols, values };
}
