/** Results as CSV and .npy files. */
import Papa from "papaparse";
import { featureRows, type FeatureFacts, type FeatureRow } from "../analysis/features/feature-rows";
import type { Loadings } from "../analysis/features/loadings";
import type { ViewIndex, Views } from "../common/views";
import { rowOf, type Matrix } from "../math/matrix";
import type { RunState } from "../run/run-state";
import type { Applied } from "./apply";
import type { Predicted } from "./predict";

type Cell = string | number | undefined;

/** Text that a spreadsheet would take for a formula gets an apostrophe. A plain number, as text, is safe. */
const FORMULA = /^(?![+-]?\d+(\.\d+)?$)(\s*[=+\-@]|[\t\r])/;

export function csvOf(rows: Cell[][]): string {
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA, newline: "\n" })}\n`;
}

/** As in x1 or mrna1. Were one view called a and another a1, a11 could be either's, so then it is a_11. */
export function componentNames({ cols }: Matrix, keys: Views<string>, view: ViewIndex): string[] {
  const clash = keys.some((key) =>
    keys.some((other) => other.startsWith(key) && /^\d+$/.test(other.slice(key.length))),
  );
  return Array.from({ length: cols }, (_, j) => `${keys[view]}${clash ? "_" : ""}${j + 1}`);
}

const rounded = (value: number) => Number(value.toPrecision(10));

export function figures(matrix: Matrix, row: number): number[] {
  return Array.from(rowOf(matrix, row), rounded);
}

/** The id, and then each view's components. */
export function appliedCsv({ views, keys, id }: Applied): string {
  return csvOf([
    [
      ...(id ? [id.name] : []),
      ...views.flatMap(({ components, view }) => componentNames(components, keys, view)),
    ],
    ...Array.from({ length: views[0].components.rows }, (_, row) => [
      ...(id ? [id.values[row]] : []),
      ...views.flatMap(({ components }) => figures(components, row)),
    ]),
  ]);
}

/** The id, any likeliest class, and then the predicted values. A last column marks the rows that lie far out, if any do. */
export function predictedCsv({ id, outcome, classes, columns, values, isFar }: Predicted): string {
  const flagged = isFar.includes(true);
  const line = (name: Cell, best: Cell, cells: Cell[], far: Cell) => [
    ...(id ? [name] : []),
    ...(classes ? [best] : []),
    ...cells,
    ...(flagged ? [far] : []),
  ];
  return csvOf([
    line(id?.name, outcome, columns, "far_out"),
    ...isFar.map((far, row) =>
      line(
        id?.values[row],
        classes?.[row],
        figures(values, row).map((each) => (Number.isNaN(each) ? undefined : each)),
        Number(far),
      ),
    ),
  ]);
}

const FEATURE_FIELDS = ["weight", "kept", "loading", "low", "high", "selected"] as const;

/** A row for each view, component and feature. Importance has a column only where it was measured. */
export function featuresCsv(facts: FeatureFacts, keys: Views<string>): string {
  const components = Array.from({ length: facts.meaning.loadings[0].cols }, (_, j) => featureRows(facts, j));
  const cellsOf = (row: FeatureRow) =>
    [...FEATURE_FIELDS.map((field) => row[field]), ...(facts.importance ? [row.fall] : [])].map((each) =>
      each === undefined ? undefined : rounded(Number(each)),
    );
  const lines = keys.flatMap((key, view) =>
    components.flatMap((rows, j) => rows[view].map((row) => [key, j + 1, row.name, ...cellsOf(row)])),
  );
  const header = ["view", "component", "feature", ...FEATURE_FIELDS];
  return csvOf([facts.importance ? [...header, "importance"] : header, ...lines]);
}

/** Views that were given names go by them, and x and y by their numbers. */
export function viewInTable(keys: Views<string>, view: ViewIndex): string | number {
  return keys.join() === "x,y" ? view + 1 : keys[view];
}

export function loadingsCsv({ names, loadings }: Loadings, keys: Views<string>): string {
  return csvOf([
    ["view", "feature", ...Array.from({ length: loadings[0].cols }, (_, j) => `component ${j + 1}`)],
    ...names.flatMap((ofView, view) =>
      ofView.map((name, row) => [viewInTable(keys, view), name, ...figures(loadings[view], row)]),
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
