/** What a row of a series owes to the rows before it, and what is new in it. */
import { grouped } from "../common/grouped";
import type { Pair } from "../common/pair";
import { addProducts, addScaled, at, columnDots, type Matrix, rowOf, sum, zeros } from "../math/matrix";
import { clamp } from "../math/statistics";

const MOST_LAGS = 30;

/** Takes out each set's own mean, column by column. */
export function centredWithin(a: Matrix, sets: number[][]): Matrix {
  const out = { ...a, values: a.values.slice() };
  for (const rows of sets) {
    const means = new Float64Array(a.cols);
    for (const row of rows) addScaled(means, rowOf(a, row));
    for (let j = 0; j < a.cols; j++) means[j] /= rows.length;
    for (const row of rows) addScaled(rowOf(out, row), means, -1);
  }
  return out;
}

/**
 * What is left of each value once its series' past has predicted what it can. The first `lags` rows of each series
 * have too little past, and are not to be used.
 */
export function innovationsOf(
  a: Matrix,
  series: number[][],
  lagLimit = MOST_LAGS,
): { innovations: Matrix; lags: number } {
  const [centred, innovations] = [centredWithin(a, series), zeros(a.rows, a.cols)];
  const mostLags = clamp(Math.floor(a.rows / series.length / 4), 1, lagLimit);
  let lags = 0;
  for (let j = 0; j < a.cols; j++) {
    const values = series.map((rows) => Float64Array.from(rows, (row) => at(centred, row, j)));
    const { errors, order } = autoregression(values, mostLags);
    series.forEach((rows, s) =>
      rows.forEach((row, t) => (innovations.values[row * a.cols + j] = errors[s][t])),
    );
    lags = Math.max(lags, order);
  }
  return { innovations, lags };
}

/** Burg's method, with one model for all the series. The order is at least 1, and is chosen by Hannan and Quinn's criterion. */
function autoregression(series: Float64Array[], mostLags: number): { errors: Float64Array[]; order: number } {
  const [forward, backward] = [0, 1].map(() => series.map((each) => each.slice()));
  const count = sum(series.map(({ length }) => length));
  const penalty = 2 * Math.log(Math.log(Math.max(count, 16)));
  let best = { errors: series, order: 0, cost: Infinity };
  for (let order = 1, cost = 0; order <= mostLags; order++) {
    let [products, squares] = [0, 0];
    forward.forEach((f, s) => {
      const b = backward[s];
      for (let t = order; t < f.length; t++) {
        products += f[t] * b[t - 1];
        squares += f[t] ** 2 + b[t - 1] ** 2;
      }
    });
    const reflection = squares > 0 ? (2 * products) / squares : 0;
    forward.forEach((f, s) => {
      const b = backward[s];
      for (let t = f.length - 1; t >= order; t--) {
        b[t] = b[t - 1] - reflection * f[t];
        f[t] -= reflection * b[t - 1];
      }
    });
    cost += count * Math.log(Math.max(1e-12, 1 - reflection ** 2)) + penalty;
    if (cost < best.cost) best = { errors: forward.map((f) => f.slice()), order, cost };
  }
  return best;
}

/** Each column's correlation with itself one row on, within the series. The columns have mean 0. */
export function neighbourCorrelations(a: Matrix, series: number[][]): number[] {
  const [products, squares] = [new Float64Array(a.cols), columnDots(a, a)];
  for (const rows of series)
    for (let t = 1; t < rows.length; t++) addProducts(products, rowOf(a, rows[t]), rowOf(a, rows[t - 1]));
  return Array.from(products, (product, j) => product / squares[j] || 0);
}

/** Cuts each series into stretches that are long enough to be nearly independent, for a block bootstrap. */
export function stretchesOf(components: Pair<Matrix>, series: number[][]): number[][] {
  const [first, second] = components.map((scores) =>
    neighbourCorrelations(centredWithin(scores, series), series),
  );
  const alike = Math.max(0, ...first.map((each, j) => each * second[j]));
  const rows = components[0].rows;
  const length = Math.ceil(clamp((2 * (1 + alike)) / (1 - alike), Math.cbrt(rows), Math.max(1, rows / 5)));
  return series.flatMap((places) =>
    grouped(places.keys(), (t) => Math.floor(t / length)).map((ts) => ts.map((t) => places[t])),
  );
}
