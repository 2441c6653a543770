/** What the components are made of. */
import type { Views } from "../../common/views";
import { columnDots, columnOf, scaleColumns, transpose, unitColumns, type Matrix } from "../../math/matrix";
import { transposeTimes } from "../../math/products";
import { clamp } from "../../math/statistics";
import { METHODS } from "../../methods/registry";
import { componentsOf } from "../../run/components";
import { classicalMethod } from "../../run/run-state";
import { cached, LIVE_ROWS, type FittedRun } from "../fitted-run";

export interface Loadings {
  viewNames: Views<string>;
  names: Views<string[]>;
  loadings: Views<Matrix>;
  /** For a linear method: its weights on the prepared features. */
  weights?: Views<Matrix>;
}

const MOST_ROWS = 5000;
const MOST_CELLS = 4e6;

/** Each feature's correlation with each of its view's components, on training rows. A feature has a row. */
export const loadingsOf = cached(async ({ method, layers, features, finished, gate }): Promise<Loadings> => {
  const names = features.preprocessors.map((each) => each.names);
  const affordable = Math.floor(MOST_CELLS / Math.max(...names.map(({ length }) => length)));
  const rows = features.sample("train", clamp(affordable, 500, finished ? MOST_ROWS : LIVE_ROWS));
  const components = await componentsOf(layers, features, "train", rows, gate);
  const loadings = components.map((scores, view) => {
    const unit = unitColumns(features.rows("train", view, rows));
    const retained = features.partOf(view);
    // Only the part of a feature that its principal components hold is at hand, and alone it would correlate too well.
    return transposeTimes(retained ? scaleColumns(unit, retained) : unit, unitColumns(scores));
  });
  const weights = METHODS[method].curved ? undefined : layers.map(([first]) => transpose(first.weights));
  return { viewNames: features.names, names, loadings, weights };
});

/** A list for each feature, with a value for each component. */
export interface Coefficients {
  names: string[];
  /** For features in their own units. */
  raw: number[][];
  /** For features of variance 1. */
  standardised: number[][];
}

/** The classical analysis' weights, which give components of variance 1. */
export function coefficientsOf({ fit, features }: FittedRun): Views<Coefficients> | undefined {
  const method = classicalMethod(fit.state);
  const layers = method && fit.encoders[method];
  if (!layers) return undefined;
  const all = features.sample("train", Infinity);
  return layers.map(([{ weights }], view) => {
    const { names, factor } = features.preprocessors[view];
    const squares = new Float64Array(names.length);
    for (let first = 0; first < all.length; first += MOST_ROWS) {
      const rows = features.rows("train", view, all.slice(first, first + MOST_ROWS));
      columnDots(rows, rows).forEach((square, j) => (squares[j] += square));
    }
    const times = (scale: (j: number) => number) =>
      names.map((_, j) => [...columnOf(weights, j).map((weight) => weight * scale(j))]);
    return {
      names,
      raw: times((j) => factor[j]),
      standardised: times((j) => Math.sqrt(squares[j] / (all.length - 1))),
    };
  });
}
