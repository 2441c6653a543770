import { type Views, othersThan } from "../common/views";
import { type BySplit, mapSplits } from "../data/views";
import { type Matrix, scaled, sumOfMatrices } from "../math/matrix";
import { meanOfLists } from "../math/statistics";
import type { PairCorrelations } from "./multiset";

/** Each component's Pearson correlation on each split, as a mean over the pairs of views. */
export interface Scores extends BySplit<number[]> {
  /** With more than two views: the same for each pair. */
  pairs?: BySplit<number[]>[];
}

export function scoresOf(correlations: BySplit<PairCorrelations>): Scores {
  const pairs = correlations.train.map((_, pair) => mapSplits(correlations, (all) => all[pair]));
  return { ...mapSplits(correlations, meanOfLists), ...(pairs.length > 1 && { pairs }) };
}

export function scoresByPair(scores: Scores): BySplit<number[]>[] {
  return scores.pairs ?? [scores];
}

/** The mean of some views' components, which have variance 1 on the training rows. */
export function sharedScore(components: Views<Matrix>): Matrix {
  return scaled(sumOfMatrices(components), 1 / components.length);
}

/** For each view, the shared score of all the others. Of two views, that is simply the other one. */
export function othersScores(components: Views<Matrix>): Views<Matrix> {
  return components.map((_, view) => sharedScore(othersThan(components, view)));
}
