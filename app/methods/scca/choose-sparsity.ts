/** Chooses the sparsity by cross-validation within the training rows, on the first component, or else on the prediction of an outcome. */
import { toTwoDigits } from "../../common/format";
import { grouped } from "../../common/grouped";
import { eachPair, type ViewIndex, type Views } from "../../common/views";
import { dot, matrixOf, pickRows, sum, unitColumn } from "../../math/matrix";
import { mean, spread } from "../../math/statistics";
import { withOutcomeValue } from "../../models/guidance";
import { predictionScoreOfRows } from "../../models/prediction-score";
import type { FitContext, RefitSample } from "../fitting";
import { componentsFor } from "../method";
import { weighted } from "./deflated";
import { ROUGH_FIT, sparsePairs, type Bound, type SparsePair } from "./pmd";
import type { SparseSettings, SparsityTrial } from "./settings";

const FOLDS = 5;
/** The L1 bounds that are tried. A bound of c keeps about 1.5 c² features, and one below 1 keeps a single feature. */
const BOUNDS = [0.9, 1.5, 2, 2.5, 3, 3.6, 4.4, 5.5, 7, 10, 15, 25, Infinity];
const MOST_ROWS = 2000;

/** An outcome keeps all of its columns. */
export function boundsOf(
  sparsity: Views<number>,
  keep: Views<number>,
  { views, outcome }: RefitSample,
): Views<Bound> {
  const bounds = sparsity.map((share, view) =>
    keep[view] > 0 ? { keep: keep[view] } : share * Math.sqrt(views[view].cols),
  );
  return withOutcomeValue(bounds, outcome, Infinity);
}

/** A view whose size is set by `keep`, and an outcome, have no sparsity to choose. */
export function sparsityAsked(
  { sparsity, keep }: SparseSettings,
  outcome?: ViewIndex,
): Views<number | "auto"> {
  return sparsity.map((given, view) => (keep[view] > 0 || view === outcome ? 1 : given));
}

/** Rows with one number in `groups` are held out together. The choice is the sparsest within a standard error of the best. */
export async function chooseSparsity(
  sample: RefitSample,
  groups: number[],
  { settings, shape, gate, tell }: FitContext<SparseSettings>,
): Promise<{ sparsity: Views<number>; trials: SparsityTrial[] }> {
  const used = [...groups.keys()].filter((row) => row % Math.ceil(groups.length / MOST_ROWS) === 0);
  const units = grouped(used, (row) => groups[row]);
  const folds = Array.from({ length: FOLDS }, (_, fold) =>
    [false, true].map((held) => units.filter((_, place) => (place % FOLDS === fold) === held).flat()),
  ).filter((parts) => parts.every(({ length }) => length >= 3));
  const trials = new Map<string, SparsityTrial>();
  const asked = sparsityAsked(settings, sample.outcome);
  const k = shape.outcome ? Math.min(componentsFor(settings, shape), shape.outcome.directions) : 1;

  const at = (level: number) =>
    asked.map((given, view) =>
      given === "auto" ? toTwoDigits(Math.min(1, BOUNDS[level] / Math.sqrt(sample.views[view].cols))) : given,
    );

  async function attempt(sparsity: Views<number>): Promise<void> {
    if (trials.has(String(sparsity))) return;
    tell(`Trying sparsity ${sparsity.join("/")} on folds of the training rows`);
    const options = { bounds: boundsOf(sparsity, settings.keep, sample), k, effort: ROUGH_FIT };
    const scores: number[] = [];
    for (const [fitted, held] of folds)
      scores.push(heldOutScore(sample, await sparsePairs(sample, fitted, options, gate), fitted, held));
    const error = spread(scores) / Math.sqrt(scores.length);
    trials.set(String(sparsity), { sparsity, score: mean(scores), error });
  }

  const best = () => [...trials.values()].reduce((a, b) => (b.score > a.score ? b : a));

  // Too few rows to hold any out leave nothing to choose by, so a middling bound is taken.
  if (folds.length < 2) return { sparsity: at(BOUNDS.length >> 1), trials: [] };
  for (const level of BOUNDS.keys()) await attempt(at(level));
  // The views need not want the same number of features.
  for (const view of asked.keys()) {
    const other = best().sparsity;
    for (const level of BOUNDS.keys())
      await attempt(at(level).map((sparsity, each) => (each === view ? sparsity : other[each])));
  }
  const { score, error } = best();
  const size = ({ sparsity }: SparsityTrial) =>
    sum(sparsity.map((share, view) => (share * Math.sqrt(sample.views[view].cols)) ** 2));
  const near = [...trials.values()].filter((trial) => trial.score >= score - error);
  return {
    sparsity: near.reduce((a, b) => (size(b) < size(a) ? b : a)).sparsity,
    trials: [...trials.values()],
  };
}

function heldOutScore(
  { views, outcome }: RefitSample,
  pairs: SparsePair[],
  fitted: number[],
  held: number[],
): number {
  if (pairs.length === 0) return 0;
  const scoresOn = (rows: number[], view: ViewIndex) =>
    pairs.map(({ weights }) => weighted(views[view], rows, weights[view]));
  if (outcome === undefined)
    return mean(
      eachPair(views.map((_, view) => unitColumn(scoresOn(held, view)[0]))).map((two) => dot(...two)),
    );
  const [train, test] = [fitted, held].map((rows) =>
    views.map((cells, view) => {
      if (view === outcome) return pickRows(cells, rows);
      const scores = scoresOn(rows, view);
      return matrixOf(rows.length, scores.length, (i, j) => scores[j][i]);
    }),
  );
  return predictionScoreOfRows(train, test);
}
