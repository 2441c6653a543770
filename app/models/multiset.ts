/**
 * Linear CCA of any number of views. Let A hold the cross-covariances Σᵢⱼ, with zeros on its diagonal blocks, and let B
 * hold Σᵢᵢ + rI on its own. The components are the leading solutions of
 *
 *   A w = λ B w        w′ B w = 1
 *
 * Two views make this CCA itself, with λ as the correlation, and cca.ts solves that case by the paper's SVD.
 */
import { eachPair, pairsOf, twoOf, type Views } from "../common/views";
import {
  plusIdentity,
  rowsFrom,
  scaleColumns,
  scaled,
  sideBySide,
  stacked,
  sum,
  transpose,
  withColumns,
  zeros,
  type Matrix,
} from "../math/matrix";
import { times, timesTranspose, transposeTimes } from "../math/products";
import type { Steps } from "../math/steps";
import { svdInSteps } from "../math/svd";
import { rankInSteps } from "../math/whiten";
import {
  canonicalPairsInSteps,
  correlationsOf,
  correlationsOfProjected,
  leadingSigns,
  ridgeWhitener,
  type Covariances,
} from "./cca";
import { designOfPairs, eigenvalueShift } from "./guidance";

/** Sample covariances, with no ridge. */
export interface ViewCovariances extends Pick<Covariances, "noise"> {
  within: Views<Matrix>;
  /** By pair. */
  cross: Matrix[];
  /** A row for each view. */
  means: Views<Matrix>;
}

export interface Components {
  /** A column for each component, strongest first. They are √2 w, which for two views is the paper's A₁ and A₂. */
  weights: Views<Matrix>;
  /** λ over the number of other views, which is at most 1. */
  values: Float64Array;
}

/** Each component's Pearson correlation in each pair of views. */
export type PairCorrelations = number[][];

/** Below this, λ is the rounding of 0. */
const NEGLIGIBLE = 1e-9;

export function covariancesByPair({ within, cross, noise }: ViewCovariances): Covariances[] {
  return eachPair(within).map(([first, second], pair) => ({ first, second, cross: cross[pair], noise }));
}

/** The top `count` components, with `ridge` added to each view's covariance. If they are `guided`, the last view is an outcome. */
export function* componentsInSteps(
  covariances: ViewCovariances,
  ridge: Views<number>,
  count: number,
  guided = false,
): Steps<Components> {
  const { within, cross, noise } = covariances;
  if (within.length === 2) {
    const { a1, a2, values } = yield* canonicalPairsInSteps(
      covariancesByPair(covariances)[0],
      twoOf(ridge),
      count,
    );
    return { weights: [a1, a2], values };
  }

  const whiteners: Matrix[] = [];
  for (const view of within.keys()) whiteners.push(yield* ridgeWhitener(within[view], ridge[view], noise));
  const [design, shift] = [designOfPairs(within.length, guided), eigenvalueShift(within.length, guided)];
  const blocks = whiteners.map((wi) => whiteners.map((wj) => zeros(wi.rows, wj.rows)));
  for (const [pair, [i, j]] of pairsOf(within.length).entries()) {
    blocks[i][j] = scaled(timesTranspose(times(whiteners[i], cross[pair]), whiteners[j]), design[pair]);
    blocks[j][i] = transpose(blocks[i][j]);
    yield;
  }
  // Once no λ is left below 0, the singular vectors are the eigenvectors, and in the same order.
  const { u, values } = yield* svdInSteps(plusIdentity(stacked(blocks.map(sideBySide)), shift), count);

  let first = 0;
  const w = whiteners.map((each) =>
    transposeTimes(each, rowsFrom(u, (first += each.rows) - each.rows, each.rows)),
  );
  const factors = leadingSigns(stacked(w)).map((sign) => Math.SQRT2 * sign);
  return {
    weights: w.map((each) => scaleColumns(each, factors)),
    values: values.map((value) => (value - shift) / (within.length - 1)),
  };
}

/** How many components views of these ranks can hold, which for two is the smaller. A ridge would allow more, but they would not vary. */
export function componentLimit(ranks: Views<number>): number {
  return sum(ranks.toSorted((a, b) => b - a).slice(1));
}

/** The top `count` components, or as many as these views can hold. */
export function* varyingComponents(
  covariances: ViewCovariances,
  ridge: Views<number>,
  count: number,
  guided = false,
): Steps<Components> {
  const ranks: number[] = [];
  for (const each of covariances.within) ranks.push(yield* rankInSteps(each, covariances.noise));
  const { weights, values } = yield* componentsInSteps(
    covariances,
    ridge,
    Math.min(count, componentLimit(ranks)),
    guided,
  );
  // Past the components in which several views agree come those in which they disagree.
  const agreeing = ranks.length > 2 ? values.filter((value) => value > NEGLIGIBLE) : values;
  return { weights: weights.map((each) => withColumns(each, agreeing.length)), values: agreeing };
}

export function pairCorrelations(weights: Views<Matrix>, covariances: ViewCovariances): PairCorrelations {
  const ofPairs = covariancesByPair(covariances);
  return eachPair(weights).map(([a1, a2], pair) => correlationsOf({ a1, a2 }, ofPairs[pair]));
}

/** The same, from the covariances of rows that have already been projected. */
export function pairCorrelationsOfProjected(covariances: ViewCovariances): PairCorrelations {
  return covariancesByPair(covariances).map(correlationsOfProjected);
}
