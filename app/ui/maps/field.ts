/** An encoder's outputs all over a square, for drawing as a map. */

import { fitScaling } from "../../data/scaling";
import { type Matrix, matrixOf, plus, scaled, stacked } from "../../math/matrix";
import type { Layer } from "../../models/encoder";

export const GRID = 48;

/** The grid's cells by rows from the top, and then the points. Both are centred, as the encoder expects. */
export function probesFor(points: Matrix, reach: number): Matrix {
  const along = (cell: number) => reach * ((2 * cell + 1) / GRID - 1);
  const cells = matrixOf(GRID * GRID, 2, (i, j) =>
    j === 0 ? along(i % GRID) : -along(Math.floor(i / GRID)),
  );
  const all = stacked([cells, points]);
  const { mean } = fitScaling({ ...points, unit: 1 });
  return { ...all, values: all.values.map((value, i) => value - mean[i % 2]) };
}

/** One output at the grid's cells, and at the points. */
export interface Field {
  cells: Float64Array;
  points: Float64Array;
}

export function fieldOf(outputs: Matrix, col: number): Field {
  const values = new Float64Array(outputs.rows);
  for (let i = 0; col < outputs.cols && i < values.length; i++)
    values[i] = outputs.values[i * outputs.cols + col];
  return { cells: values.subarray(0, GRID * GRID), points: values.subarray(GRID * GRID) };
}

/** A hidden unit has no natural scale, so it is given mean 0 and spread 1 over the square. */
export function standardised({ cells, points }: Field): Field {
  let [total, squares] = [0, 0];
  for (let i = 0; i < cells.length; i++) {
    total += cells[i];
    squares += cells[i] ** 2;
  }
  const middle = total / cells.length;
  const factor = 1 / Math.sqrt(Math.max(squares / cells.length - middle ** 2, 1e-8));
  const moved = (values: Float64Array) => {
    const out = new Float64Array(values.length);
    for (let i = 0; i < out.length; i++) out[i] = factor * (values[i] - middle);
    return out;
  };
  return { cells: moved(cells), points: moved(points) };
}

/** The layers part of the way from one iteration to the next. L-BFGS moves the weights along this very line. */
export function between(from: Layer[], to: Layer[], share: number): Layer[] {
  const mixed = (a: Matrix, b: Matrix) => plus(scaled(a, 1 - share), b, share);
  if (share === 0 || from.at(-1)!.weights.rows !== to.at(-1)!.weights.rows) return from;
  return from.map((layer, l) => ({
    ...layer,
    weights: mixed(layer.weights, to[l].weights),
    bias: mixed(layer.bias, to[l].bias),
  }));
}
