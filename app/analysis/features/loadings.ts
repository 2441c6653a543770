/** What the components are made of. */
import type { Gate } from "../../common/gate";
import { mapPair, type Pair } from "../../common/pair";
import type { Features } from "../../data/features";
import { columnDots, columnOf, type Matrix, scaleColumns, unitColumns } from "../../math/matrix";
import { transposeTimes } from "../../math/products";
import type { Layer } from "../../models/encoder";
import { componentsOf } from "../held-out";

export interface Loadings {
  names: Pair<string[]>;
  loadings: Pair<Matrix>;
}

const MOST_ROWS = 5000;
const MOST_CELLS = 4e6;

function rowsFor(features: Features): number[] {
  const widest = Math.max(...features.preparations.map(({ names }) => names.length));
  return features.sample("train", Math.min(MOST_ROWS, Math.max(500, Math.floor(MOST_CELLS / widest))));
}

/** Each feature's correlation with each of its view's components, on training rows. A feature has a row. */
export async function loadingsOf(
  layers: Pair<Layer[]>,
  features: Features,
  gate: Gate,
  most = Infinity,
): Promise<Pair<Matrix>> {
  const rows = features.sample("train", Math.min(most, rowsFor(features).length));
  const components = await componentsOf(layers, features, "train", rows, gate);
  return mapPair(components, (scores, view) => {
    const [unit, retained] = [
      unitColumns(features.rows("train", view, rows)),
      features.data.details?.views[view].retained,
    ];
    // Only the part of a feature that its principal components hold is at hand, and alone it would correlate too well.
    return transposeTimes(retained ? scaleColumns(unit, retained) : unit, unitColumns(scores));
  });
}

/** A list for each feature, with a value for each component. */
export interface Coefficients {
  names: string[];
  /** For features in their own units. */
  raw: number[][];
  /** For features of variance 1. */
  standardised: number[][];
}

/** Linear CCA's weights, which give components of variance 1. */
export function coefficientsOf(layers: Pair<Layer[]>, features: Features): Pair<Coefficients> {
  const all = features.sample("train", Infinity);
  return mapPair(layers, ([{ weights }], view) => {
    const { names, factor } = features.preparations[view];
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
