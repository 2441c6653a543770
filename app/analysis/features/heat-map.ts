/** The correlations between two views' leading features, in the order of a clustering. */
import { agnes } from "ml-hclust";
import { type Pair, mapPair } from "../../common/pair";
import { type ViewIndex, type Views, twoOf } from "../../common/views";
import type { Features } from "../../data/features";
import {
  type Matrix,
  at,
  columnOf,
  matrixOf,
  rowOf,
  scaleColumns,
  transpose,
  unitColumns,
} from "../../math/matrix";
import { transposeTimes } from "../../math/products";
import { largest } from "../../math/statistics";
import { takingTurns, trainingColumns } from "./leading-features";

export interface HeatMap {
  viewNames: Pair<string>;
  names: Pair<string[]>;
  /** A row for each of the first view's features, and a column for each of the second's. */
  correlations: Matrix;
  rows: number;
}

const FEATURES = 16;
const MOST_ROWS = 2000;

/** `strengths` has a row for each feature and a column for each component. The components take turns to name their strongest. */
export function heatMapOf(
  features: Features,
  strengths: Views<Matrix>,
  components: number[],
  views: Pair<ViewIndex>,
): HeatMap {
  const rows = features.sample("train", MOST_ROWS);
  const chosen = mapPair(twoOf(strengths, views), (strength) => {
    const lists = components.map((j) => largest(columnOf(strength, j), FEATURES));
    return takingTurns(lists).slice(0, FEATURES);
  });
  const columns = mapPair(chosen, (places, side) => {
    const picked = trainingColumns(features, views[side], rows, places);
    const retained = features.partOf(views[side]);
    const shares = places.map((place) => retained?.[place] ?? 1);
    return scaleColumns(unitColumns(picked), shares);
  });
  const all = transposeTimes(...columns);
  const [down, across] = [all, transpose(all)].map(clustered);
  return {
    names: mapPair([down, across], (order, side) =>
      order.map((i) => features.preprocessors[views[side]].names[chosen[side][i]]),
    ),
    correlations: matrixOf(down.length, across.length, (i, j) => at(all, down[i], across[j])),
    rows: rows.length,
    viewNames: twoOf(features.names, views),
  };
}

/** The rows in the order of the leaves of a tree, by average linkage. */
function clustered(a: Matrix): number[] {
  const profiles = Array.from({ length: a.rows }, (_, row) => [...rowOf(a, row)]);
  return a.rows < 3 ? [...profiles.keys()] : agnes(profiles, { method: "average" }).indices();
}
