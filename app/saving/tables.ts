/** Results as CSV and .npy files. */
import Papa from "papaparse";
import type { Loadings } from "../analysis/features/loadings";
import { counted } from "../common/format";
import { type ViewIndex, VIEWS } from "../common/pair";
import { badData } from "../data/options";
import { type Matrix, rowOf } from "../math/matrix";
import type { RunState } from "../run/run-state";
import type { Applied } from "./apply";

type Cell = string | number | undefined;

/** Text that a spreadsheet would take for a formula gets an apostrophe. A plain number, as text, is safe. */
const FORMULA = /^(?![+-]?\d+(\.\d+)?$)(\s*[=+\-@]|[\t\r])/;

export function csvOf(rows: Cell[][]): string {
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA, newline: "\n" })}\n`;
}

export function componentNames({ cols }: Matrix, view: ViewIndex): string[] {
  return Array.from({ length: cols }, (_, j) => `${"xy"[view]}${j + 1}`);
}

export function figures(matrix: Matrix, row: number): number[] {
  return Array.from(rowOf(matrix, row), (value) => Number(value.toPrecision(10)));
}

/** For each row of the first view, its row in the second. They are joined on their ids, or else by order. */
function pairsOf([first, second]: Applied[]): number[][] {
  const rows = [...Array(first.components.rows).keys()];
  if (first.id && second?.id && second.id.values.join("\n") !== first.id.values.join("\n")) {
    const [ids, places] = [first.id.values, new Map(second.id.values.map((id, row) => [id, row]))];
    const pairs = rows.flatMap((row) => (places.has(ids[row]) ? [[row, places.get(ids[row])!]] : []));
    if (places.size < second.id.values.length || pairs.length === 0)
      throw badData("The two files cannot be joined on their ids. Apply the run to each file on its own.");
    const left = rows.length - pairs.length + places.size - new Set(pairs.map(([, row]) => row)).size;
    if (left > 0) first.notes.push(`Left out, for an id that is not in both files: ${counted(left, "row")}.`);
    return pairs;
  }
  if (second && second.components.rows !== rows.length)
    throw badData("The two files differ in length. Apply the run to each file on its own.");
  return rows.map((row) => [row, row]);
}

/** The id, and then each view's components. What a join leaves out is added to the first view's notes. */
export function appliedCsv(views: Applied[]): string {
  const id = views[0].id ?? views[1]?.id;
  return csvOf([
    [...(id ? [id.name] : []), ...views.flatMap(({ components, view }) => componentNames(components, view))],
    ...pairsOf(views).map((rows) => [
      ...(id ? [id.values[rows[0]]] : []),
      ...views.flatMap(({ components }, index) => figures(components, rows[index])),
    ]),
  ]);
}

export function loadingsCsv({ names, loadings }: Loadings): string {
  return csvOf([
    ["view", "feature", ...Array.from({ length: loadings[0].cols }, (_, j) => `component ${j + 1}`)],
    ...VIEWS.flatMap((view) =>
      names[view].map((name, row) => [view + 1, name, ...figures(loadings[view], row)]),
    ),
  ]);
}

export function curvesCsv({ unit, curve }: RunState): string {
  return csvOf([
    [unit, "train", "dev"],
    ...curve.map(({ iteration, train, dev }) => [iteration, train, dev]),
  ]);
}

/** Version 1.0, little-endian float32. */
export function npyOf({ rows, cols, values }: Matrix): Uint8Array<ArrayBuffer> {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${rows}, ${cols}), }`.padEnd(117);
  const bytes = new Uint8Array(128 + 4 * values.length);
  bytes.set(Array.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, (each) => each.charCodeAt(0)));
  new Float32Array(bytes.buffer, 128).set(values);
  return bytes;
}
