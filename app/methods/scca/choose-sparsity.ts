import { toTwoDigits } from "../../common/format";
import { grouped } from "../../common/grouped";
import { type Views, eachPair } from "../../common/views";
import { dot, sum, unitColumn } from "../../math/matrix";
import { mean, spread } from "../../math/statistics";
import type { FitContext, RefitSample } from "../fitting";
import { weighted } from "./deflated";
import { ROUGH_FIT, sparsePairs } from "./pmd";
import type { SparseSettings, SparsityTrial } from "./settings";

/** Chooses the sparsity by cross-validation within the training rows, on the first component. */

const FOLDS = 5;
/** The L1 bounds that are tried. A bound of c keeps about 1.5 c² features, and one below 1 keeps a single feature. */
const BOUNDS = [0.9, 1.5, 2, 2.5, 3, 3.6, 4.4, 5.5, 7, 10, 15, 25, Infinity];
const MOST_ROWS = 2000;

export function boundsOf(sparsity: Views<number>, { views }: RefitSample): Views<number> {
  return sparsity.map((share, view) => share * Math.sqrt(views[view].cols));
}

/** Rows with one number in `groups` are held out together. The choice is the sparsest within a standard error of the best. */
export async function chooseSparsity(
  sample: RefitSample,
  groups: number[],
  { settings, gate, tell }: FitContext<SparseSettings>,
): Promise<{ sparsity: Views<number>; trials: SparsityTrial[] }> {
  const used = [...groups.keys()].filter((row) => row % Math.ceil(groups.length / MOST_ROWS) === 0);
  const units = grouped(used, (row) => groups[row]);
  const folds = Array.from({ length: FOLDS }, (_, fold) =>
    [false, true].map((held) => units.filter((_, place) => (place % FOLDS === fold) === held).flat()),
  ).filter((parts) => parts.every(({ length }) => length >= 3));
  const trials = new Map<string, SparsityTrial>();

  const at = (level: number) =>
    settings.sparsity.map((given, view) =>
      given === "auto" ? toTwoDigits(Math.min(1, BOUNDS[level] / Math.sqrt(sample.views[view].cols))) : given,
    );

  async function attempt(sparsity: Views<number>): Promise<void> {
    if (trials.has(String(sparsity))) return;
    tell(`Trying sparsity ${sparsity.join("/")} on folds of the training rows`);
    const options = { bounds: boundsOf(sparsity, sample), k: 1, effort: ROUGH_FIT };
    const scores: number[] = [];
    for (const [fitted, held] of folds) {
      const [pair] = await sparsePairs(sample, fitted, options, gate);
      const standard = pair?.weights.map((each, view) =>
        unitColumn(weighted(sample.views[view], held, each)),
      );
      scores.push(pair ? mean(eachPair(standard).map((two) => dot(...two))) : 0);
    }
    const error = spread(scores) / Math.sqrt(scores.length);
    trials.set(String(sparsity), { sparsity, score: mean(scores), error });
  }

  const best = () => [...trials.values()].reduce((a, b) => (b.score > a.score ? b : a));

  // Too few rows to hold any out leave nothing to choose by, so a middling bound is taken.
  if (folds.length < 2) return { sparsity: at(BOUNDS.length >> 1), trials: [] };
  for (const level of BOUNDS.keys()) await attempt(at(level));
  // The views need not want the same number of features.
  for (const view of sample.views.keys()) {
    const other = best().sparsity;
    for (const level of BOUNDS.keys())
      await attempt(at(level).map((sparsity, each) => (each === view ? sparsity : other[each])));
  }
  const { score, error } = best();
  const size = ({ sparsity }: SparsityTrial) => sum(boundsOf(sparsity, sample).map((bound) => bound ** 2));
  const near = [...trials.values()].filter((trial) => trial.score >= score - error);
  return {
    sparsity: near.reduce((a, b) => (size(b) < size(a) ? b : a)).sparsity,
    trials: [...trials.values()],
  };
}
