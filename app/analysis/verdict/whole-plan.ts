/** A test on a fifth of the rows misses much, so a method that is cheap to fit again is judged on all of them. */
import { mapPair } from "../../common/pair";
import { SPLITS } from "../../data/views";
import { sum } from "../../math/matrix";
import { FOLDS } from "../../methods/fitting";
import { type MethodName, METHODS } from "../../methods/registry";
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

/** Undefined for a method that is judged on held-out rows. */
export function wholePlanOf(
  { features, settings, folds }: FittedRun,
  method: MethodName,
): WholePlan | undefined {
  const [{ refitTest, folds: fitter }, design] = [METHODS[method], features.data.details?.design];
  if (!fitter || !design?.whole || features.count("test") >= MOST_JUDGED_ROWS) return undefined;
  const rows = sum(SPLITS.map((split) => features.count(split)));
  const widths = mapPair(features.whole.train, ({ cols }) => cols);
  const size = {
    rows,
    features: widths,
    k: Math.min(settings.k, ...widths),
    permutations: settings.permutations,
    adjusted: design.terms.cols > 0,
  };
  const work = FOLDS * fitter.work(size) + rows * sum(widths.map((cols) => (cols > rows ? rows * cols : 0)));
  const refits = refitTest !== undefined && work + refitTest.work(size) <= MOST_WORK.refit;
  // A study's own folds have scored every row already, each with choices of its own.
  if (!refits && (folds || work > MOST_WORK.folds)) return undefined;
  return { refits, plotted: rows <= MOST_PLOTTED && work <= MOST_WORK.plots };
}
