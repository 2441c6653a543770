/** One view's raw values, a sample to a row. */
export interface View {
  readonly rows: number;
  readonly cols: number;
  readonly values: Uint8Array | Float32Array | Float64Array;
  /** What a stored 1 stands for: 1/255 for pixels. */
  readonly unit: number;
}

/** A view or a matrix, for code that only reads its numbers. */
export type Cells = Omit<View, "unit">;

export const SPLITS = ["train", "dev", "test"] as const;
export type SplitName = (typeof SPLITS)[number];

/** Something for each split. A split with no rows has nothing. */
export interface BySplit<T> {
  train: T;
  dev: T | null;
  test: T | null;
}

export function mapSplits<T, U>(
  { train, dev, test }: BySplit<T>,
  map: (value: T, split: SplitName) => U,
): BySplit<U> {
  const ifPresent = (value: T | null, split: SplitName) => (value === null ? null : map(value, split));
  return { train: map(train, "train"), dev: ifPresent(dev, "dev"), test: ifPresent(test, "test") };
}

export function evenlySpaced(rows: number, most: number): number[] {
  const count = Math.min(most, rows);
  return Array.from({ length: count }, (_, i) => Math.floor((i * rows) / count));
}
