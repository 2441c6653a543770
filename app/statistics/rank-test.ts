/** Whether each of some held-out components correlates more than chance allows, given that there are several. */
import { mapPair, type Pair } from "../common/pair";
import { columnDots, type Matrix, pickRows } from "../math/matrix";
import type { Random } from "../math/random";
import { rankScores } from "./ranks";
import {
  circularShifts,
  pValue,
  quantile,
  type Repairings,
  type Standing,
  strataOf,
  withinBlocks,
} from "./re-pairing";
import { centredWithin, innovationsOf } from "./series";

export interface TestResult {
  /** For each component, adjusted for their number. */
  p: number[];
  /** With no link, the largest of their rank correlations stays below this 95 times in 100. */
  chance: number;
  /** The share of the rows that the test could re-pair. */
  movable: number;
}

export interface TestOptions {
  /** How many times more the statistic varies than re-pairing shows. */
  widening?: number;
  /** Is awaited between re-pairings, with the share of them that is done. */
  pass(share: number): Promise<void>;
}

/**
 * The step-down test of Westfall and Young: the strongest component is compared with the largest of all of them in
 * each re-pairing, the next with the largest of the rest, and so on. `scores` are the two views' rank scores.
 */
export async function rankTest(
  [a, b]: Pair<Matrix>,
  repairings: Repairings,
  { widening = 1, pass }: TestOptions,
): Promise<TestResult> {
  const observed = columnDots(a, b);
  const weakestFirst = [...observed.keys()].sort((i, j) => observed[i] - observed[j]);
  const maxima = weakestFirst.map(() => new Float64Array(repairings.count));
  const sums = new Float64Array(a.cols);
  for (let draw = 0; draw < repairings.count; draw++) {
    addProducts(a, b, repairings.draw(draw), sums.fill(0));
    let largest = -Infinity;
    weakestFirst.forEach(
      (j, place) => (maxima[place][draw] = largest = Math.max(largest, widening * sums[j])),
    );
    await pass(draw / repairings.count);
  }
  const p: number[] = [];
  for (let place = a.cols - 1, least = 0; place >= 0; place--)
    p[weakestFirst[place]] = least = Math.max(least, pValue(observed[weakestFirst[place]], maxima[place]));
  const chance = a.cols > 0 && repairings.count > 0 ? Math.min(1, quantile(maxima[a.cols - 1], 0.95)) : 1;
  return { p, chance, movable: repairings.movable };
}

function addProducts(
  { rows, cols, values: xs }: Matrix,
  { values: ys }: Matrix,
  partners: Int32Array,
  sums: Float64Array,
): void {
  for (let row = 0; row < rows; row++) {
    const [here, other] = [row * cols, partners[row] * cols];
    for (let j = 0; j < cols; j++) sums[j] += xs[here + j] * ys[other + j];
  }
}

/** For rows that are independent, or that come in independent groups. */
export function testRows(
  components: Pair<Matrix>,
  rows: Standing[],
  random: Random,
  options: TestOptions,
): Promise<TestResult> {
  const strata = strataOf(rows);
  const ranked = mapPair(components, (scores) => rankScores(scores, strata));
  return rankTest(ranked, withinBlocks(rows, random), options);
}

/** For rows in time order. Each of the `series` lists its rows in that order. */
export function testSeries(
  components: Pair<Matrix>,
  rows: Standing[],
  series: number[][],
  random: Random,
  options: TestOptions,
): Promise<TestResult> {
  const fresh = mapPair(components, (scores) => innovationsOf(centredWithin(scores, strataOf(rows)), series));
  const lags = Math.max(...fresh.map((each) => each.lags));
  const kept = series.map((places) => places.slice(lags));
  const all = kept.flat();
  const strata = strataOf(all.map((row) => rows[row]));
  const scores = mapPair(fresh, ({ innovations }) => rankScores(pickRows(innovations, all), strata));
  let next = 0;
  const renumbered = kept.map((places) => places.map(() => next++));
  return rankTest(scores, circularShifts(renumbered, random), options);
}

/** Each fold's model has seen the other folds' rows, which can double the variance of a pooled correlation. */
export const FOLD_WIDENING = Math.SQRT2;
