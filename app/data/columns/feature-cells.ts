/** Reads a view's features from its table, which may be sparse, and whose categories count as 0 and 1. */
import { entryOf } from "../../common/entry";
import { expand, type SparseMatrix } from "../files/sparse";
import { type DataTable, rowAt, textAt } from "../files/table";
import type { Levels } from "./categories";

export interface FeatureSource {
  table: DataTable;
  /** Each feature's column, or −1 for one that is missing throughout. */
  columns: number[];
  levels?: Levels;
}

const expandedColumns = new WeakMap<SparseMatrix, Float64Array>();

function indicator(table: DataTable, row: number, col: number, level: string): number {
  const text = textAt(table, row, col);
  return text === undefined ? NaN : Number(text === level);
}

/** Writes one row's features, or those at `indices`, into `out`. */
export function readRow(
  { table, columns, levels }: FeatureSource,
  row: number,
  out: Float64Array,
  indices?: number[],
): Float64Array {
  const cells = rowAt(table, row);
  for (let j = 0; j < out.length; j++) {
    const index = indices ? indices[j] : j;
    if (levels?.[index]) out[j] = indicator(table, row, columns[index], levels[index]);
    else out[j] = columns[index] < 0 ? NaN : cells[columns[index]];
  }
  return out;
}

/** Writes one feature's values for some rows into `out`. */
export function readColumn(
  { table, columns, levels }: FeatureSource,
  index: number,
  rows: number[],
  out: Float64Array,
): void {
  const [{ values, cols, sparse, hasRowNames }, col, level] = [table, columns[index], levels?.[index]];
  if (level) return rows.forEach((row, i) => (out[i] = indicator(table, row, col, level)));
  if (!sparse) {
    for (let i = 0; i < rows.length; i++) out[i] = values[rows[i] * cols + col];
    return;
  }
  const cells = entryOf(expandedColumns, sparse, () => new Float64Array(table.rows));
  expand(sparse.byColumns, col - Number(hasRowNames), cells);
  for (let i = 0; i < rows.length; i++) out[i] = cells[rows[i]];
}

/** For each row, the sum of `term` over its features. A 0 has no term, so a sparse table's are never visited. */
export function rowSums(
  source: FeatureSource,
  rows: number[],
  term: (value: number, feature: number) => number,
): number[] {
  const { table, columns } = source;
  if (!table.sparse) {
    const cells = new Float64Array(columns.length);
    return rows.map((row) => {
      let total = 0;
      readRow(source, row, cells);
      for (let j = 0; j < cells.length; j++) if (cells[j] !== 0) total += term(cells[j], j);
      return total;
    });
  }
  const { starts, indices, entries } = table.sparse.byRows;
  const featureAt = new Int32Array(table.cols).fill(-1);
  columns.forEach((col, feature) => (featureAt[col - Number(table.hasRowNames)] = feature));
  return rows.map((row) => {
    let total = 0;
    for (let at = starts[row]; at < starts[row + 1]; at++)
      if (featureAt[indices[at]] >= 0) total += term(entries[at], featureAt[indices[at]]);
    return total;
  });
}
