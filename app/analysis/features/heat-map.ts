/** The correlations between both views' leading features, in the order of a clustering. */
import { agnes } from "ml-hclust";
import { mapPair, type Pair } from "../../common/pair";
import type { Features } from "../../data/features";
import {
  at,
  columnOf,
  type Matrix,
  matrixOf,
  rowOf,
  scaleColumns,
  stacked,
  transpose,
  unitColumns,
} from "../../math/matrix";
import { transposeTimes } from "../../math/products";
import { largest } from "../../math/statistics";

export interface HeatMap {
  viewNames: Pair<string>;
  names: Pair<string[]>;
  /** A row for each of view 1's features, and a column for each of view 2's. */
  correlations: Matrix;
  rows: number;
}

const FEATURES = 16;
const MOST_ROWS = 2000;

/** `strengths` has a row for each feature and a column for each component. The components take turns to name their strongest. */
export function heatMapOf(features: Features, strengths: Pair<Matrix>, components: number[]): HeatMap {
  const rows = features.sample("train", MOST_ROWS);
  const chosen = mapPair(strengths, (strength) => {
    const lists = components.map((j) => largest(columnOf(strength, j), FEATURES));
    return [...new Set(lists[0].flatMap((_, rank) => lists.map((list) => list[rank])))].slice(0, FEATURES);
  });
  const columns = mapPair(chosen, (places, view) => {
    const picked = stacked(
      rows.map((row) => {
        const { values } = features.rows("train", view, [row]);
        return matrixOf(1, places.length, (_, j) => values[places[j]]);
      }),
    );
    const retained = features.data.details?.views[view].retained;
    const shares = places.map((place) => retained?.[place] ?? 1);
    return scaleColumns(unitColumns(picked), shares);
  });
  const all = transposeTimes(...columns);
  const [down, across] = [all, transpose(all)].map(clustered);
  return {
    names: mapPair([down, across], (order, view) =>
      order.map((i) => features.preprocessors[view].names[chosen[view][i]]),
    ),
    correlations: matrixOf(down.length, across.length, (i, j) => at(all, down[i], across[j])),
    rows: rows.length,
    viewNames: features.names,
  };
}

/** The rows in the order of the leaves of a tree, by average linkage. */
function clustered(a: Matrix): number[] {
  const profiles = Array.from({ length: a.rows }, (_, row) => [...rowOf(a, row)]);
  return a.rows < 3 ? [...profiles.keys()] : agnes(profiles, { method: "average" }).indices();
}
