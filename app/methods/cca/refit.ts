/**
 * Linear CCA on every row of a small sample. It is cheap enough to fit again for each re-pairing, so no row has to be
 * set aside. Nothing in the test is chosen by looking at the pairs.
 */
import { grouped } from "../../common/grouped";
import { mapPair, type Pair, type ViewIndex, VIEWS } from "../../common/pair";
import { meanVariance } from "../../data/dataset";
import {
  at,
  centred,
  type Matrix,
  matrixOf,
  pickRows,
  scaled,
  sum,
  unitColumns,
  withColumns,
  zeros,
} from "../../math/matrix";
import { times, transposeTimes } from "../../math/products";
import { Random } from "../../math/random";
import { basisOf, compact, compactInSteps, without } from "../../math/residuals";
import { largest, mean } from "../../math/statistics";
import { atOnce, gated } from "../../math/steps";
import { STREAMS } from "../../math/streams";
import { svd } from "../../math/svd";
import { varyingPairs } from "../../models/cca";
import { covariancesOfRows } from "../../models/covariances";
import { applyLayer, projection } from "../../models/encoder";
import { FOLD_WIDENING, type TestOptions, testRows } from "../../statistics/rank-test";
import { rankScores } from "../../statistics/ranks";
import { pValue, type Repairings, type Standing, strataOf, withinBlocks } from "../../statistics/re-pairing";
import { centredWithin } from "../../statistics/series";
import type { CommonSettings } from "../common-settings";
import type { PartRefitter, Refit, WholeSample } from "../fitting";
import type { LinearSettings } from "./method";

const FOLDS = 10;
/** With at least this many rows for each feature, CCA needs no ridge, and its components can be tested one by one. */
const ROWS_PER_FEATURE = 3;
/** A wide view is tested in its strongest directions, which the ridge favours anyway. */
const MOST_DIRECTIONS = 40;

export async function refit(
  sample: WholeSample,
  settings: LinearSettings & CommonSettings,
  pass: TestOptions["pass"],
): Promise<Refit> {
  const { rows, views, terms, components } = sample;
  const k = components[0].cols;
  const random = new Random(STREAMS.resampling, settings.seed, 2);
  const strata = strataOf(rows);
  const covariates = basisOf(centredWithin(terms, [[...rows.keys()]]));
  const plain = mapPair(views, (view) => without(covariates, centredWithin(view, [[...rows.keys()]])));
  const heldOut = outOfFold(mapPair(plain, compact), rows, settings["linear-ridge"], components[0], random);

  // What the covariates can still explain is taken out of the ranks too, and again after each re-pairing.
  const nuisance = basisOf(centredWithin(terms, strata));
  const cleaned = (a: Matrix) => without(nuisance, centredWithin(a, strata));
  const ranked = mapPair(plain, (view) => cleaned(rankScores(view, strata)));
  const repairings = withinBlocks(rows, random);
  const freedom = Math.min(
    new Set(rows.map(({ group }) => group)).size,
    rows.length - strata.length - nuisance.cols,
  );
  const how = `Linear CCA was fitted again to the ranks of all ${rows.length} rows under each of ${repairings.count} re-pairings`;
  const refitOf = (tested: Tested, after: string): Refit => {
    return { components: heldOut, p: matched(tested, heldOut), movable: repairings.movable, how, after };
  };
  if (ROWS_PER_FEATURE * (views[0].cols + views[1].cols) <= freedom)
    return refitOf(await stepwise(ranked, k, cleaned, repairings, pass), "one component at a time");

  const directions = mapPair(ranked, shrunkDirections);
  // Cleaning a re-paired view shortens it a little, which would flatter the observed pairing.
  const sameLength = (a: Matrix) =>
    scaled(a, Math.hypot(...directions[1].values) / (Math.hypot(...a.values) || 1));
  const first = await testFirst(directions, cleaned, sameLength, repairings, pass);
  const compacted = mapPair(ranked, compact);
  const ridge = mapPair(compacted, (view) => meanVariance({ ...view, unit: 1 }));
  const variates = outOfFold(compacted, rows, ridge, components[0], random);
  const later = await testRows(variates, rows, random, { widening: FOLD_WIDENING, pass });
  const p = later.p.map((each, j) => (j === 0 ? first : Math.max(first, each)));
  return refitOf({ p, variates }, "and later components were tested out of fold");
}

/**
 * After Winkler, Renaud, Smith and Nichols (2020): each component is tested with those before it taken out of both
 * views, and counts only if they do.
 */
