/** A few columns that stand for a whole view, when looking for what its rows have in common. */
import type { ViewIndex, Views } from "../../common/views";
import { at, type Matrix, matrixOf, sideBySide, squaredLengths } from "../../math/matrix";
import { times, transposeTimes } from "../../math/products";
import { svd } from "../../math/svd";
import { rankScores } from "../../statistics/ranks";
import { seasonsOf } from "../../statistics/seasons";
import { evenlySpaced } from "../views";

const MOST_FEATURES = 100;
const DIRECTIONS = 3;
const SEASON_PROBES = 12;
const MOST_ROWS = 5000;
/** More rows than that are looked at in this many stretches, so that neighbours stay neighbours. */
const STRETCHES = 50;

export interface Probes {
  /** The pairs that are looked at, in the files' order. */
  pairs: number[];
  /** A row for each of them, as rank scores. */
  views: Views<Matrix>;
}

/** Where each pair's prepared features are. Pairs that `train-rows` leaves out have none. */
export type RowOf = (view: ViewIndex, pair: number) => ArrayLike<number> | undefined;

export function probesOf(count: number, all: Views<ViewIndex>, featuresOf: RowOf): Probes {
  const used = [...Array(count).keys()].filter((pair) => featuresOf(0, pair));
  const period = used.length / STRETCHES;
  const pairs =
    used.length <= MOST_ROWS ? used : used.filter((_, place) => place % period < MOST_ROWS / STRETCHES);
  const views = all.map((view) => {
    const rows = pairs.map((pair) => featuresOf(view, pair)!);
    const kept = evenlySpaced(rows[0].length, MOST_FEATURES);
    const features = rankScores(matrixOf(rows.length, kept.length, (i, j) => rows[i][kept[j]]));
    // The leading directions gather what is spread thinly over many features, and a row's length shows its spread.
    const { u } = svd(transposeTimes(features, features), features.cols > DIRECTIONS ? DIRECTIONS : 1);
    const lengths = { rows: rows.length, cols: 1, values: Float64Array.from(squaredLengths(features)) };
    return rankScores(sideBySide([features, times(features, u), lengths]));
  });
  return { pairs, views };
}

/** The first rows are looked at, since they have to be consecutive. A view's last probes are its leading directions. */
export function seasonsIn(count: number, all: Views<ViewIndex>, featuresOf: RowOf): number[] {
  const { views } = probesOf(Math.min(count, MOST_ROWS), all, featuresOf);
  return seasonsOf(
    views.map((view) => {
      const cols = Math.min(view.cols, SEASON_PROBES);
      return matrixOf(view.rows, cols, (i, j) => at(view, i, view.cols - cols + j));
    }),
  );
}
