/** Reads a view's features from its table, which may be sparse, and whose categories count as 0 and 1. */
import { expand } from "../files/sparse";
import { type DataTable, rowAt, textAt } from "../files/table";
import type { Levels } from "./categories";

export interface FeatureSource {
  table: DataTable;
  /** Each feature's column, or −1 for one that is missing throughout. */
  columns: number[];
  levels?: Levels;
}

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
    const [col, level] = [columns[index], levels?.[index]];
    out[j] = col < 0 ? NaN : level ? indicator(table, row, col, level) : cells[col];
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
  const [cells, stride, offset] = sparse
    ? [expand(sparse.byColumns, col - Number(hasRowNames), new Float64Array(table.rows)), 1, 0]
    : [values, cols, col];
  for (let i = 0; i < rows.length; i++) out[i] = cells[rows[i] * stride + offset];
}
