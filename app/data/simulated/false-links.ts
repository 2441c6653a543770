/** Views with no link, that look as if they had one. The lessons show them, and the calibration tests on them. */
import type { Random } from "../../math/random";
import { plainTable, tableOfColumns } from "../files/table";
import { VIEW_SLOTS } from "../slots";
import type { Tables } from "../sources/table-reader";

type NumberRows = number[][];

export interface Simulation {
  x: NumberRows;
  y: NumberRows;
  /** A third view. */
  z?: NumberRows;
  /** Columns of the sample details. */
  details?: Record<string, (string | number)[]>;
}

export function normals(random: Random, rows: number, cols: number): NumberRows {
  return Array.from({ length: rows }, () => Array.from({ length: cols }, () => random.normal()));
}

export function plusRows(a: NumberRows, b: NumberRows): NumberRows {
  return a.map((row, i) => row.map((value, j) => value + b[i][j]));
}

/** Each row keeps this share of the one before, and adds its own step. With all of it, that is a random walk. */
export function autoregressive(steps: NumberRows, memory: number): NumberRows {
  let last = steps[0].map(() => 0);
  return steps.map((step) => (last = step.map((value, j) => memory * last[j] + value)));
}

export function seriesPair(random: Random, memory: number): Simulation {
  const view = () => autoregressive(normals(random, 500, 5), memory);
  return { x: view(), y: view() };
}

/** Each view has its own mean in each batch, twice as spread as its noise. */
export function batches(random: Random, count: number, size: number): Simulation {
  const batch = Array.from({ length: count * size }, (_, row) => Math.floor(row / size));
  function view(): NumberRows {
    const means = normals(random, count, 8);
    return plusRows(
      normals(random, batch.length, 8),
      batch.map((each) => means[each].map((mean) => 2 * mean)),
    );
  }
  return { x: view(), y: view(), details: { batch: batch.map((each) => each + 1) } };
}

export function tablesOfSimulation({ x, y, z, details }: Simulation): Tables {
  function view(stem: string, rows: NumberRows) {
    const names = rows[0].map((_, j) => `${stem}${j + 1}`);
    return plainTable(stem, names.length, Float64Array.from(rows.flat()), names);
  }
  const metadata = details && tableOfColumns("details", Object.entries(details));
  const views = Object.entries(z ? { x, y, z } : { x, y }).map(([name, rows], place) => [
    VIEW_SLOTS[place],
    { ...view(name, rows), ...(z && { viewName: name }) },
  ]);
  return { ...Object.fromEntries(views), ...(metadata && { metadata }) };
}
