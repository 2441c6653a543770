/** Columns that look as if they name the samples. */
import { type DataTable, columnKinds, textAt } from "../files/table";

export const NAMED_LIKE_ID =
  /^(.*[ _.-])?(id|sample|subject|patient|participant|name|key|barcode)$|^(sample|subject|patient|user|row|image|item)id$/i;
const MOST_CANDIDATES = 6;

export function idsOf(table: DataTable, col: number): (string | undefined)[] {
  return Array.from({ length: table.rows }, (_, row) => textAt(table, row, col));
}

/** A column of each table that looks like an id, and that holds mostly the same values in both. */
export function likelyIds(first: DataTable, second: DataTable): [number, number] | undefined {
  const others = candidatesIn(second);
  for (const a of others.length > 0 ? candidatesIn(first) : []) {
    for (const b of others) {
      // R counts its rows from 1 and pandas from 0, so a join on two such counts could be off by one.
      if (a.onlyCounts && b.onlyCounts) continue;
      const shared = [...a.ids].filter((each) => each !== undefined && b.ids.has(each)).length;
      if ((a.distinct || b.distinct) && shared >= Math.min(a.ids.size, b.ids.size) / 2) return [a.col, b.col];
    }
  }
  return undefined;
}

function candidatesIn(table: DataTable) {
  const { rows, cols, values, names, hasRowNames } = table;
  const isRowNames = (col: number) => col === 0 && hasRowNames;
  return columnKinds(table)
    .flatMap((kind, col) => (kind === "text" || isRowNames(col) || NAMED_LIKE_ID.test(names[col]) ? col : []))
    .slice(0, MOST_CANDIDATES)
    .map((col) => {
      const all = idsOf(table, col);
      const ids = new Set(all);
      const onlyCounts =
        isRowNames(col) && values[0] <= 1 && all.every((_, row) => values[row * cols] === values[0] + row);
      return { col, ids, distinct: ids.size >= 0.9 * rows, onlyCounts };
    });
}
