/** Whether each of some held-out components correlates more than chance allows, given that there are several. */
import { mapPair, type Pair } from "../common/pair";
import { columnDots, type Matrix, pickRows, unitColumns, zeros } from "../math/matrix";
import type { Random } from "../math/random";
import { basisOf, without } from "../math/residuals";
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
  permutations: number;
  /** A column for each covariate term, and a row for each row. They are taken out of the ranks too. */
  terms?: Matrix;
  /** How many times more the statistic varies than re-pairing shows. */
  widening?: number;
  /** Is awaited between re-pairings, with the share of them that is done. */
  pass(share: number): Promise<void>;
}

/**
 * The step-down test of Westfall and Young: the strongest component is compared with the largest of all of them in
 * each re-pairing, the next with the largest of the rest, and so on. `scores` are the two views' rank scores.
 */
async function rankTest(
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

/** What the covariates can explain once the strata have had their say, as orthonormal columns. */
export function nuisanceOf(terms: Matrix | undefined, rows: Standing[]): Matrix {
  return terms?.cols ? basisOf(centredWithin(terms, strataOf(rows))) : zeros(rows.length, 0);
}

function testRanks(
  components: Pair<Matrix>,
  rows: Standing[],
  repairings: Repairings,
  options: TestOptions,
): Promise<TestResult> {
  const [strata, nuisance] = [strataOf(rows), nuisanceOf(options.terms, rows)];
  const ranked = mapPair(components, (scores) => rankScores(scores, strata));
  if (nuisance.cols === 0) return rankTest(ranked, repairings, options);
  // The observed pairing has lost these directions in both views, and a re-pairing has not.
  const freedom = rows.length - strata.length;
  const widening = (options.widening ?? 1) * Math.sqrt(freedom / Math.max(1, freedom - nuisance.cols));
  return rankTest(
    mapPair(ranked, (scores) => unitColumns(without(nuisance, scores))),
    repairings,
    { ...options, widening },
  );
}

/** For rows that are independent, or that come in independent groups. */
export function testRows(
  components: Pair<Matrix>,
  rows: Standing[],
  random: Random,
  options: TestOptions,
): Promise<TestResult> {
  return testRanks(components, rows, withinBlocks(rows, random, options.permutations), options);
}

/** Series on fewer shared dates than this have too few shifts to give a small p-value, so their dates are re-paired. */
export const FEWEST_SHIFTED_DATES = 60;

/** For rows in time order. Each of the `series` lists its rows in that order. `dates` is for series that share theirs. */
export function testSeries(
  components: Pair<Matrix>,
  rows: Standing[],
  { series, dates }: { series: number[][]; dates?: number[] },
  random: Random,
  options: TestOptions,
): Promise<TestResult> {
  const fresh = mapPair(components, (scores) => innovationsOf(centredWithin(scores, strataOf(rows)), series));
  const lags = Math.max(...fresh.map((each) => each.lags));
  const kept = series.map((places) => places.slice(lags));
  const all = kept.flat();
  let next = 0;
  const renumbered = kept.map((places) => places.map(() => next++));
  const byDate = (places: number[], stratum: number) =>
    places.map((row) => ({ group: dates![row], stratum, block: rows[row].block }));
  const repairings =
    dates && series.every(({ length }) => length < FEWEST_SHIFTED_DATES)
      ? withinBlocks(kept.flatMap(byDate), random, options.permutations)
      : circularShifts(renumbered, random, options.permutations, Boolean(dates));
  return testRanks(
    mapPair(fresh, ({ innovations }) => pickRows(innovations, all)),
    all.map((row) => rows[row]),
    repairings,
    { ...options, terms: options.terms && pickRows(options.terms, all) },
  );
}

/**
 * Taking a covariate out gives tied rows its own order, in both views, and ranks magnify that. Ranking first leaves a
 * curve of a strong covariate behind. So a test is done both ways, and the larger p-value counts.
 */
export function largerOf<Result extends { p: number[] }>(first: Result, second?: { p: number[] }): Result {
  return { ...first, p: first.p.map((each, j) => Math.max(each, second?.p[j] ?? 0)) };
}

/** Each fold's model has seen the other folds' rows, which can double the variance of a pooled correlation. */
export const FOLD_WIDENING = Math.SQRT2;
