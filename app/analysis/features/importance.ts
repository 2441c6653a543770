/** Importance by permutation (Breiman, 2001): the fall in a component's held-out correlation when one feature is shuffled. Of several views, it is the mean correlation of that feature's view with the others. */
import { grouped } from "../../common/grouped";
import type { Views } from "../../common/views";
import type { SplitName } from "../../data/views";
import {
  at,
  columnDots,
  columnOf,
  matrixOf,
  rowOf,
  sum,
  unitColumn,
  unitColumns,
  zeros,
  type Matrix,
} from "../../math/matrix";
import { Random } from "../../math/random";
import { clamp, mean } from "../../math/statistics";
import { STREAMS } from "../../math/streams";
import { activated, applyLayer, outputsOf, workOf, type Layer } from "../../models/encoder";
import { othersScores } from "../../models/scores";
import { componentsOf } from "../../run/components";
import type { FittedMethod } from "../fitted-run";

export interface Importance {
  on: SplitName;
  rows: number;
  shuffles: number;
  /** A row for each feature, and a column for each component. */
  falls: Views<Matrix>;
}

const MOST_ROWS = 500;
/** A large model gets fewer rows, and a small one more shuffles, to stay near this many multiply-adds. */
const WORK = 1e10;
const [FEWEST_ROWS, MOST_SHUFFLES] = [150, 5];
const BINS = 10;

export async function importanceOf(
  { layers, features, settings, gate }: FittedMethod,
  on: SplitName,
  onProgress: (share: number) => void,
): Promise<Importance> {
  const widths = features.preprocessors.map(({ names }) => names.length);
  const perRow = sum(
    layers.map(
      ([first, ...rest], view) =>
        widths[view] * ((first.convolution ? workOf([first]) : 20 * first.weights.rows) + workOf(rest)),
    ),
  );
  const rows = features.sample(on, clamp(Math.floor(WORK / perRow), FEWEST_ROWS, MOST_ROWS));
  const shuffles = clamp(Math.floor(WORK / (perRow * rows.length)), 1, MOST_SHUFFLES);
  const random = new Random(STREAMS.refits, settings.seed, 1);
  const orders = Array.from({ length: shuffles }, () => random.permutation(rows.length));
  const components = (await componentsOf(layers, features, on, rows, gate)).map(unitColumns);
  const falls = widths.map((count) => zeros(count, components[0].cols));
  for (const [view, others] of othersScores(components).entries()) {
    const whole = columnDots(components[view], others);
    const x = features.rows(on, view, rows);
    const withColumn = replacer(layers[view], x);
    for (let feature = 0; feature < x.cols; feature++) {
      const column = columnOf(x, feature);
      for (const order of orders) {
        const shuffled = column.map((_, row) => column[order[row]]);
        const left = columnDots(unitColumns(withColumn(feature, shuffled)), others);
        left.forEach((each, j) => (rowOf(falls[view], feature)[j] += (whole[j] - each) / shuffles));
      }
      onProgress((sum(widths.slice(0, view)) + feature + 1) / sum(widths));
      await gate.pass();
    }
  }
  return { on, rows: rows.length, shuffles, falls };
}

/** Gives the components of `x` with one column replaced. Of a dense first layer, only that column's part is done again. */
export function replacer(
  [first, ...rest]: Layer[],
  x: Matrix,
): (feature: number, column: Float64Array) => Matrix {
  if (first.convolution)
    return (feature, column) =>
      outputsOf(
        [first, ...rest],
        matrixOf(x.rows, x.cols, (i, j) => (j === feature ? column[i] : at(x, i, j))),
      ).at(-1)!;
  const sums = applyLayer({ ...first, activation: "linear", power: 1 }, x);
  const onSquare = first.withSquaredLength ? columnOf(first.weights, x.cols) : new Float64Array(sums.cols);
  return (feature, column) => {
    const [weights, values] = [columnOf(first.weights, feature), sums.values.slice()];
    const limit = first.limits?.[feature] ?? Infinity;
    column.forEach((given, row) => {
      const [value, old] = [clamp(given, -limit, limit), clamp(at(x, row, feature), -limit, limit)];
      const [change, squareChange] = [value - old, value * value - old * old];
      for (let j = 0; j < sums.cols; j++)
        values[row * sums.cols + j] += change * weights[j] + squareChange * onSquare[j];
    });
    return rest.reduce((outputs, layer) => applyLayer(layer, outputs), activated(first, { ...sums, values }));
  };
}

/** A component's mean against a feature's, in standard deviations, for each tenth of the rows in that feature's order. */
export function curveOfFeature(feature: Float64Array, component: Float64Array): [number, number][] {
  const standard = unitColumn(feature).map((value) => value * Math.sqrt(feature.length));
  const sorted = standard.slice().sort();
  const bins = Math.min(BINS, Math.ceil(feature.length / 5));
  // Rows with equal values share a bin, so that a feature with few levels gets a point for each.
  const twiceRank = (row: number) => sorted.indexOf(standard[row]) + sorted.lastIndexOf(standard[row]);
  const meanOf = (values: Float64Array, rows: number[]) => mean(rows.map((row) => values[row]));
  return grouped(standard.keys(), (row) => Math.floor((bins * twiceRank(row)) / (2 * feature.length)))
    .map((rows): [number, number] => [meanOf(standard, rows), meanOf(component, rows)])
    .sort((a, b) => a[0] - b[0]);
}