async function stepwise(
  views: Pair<Matrix>,
  k: number,
  cleaned: (a: Matrix) => Matrix,
  repairings: Repairings,
  pass: TestOptions["pass"],
): Promise<Tested> {
  const bases = mapPair(views, basisOf);
  const { u, v } = svd(transposeTimes(...bases), Infinity);
  const p: number[] = Array(k).fill(1);
  for (let j = 0; j < Math.min(k, u.cols) && (j === 0 || p[j - 1] < 0.5); j++) {
    const earlier = mapPair([u, v], (directions, view) => times(bases[view], withColumns(directions, j)));
    const rest = mapPair(bases, (basis, view) => basisOf(without(earlier[view], basis)));
    const alone = await testFirst(rest, cleaned, basisOf, repairings, (share) => pass((j + share) / k));
    p[j] = Math.max(p[j - 1] ?? 0, alone);
  }
  return { p, variates: mapPair([u, v], (directions, view) => times(bases[view], directions)) };
}

/** The components of the test's own fit, a column each, and their p-values. */
interface Tested {
  p: number[];
  variates: Pair<Matrix>;
}

/** A tested component speaks for a shown one only if they correlate at least this much. */
const RESEMBLES = 0.3;

/** The run's ridge can put the components in another order than the test's fit has, so each p-value goes to its likeness. */
function matched({ p, variates }: Tested, shown: Pair<Matrix>): number[] {
  const [first, second] = VIEWS.map((view) =>
    transposeTimes(unitColumns(variates[view]), unitColumns(shown[view])),
  );
  const result: (number | undefined)[] = Array.from({ length: first.cols });
  for (let j = 0; j < Math.min(p.length, first.rows); j++) {
    const likeness = Float64Array.from(result, (taken, c) =>
      taken ? 0 : (Math.abs(at(first, j, c)) + Math.abs(at(second, j, c))) / 2,
    );
    const [best] = largest(likeness, 1);
    if (likeness[best] >= RESEMBLES) result[best] = p[j];
  }
  return result.map((each) => each ?? 1);
}

/** The test of the largest canonical correlation. `whitened` is what a view's CCA would do to it first. */
async function testFirst(
  [a, b]: Pair<Matrix>,
  cleaned: (a: Matrix) => Matrix,
  whitened: (a: Matrix) => Matrix,
  repairings: Repairings,
  pass: TestOptions["pass"],
): Promise<number> {
  function strongest(second: Matrix): number {
    const cross = transposeTimes(a, whitened(second));
    return cross.values.length > 0 ? svd(cross, 1).values[0] : 0;
  }
  const drawn: number[] = [];
  while (drawn.length < repairings.count) {
    drawn.push(strongest(cleaned(pickRows(b, repairings.draw(drawn.length)))));
    await pass(drawn.length / repairings.count);
  }
  return pValue(strongest(b), drawn);
}

/** Each row's components by a fit that left its fold out. Their signs follow the run's own, in view 1. */
function outOfFold(
  views: Pair<Matrix>,
  rows: Standing[],
  ridge: Pair<number>,
  whole: Matrix,
  random: Random,
): Pair<Matrix> {
  const groups = grouped(rows.keys(), (row) => rows[row].group);
  const folds = grouped(random.permutation(groups.length).entries(), ([place]) => place % FOLDS);
  const result = mapPair(views, () => zeros(rows.length, whole.cols));
  for (const fold of folds) {
    const held = new Set(fold.flatMap(([, group]) => groups[group]));
    const fitted = [...rows.keys()].filter((row) => !held.has(row));
    if (fitted.length < 3) continue;
    const covariances = covariancesOfRows(views, fitted);
    const pairs = atOnce(varyingPairs(covariances, ridge, whole.cols));
    const scores = mapPair([pairs.a1, pairs.a2], (a, view) =>
      applyLayer(projection(a, covariances, view), views[view]),
    );
    for (let j = 0; j < scores[0].cols; j++) {
      const sign = sum(fitted.map((row) => at(scores[0], row, j) * at(whole, row, j))) < 0 ? -1 : 1;
      for (const view of VIEWS)
        for (const row of held) result[view].values[row * whole.cols + j] = sign * at(scores[view], row, j);
    }
  }
  return result;
}

export const refitPart: PartRefitter<LinearSettings, object> = async (sample, rows, run, gate) => {
  const of = (view: ViewIndex) => gated(compactInSteps(centred(pickRows(sample.compact[view], rows))), gate);
  const views = [await of(0), await of(1)] as const;
  const covariances = covariancesOfRows(views, [...rows.keys()]);
  const { a1, a2 } = await gated(varyingPairs(covariances, run.settings["linear-ridge"], run.k), gate);
  return { scores: [times(views[0], a1), times(views[1], a2)] };
};

/** A view whitened under a ridge of its mean variance along the directions in which it varies. */
function shrunkDirections(a: Matrix): Matrix {
  const { u, values } = svd(compact(a), Infinity);
  const variances = [...values].map((value) => value ** 2).filter((each) => each > 1e-12 * values[0] ** 2);
  const ridge = mean(variances);
  const kept = variances.slice(0, MOST_DIRECTIONS);
  return matrixOf(a.rows, kept.length, (i, j) => at(u, i, j) * Math.sqrt(kept[j] / (kept[j] + ridge)));
}
