/** A caller's arrays, as the tables that the engine takes. */
import { type DataTable, checkCells, distinctNames, refusal } from "../data/files/table";
import { listed } from "../data/options";
import type { Packed, Rows } from "./api";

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
  const names = distinctNames(Array(cols).fill(""));
  return { source: name, rows, cols, names, values, texts: new Map(), hasRowNames: false, notes: [] };
}
