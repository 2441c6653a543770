import { othersThan, pairsOf, type Views } from "../common/views";
import { mapSplits, SPLITS, type BySplit } from "../data/views";
import { scaled, stacked, sum, sumOfMatrices, withColumns, type Matrix } from "../math/matrix";
import { meanOfLists } from "../math/statistics";
import type { PairCorrelations } from "./multiset";

/** Each component's Pearson correlation on each split, as a mean over the pairs of views. */
export interface Scores extends BySplit<number[]> {
  /** With more than two views: the same for each pair. */
  pairs?: BySplit<number[]>[];
  /** For a guided fit: how well it predicts the outcome on dev rows, by prediction-score.ts. */
  predicted?: number;
}

export function scoresOf(correlations: BySplit<PairCorrelations>): Scores {
  const pairs = correlations.train.map((_, pair) => mapSplits(correlations, (all) => all[pair]));
  return { ...mapSplits(correlations, meanOfLists), ...(pairs.length > 1 && { pairs }) };
}

/** The scores among the first so many views, which leaves out an outcome that was added to them. */
export function scoresAmong(scores: Scores, count: number, of: number): Scores {
  if (count === of) return scores;
  const pairs = scoresByPair(scores).filter((_, pair) => pairsOf(of)[pair][1] < count);
  const [train, dev, test] = SPLITS.map((split) => scores[split] && pairs.map((each) => each[split]!));
  return { ...scoresOf({ train: train!, dev, test }), predicted: scores.predicted };
}

/** What a choice between fits goes by. Undefined without dev rows. */
export function devScore({ dev, predicted }: Scores): number | undefined {
  return predicted ?? (dev ? sum(dev) : undefined);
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

/** Each view's rows from several parts, one part under another, with as many columns as the first has. */
export function stackedViews(parts: Views<Matrix>[]): Views<Matrix> {
  return parts[0].map(({ cols }, view) =>
    stacked(parts.map((part) => (part[view].cols === cols ? part[view] : withColumns(part[view], cols)))),
  );
}
