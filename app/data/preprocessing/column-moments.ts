/** Sums over one column of a view. `train` holds the training rows' places in it. */

/** Takes out the training mean, which it returns. Missing cells become 0. */
export function centre(column: Float64Array, train: Int32Array): number {
  // Sums are taken about one of the values, so that a huge offset costs no digits.
  const origin = column[train.find((pair) => !Number.isNaN(column[pair])) ?? train[0]];
  let [total, count] = [0, 0];
  for (let i = 0; i < train.length; i++) {
    if (Number.isNaN(column[train[i]])) continue;
    total += column[train[i]] - origin;
    count++;
  }
  const shift = total / count;
  for (let pair = 0; pair < column.length; pair++) column[pair] = column[pair] - origin - shift || 0;
  return origin + shift;
}

export function spreadOf(column: Float64Array, train: Int32Array): number {
  let squares = 0;
  for (let i = 0; i < train.length; i++) squares += column[train[i]] * column[train[i]];
  return Math.sqrt(squares / (train.length - 1));
}

export function centred(column: Float64Array, train: Int32Array): Float64Array {
  const copy = column.slice();
  centre(copy, train);
  return copy;
}

/** Takes log(1 + x). Stops at the first value that has none and returns its place, or else −1. */
export function logInPlace(column: Float64Array): number {
  for (let i = 0; i < column.length; i++) {
    if (column[i] <= -1) return i;
    if (column[i] !== 0) column[i] = Math.log1p(column[i]);
  }
  return -1;
}

/** Each row's mean over the cells that it has. */
export function rowMeans(columns: Iterable<readonly [number, Float64Array]>, rows: number): Float64Array {
  const [totals, counts] = [new Float64Array(rows), new Float64Array(rows)];
  for (const [, column] of columns)
    for (let i = 0; i < rows; i++) {
      if (Number.isNaN(column[i])) continue;
      totals[i] += column[i];
      counts[i]++;
    }
  return totals.map((total, i) => total / counts[i]);
}
