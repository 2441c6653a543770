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

/** A + factor · B. */
export function plus(a: Matrix, b: Matrix, factor = 1): Matrix {
  const values = a.values.slice();
  for (let i = 0; i < values.length; i++) values[i] += factor * b.values[i];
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

/** A · B′. Both operands are read along their rows, two of A against two of B at a time. */
export function timesTranspose(a: Matrix, b: Matrix): Matrix {
  const { rows, cols: inner, values: x } = a;
  const { rows: cols, values: y } = b;
  const symmetric = a === b;
  const values = new Float64Array(rows * cols);
  for (let i = 0; i < rows; i += 2) {
    const nextI = Math.min(i + 1, rows - 1);
    for (let j = symmetric ? i : 0; j < cols; j += 2) {
      const nextJ = Math.min(j + 1, cols - 1);
      const x0 = i * inner;
      const x1 = nextI * inner;
      const y0 = j * inner;
      const y1 = nextJ * inner;
      let sum00 = 0;
      let sum01 = 0;
      let sum10 = 0;
      let sum11 = 0;
      for (let p = 0; p < inner; p++) {
        sum00 += x[x0 + p] * y[y0 + p];
        sum01 += x[x0 + p] * y[y1 + p];
        sum10 += x[x1 + p] * y[y0 + p];
        sum11 += x[x1 + p] * y[y1 + p];
      }
      values[i * cols + j] = sum00;
      values[i * cols + nextJ] = sum01;
      values[nextI * cols + j] = sum10;
      values[nextI * cols + nextJ] = sum11;
    }
    if (symmetric) {
      for (let row = i; row <= nextI; row++) {
        for (let col = 0; col < i; col++) values[row * cols + col] = values[col * cols + row];
      }
    }
  }
  return { rows, cols, values };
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

/** The dot product of each column of A with the same column of B: the diagonal of A′ · B. */
export function columnDots(a: Matrix, b: Matrix): Float64Array {
  const dots = new Float64Array(a.cols);
  for (let i = 0; i < a.rows; i++) for (let j = 0; j < a.cols; j++) dots[j] += at(a, i, j) * at(b, i, j);
  return dots;
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function allFinite({ values }: Matrix): boolean {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return false;
  return true;
}
