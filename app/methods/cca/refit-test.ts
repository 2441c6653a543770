/**
 * Linear CCA is cheap enough to fit again for each re-pairing, so no row has to be set aside. Nothing in the test is
 * chosen by looking at the pairs.
 */
import { formatCount } from "../../common/format";
import { Gate } from "../../common/gate";
import { BOTH_VIEWS, type Pair, mapPair } from "../../common/pair";
import { twoOf } from "../../common/views";
import { meanVariance } from "../../data/dataset";
import {
  type Matrix,
  at,
  dot,
  matrixOf,
  pickRows,
  scaled,
  sideBySide,
  unitColumns,
  withColumns,
} from "../../math/matrix";
import { times, transposeTimes } from "../../math/products";
import type { Random } from "../../math/random";
import { basisOf, compact, without } from "../../math/residuals";
import { largest, mean } from "../../math/statistics";
import { svd } from "../../math/svd";
import { missedByRefit } from "../../statistics/power";
import { FOLD_WIDENING, type TestOptions, largerOf, nuisanceOf, testRows } from "../../statistics/rank-test";
import { rankScores } from "../../statistics/ranks";
import { type Repairings, pValue, quantile, strataOf, withinBlocks } from "../../statistics/re-pairing";
import { centredWithin } from "../../statistics/series";
import { stepwiseTest } from "../../statistics/stepwise-test";
import type { Refit, RefitTest, WholeSample } from "../fitting";
import { outOfFold } from "../out-of-fold";
import { MOST_DIRECTIONS, ROWS_PER_FEATURE } from "./method";
import { fitRows } from "./refit";

export const refitTest: RefitTest = async (sample, { views, pairs }, random, options) => {
  const orders = [sample.views, sample.unadjusted].filter((each) => each !== undefined);
  const shown = { ...sample, components: twoOf(sample.components, views) };
  const results: Refit[] = [];
  for (const [index, all] of orders.entries()) {
    const pass = (share: number) => options.pass((index + share) / orders.length);
    results.push(await testRanksOf(twoOf(all, views), shown, pairs, random, { ...options, pass }));
  }
  const { p, ...result } = largerOf(results[0], results.at(1));
  // Bonferroni's correction.
  const adjusted = (each: number) => Math.min(1, pairs * each);
  return {
    ...result,
    p: p.map(adjusted),
    strongest: adjusted(Math.max(...results.map(({ strongest }) => strongest))),
  };
};

async function testRanksOf(
  views: Pair<Matrix>,
  { rows, terms, components }: WholeSample & { components: Pair<Matrix> },
  pairs: number,
  random: Random,
  options: TestOptions,
): Promise<Refit> {
  // What the covariates can still explain is taken out of the ranks too, and again after each re-pairing.
  const [strata, nuisance, { pass }] = [strataOf(rows), nuisanceOf(terms, rows), options];
  const cleaned = (a: Matrix) => without(nuisance, centredWithin(a, strata));
  const ranked = mapPair(views, (view) => cleaned(rankScores(view, strata)));
  const repairings = withinBlocks(rows, random, options.permutations);
  const groups = new Set(rows.map(({ group }) => group)).size;
  const freedom = Math.min(groups, rows.length - strata.length - nuisance.cols);
  const how = `Linear CCA was fitted again to the ranks of all ${formatCount(rows.length)} rows under each of ${formatCount(repairings.count)} re-pairings`;
  const [{ movable }, k] = [repairings, components[0].cols];

  if (ROWS_PER_FEATURE * (views[0].cols + views[1].cols) <= freedom) {
    const bases = mapPair(ranked, basisOf);
    const { u, v, values } = svd(transposeTimes(...bases), Infinity);
    const variates = mapPair([u, v], (directions, view) => times(bases[view], completed(directions)));
    const clearing = { nuisance, cleaned: groups < rows.length ? cleaned : undefined };
    const correlations = [...values].slice(0, k);
    const { p, strongest } = await stepwiseTest(variates, correlations, repairings, pass, clearing);
    const missable = missedByRefit(
      quantile(strongest, 1 - 0.05 / pairs),
      freedom,
      mapPair(bases, ({ cols }) => cols),
    );
    return {
      p: matched({ p, variates }, components),
      strongest: p[0] ?? 1,
      movable,
      how,
      after: "one component at a time",
      missable,
    };
  }

  const first = await testFirst(mapPair(ranked, shrunkDirections), cleaned, repairings, (share) =>
    pass(share / 2),
  );
  const compacted = mapPair(ranked, compact);
  const ridge = mapPair(compacted, (view) => meanVariance({ ...view, unit: 1 }));
  const { scores } = await outOfFold([compacted], rows, components, random, async (fitted, share) => {
    await pass((1 + share) / 2);
    return fitRows(compacted, fitted, ridge, k, new Gate());
  });
  const variates = twoOf(scores[0]);
  const later = await testRows(variates, rows, random, {
    ...options,
    widening: FOLD_WIDENING,
    pass: () => pass(1),
  });
  const p = later.p.map((each, j) => (j === 0 ? first : Math.max(first, each)));
  return {
    p: matched({ p, variates }, components),
    strongest: first,
    movable,
    how,
    after: "and later components were tested out of fold",
  };
}

