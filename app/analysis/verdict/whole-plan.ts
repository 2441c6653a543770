/** A test on a fifth of the rows misses much, so a method that is cheap to fit again is judged on all of them. */
import { eachPair } from "../../common/views";
import { SPLITS } from "../../data/views";
import { sum } from "../../math/matrix";
import { FOLDS } from "../../methods/fitting";
import { METHODS, type MethodName } from "../../methods/registry";
import { componentLimit } from "../../models/multiset";
import type { FittedRun } from "../fitted-run";
import { MOST_JUDGED_ROWS } from "../held-out";

/** In multiply-adds, of which a laptop does about a billion and a half a second. The clock has no say, so a verdict repeats. */
const MOST_WORK = { refit: 4e10, folds: 1e11, plots: 5e9 };
/** A plot of more rows than this shows held-out ones. */
const MOST_PLOTTED = 2000;

export interface WholePlan {
  /** Whether the test fits the method again under each re-pairing. If not, it takes the components out of fold. */
  refits: boolean;
  /** Whether the plots show every row out of fold too. */
  plotted: boolean;
}

/** Under Bonferroni's correction, there must be enough re-pairings for a p-value of 0.025. */
export function permutationsForPairs(permutations: number, pairs: number): number {
  return pairs > 1 ? Math.max(permutations, 40 * pairs - 1) : permutations;
}

/** Undefined for a method that is judged on held-out rows. */
export function wholePlanOf(
  { features, settings, folds }: FittedRun,
  method: MethodName,
): WholePlan | undefined {
  const [{ refitTest, folds: fitter }, design] = [METHODS[method], features.data.details?.design];
  if (!fitter || !design?.whole || features.count("test") >= MOST_JUDGED_ROWS) return undefined;
  const rows = sum(SPLITS.map((split) => features.count(split)));
  const widths = features.whole.train.map(({ cols }) => cols);
  const size = {
    rows,
    features: widths,
    k: Math.min(settings.k, componentLimit(widths)),
    permutations: settings.permutations,
    adjusted: design.terms.cols > 0,
  };
  const work = FOLDS * fitter.work(size) + rows * sum(widths.map((cols) => (cols > rows ? rows * cols : 0)));
  const pairs = eachPair(widths);
  const permutations = permutationsForPairs(settings.permutations, pairs.length);
  const refits =
    refitTest !== undefined &&
    work + sum(pairs.map((pair) => refitTest.work({ ...size, features: pair, permutations }))) <=
      MOST_WORK.refit;
  // A study's own folds have scored every row already, each with choices of its own.
  if (!refits && (folds || work > MOST_WORK.folds)) return undefined;
  return { refits, plotted: rows <= MOST_PLOTTED && work <= MOST_WORK.plots };
}
