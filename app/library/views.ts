/** A caller's arrays, as the tables that the engine takes. */
import { listed } from "../common/format";
import { byKey } from "../common/views";
import { checkCells, plainTable, refusal, tableOfColumns, type DataTable } from "../data/files/table";
import { viewKeys, type NamedView } from "../data/named-views";
import { VIEW_SLOTS } from "../data/slots";
import { asView, type Tables } from "../data/sources/table-reader";
import type { Data, Metadata, Packed, Rows } from "./api.d";

export function isPacked(view: Rows | Packed): view is Packed {
  return !Array.isArray(view);
}

/** The values are copied, so the caller may change theirs while a fit runs. */
export function tableOfView(name: string, view: Rows | Packed): DataTable {
  const refuse = (problem: string) => refusal(name, problem);
  if (typeof view !== "object" || view === null || (isPacked(view) && !view.values?.length))
    throw refuse("must be an array of rows, or { values, rows, cols }.");
  const [rows, cols] = isPacked(view) ? [view.rows, view.cols] : [view.length, view[0]?.length];
  if (![rows, cols].every((count) => Number.isInteger(count) && count > 0))
    throw refuse("needs at least one row, and each row must be an array of numbers.");
  checkCells(name, rows * cols);
  if (isPacked(view) && view.values.length !== rows * cols)
    throw refuse(`has ${view.values.length} values, and ${rows} rows of ${cols} need ${rows * cols}.`);

  const values = new Float64Array(rows * cols);
  for (let row = 0; row < rows; row++) {
    const [cells, first] = isPacked(view) ? [view.values, row * cols] : [view[row], 0];
    if (!isPacked(view) && cells?.length !== cols)
      throw refuse(`has ${cells?.length ?? "no"} values in row ${row + 1}, and ${cols} in row 1.`);
    for (let col = 0; col < cols; col++) {
      const cell = cells[first + col] ?? NaN;
      if (typeof cell !== "number" || Math.abs(cell) === Infinity)
        throw refuse(
          `holds ${listed([String(cell)])} in row ${row + 1}, column ${col + 1}. Give a finite number, or NaN if it is missing.`,
        );
      values[row * cols + col] = cell;
    }
  }
  const names = isPacked(view) ? view.names : undefined;
  if (names && (names.length !== cols || !Array.from(names).every((each) => typeof each === "string")))
    throw refuse(`has ${cols} columns, so names must hold that many texts.`);
  return plainTable(name, cols, values, names && Array.from(names, (each) => each.normalize()));
}

/** Its rows are those of the views, in their order. */
export function tableOfMetadata(metadata: Metadata | undefined, rows: number): DataTable | undefined {
  const columns = Object.entries(metadata ?? {}).map(
    ([name, cells]): [string, (string | number | undefined)[]] => {
      if (typeof cells !== "object" || cells?.length !== rows)
        throw refusal(
          `The metadata's "${name}"`,
          `must be an array with a cell for each of the ${rows} rows.`,
        );
      return [
        name.normalize(),
        Array.from(cells, (cell) => (typeof cell === "number" ? cell : cell?.toString().normalize())),
      ];
    },
  );
  return columns.length > 0 ? tableOfColumns("the metadata", columns) : undefined;
}

/** With no `view`, they are x and y. */
export function tablesOfData({ views, metadata }: Data, view: NamedView[]): Tables {
  const keys = viewKeys({ view }).slice(0, view.length || 2);
  const tables = keys.map((key, place) => asView(tableOfView(key, views[key]), VIEW_SLOTS[place], { view }));
  const details = tableOfMetadata(metadata, tables[0].rows);
  return { ...byKey(VIEW_SLOTS.slice(0, tables.length), tables), ...(details && { metadata: details }) };
}
