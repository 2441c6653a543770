/** Cell values that the user says mean missing, beyond the usual marks. */
import type { DataTable } from "../files/table";
import type { DataOptions } from "../options";
import { findColumns, splitList, unquoted } from "./column-lists";

export function missingCodes(options: Pick<DataOptions, "missing-values">): number[] {
  return splitList(options["missing-values"]).map(Number).filter(Number.isFinite);
}

/** A copy of the table with those cells blank. Ids are left alone. */
export function withMissing(
  table: DataTable,
  options: Pick<DataOptions, "missing-values" | "id-column">,
): DataTable {
  const [marks, codes] = [splitList(options["missing-values"]).map(unquoted), missingCodes(options)];
  if (marks.length === 0) return table;
  const ids = splitList(options["id-column"]).flatMap((item) =>
    findColumns(table, item.replace(/^(x|y|metadata):/, "")),
  );
  const isId = (col: number) => ids.includes(col) || (col === 0 && table.hasRowNames);
  // A float32 file holds a code such as -999.9 only as nearly as it can.
  const stored = table.values instanceof Float32Array ? codes.map(Math.fround) : codes;
  const values = Float64Array.from(table.values);
  for (let i = 0; i < values.length; i++)
    if (stored.includes(values[i]) && !isId(i % table.cols)) values[i] = NaN;
  const texts = [...table.texts].map(([col, cells]) => {
    const kept = [...cells].filter(
      ([, text]) => isId(col) || !(marks.includes(text) || codes.includes(Number(text))),
    );
    return [col, new Map(kept)] as const;
  });
  return { ...table, values, texts: new Map(texts) };
}