/** Orthonormal columns, followed by as many more as make them a whole basis. */
function completed(directions: Matrix): Matrix {
  const { rows, cols } = directions;
  if (cols === rows) return directions;
  const identity = matrixOf(rows, rows, (i, j) => Number(i === j));
  const rest = basisOf(without(directions, identity));
  return sideBySide([directions, withColumns(rest, rows - cols)]);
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
  const [first, second] = BOTH_VIEWS.map((view) =>
    transposeTimes(unitColumns(variates[view]), unitColumns(shown[view])),
  );
  const result: (number | undefined)[] = Array.from({ length: first.cols });
  // Components of about equal strength come out as any mixture of each other, so the likeness is to all those so far.
  const squares = new Float64Array(first.cols);
  for (let j = 0; j < Math.min(p.length, first.rows); j++) {
    squares.forEach((_, c) => (squares[c] += (at(first, j, c) ** 2 + at(second, j, c) ** 2) / 2));
    const likeness = squares.map((square, c) => (result[c] ? 0 : Math.sqrt(square)));
    const [best] = largest(likeness, 1);
    if (likeness[best] >= RESEMBLES) result[best] = p[j];
  }
  return result.map((each) => each ?? 1);
}

/** The test of the largest canonical correlation under a ridge. */
async function testFirst(
  [a, b]: Pair<Matrix>,
  cleaned: (a: Matrix) => Matrix,
  repairings: Repairings,
  pass: TestOptions["pass"],
): Promise<number> {
  const lengthOf = ({ values }: Matrix) => Math.sqrt(dot(values, values));
  // Cleaning a re-paired view shortens it a little, which would flatter the observed pairing.
  function strongest(second: Matrix): number {
    const cross = scaled(transposeTimes(a, second), lengthOf(b) / (lengthOf(second) || 1));
    return cross.values.length > 0 ? svd(cross, 1).values[0] : 0;
  }
  const drawn: number[] = [];
  while (drawn.length < repairings.count) {
    drawn.push(strongest(cleaned(pickRows(b, repairings.draw(drawn.length)))));
    await pass(drawn.length / repairings.count);
  }
  return pValue(strongest(b), drawn);
}

/** A view whitened under a ridge of its mean variance along the directions in which it varies. */
function shrunkDirections(a: Matrix): Matrix {
  const { u, values } = svd(compact(a), Infinity);
  const variances = [...values].map((value) => value ** 2).filter((each) => each > 1e-12 * values[0] ** 2);
  const ridge = mean(variances);
  const kept = variances.slice(0, MOST_DIRECTIONS);
  return matrixOf(a.rows, kept.length, (i, j) => at(u, i, j) * Math.sqrt(kept[j] / (kept[j] + ridge)));
}
