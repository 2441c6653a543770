/** Choosing the few features that a figure has room for, and fetching their values. */
import type { ViewIndex } from "../../common/views";
import type { Features } from "../../data/features";
import { pickColumns, stacked, type Matrix } from "../../math/matrix";

/** The lists take turns to name their next place. One that was named already is passed over. */
export function takingTurns(lists: number[][]): number[] {
  const ranked = lists.flatMap((list) => list.map((place, rank) => ({ place, rank })));
  return [...new Set(ranked.sort((a, b) => a.rank - b.rank).map(({ place }) => place))];
}

/** They are picked from a row at a time, so that a wide view is never held whole. */
export function trainingColumns(
  features: Features,
  view: ViewIndex,
  rows: number[],
  places: number[],
): Matrix {
  return stacked(rows.map((row) => pickColumns(features.rows("train", view, [row]), places)));
}
