/** Chooses linear CCA's ridge by how well it scores on training rows that it was not fitted on. */
import { toTwoDigits } from "../../common/format";
import type { Gate } from "../../common/gate";
import type { ViewIndex, Views } from "../../common/views";
import { meanVariance } from "../../data/dataset";
import type { View } from "../../data/views";
import { sum } from "../../math/matrix";
import { gated } from "../../math/steps";
import { covariancesOfRows } from "../../models/covariances";
import { ridgeWithOutcome } from "../../models/linear";
import { componentsInSteps, pairCorrelations } from "../../models/multiset";
import { predictionScore } from "../../models/prediction-score";

/** As multiples of a view's mean variance. */
const CANDIDATES = [0.001, 0.01, 0.1, 0.3, 1, 10, 100];
const FOLDS = 5;
/** Each fit costs the cube of the dimension, so larger problems hold out fewer of the folds. */
const MOST_WORK = 3e7;

/** The views are centred. Rows with one number in `groups` are held out together. If the last view is an `outcome`, the choice goes by its prediction. */
export async function chooseRidge(
  views: Views<View>,
  groups: number[],
  k: number,
  gate: Gate,
  outcome?: ViewIndex,
): Promise<Views<number>> {
  const foldOf = new Map([...new Set(groups)].map((group, index) => [group, index % FOLDS]));
  const widths = views.map(({ cols }) => cols);
  const size = views.length > 2 ? sum(widths) : Math.max(...widths);
  const folds = Math.min(FOLDS, Math.ceil(MOST_WORK / size ** 3));
  const variances = views.slice(0, outcome).map(meanVariance);
  const ridges = CANDIDATES.map((share) => variances.map((variance) => toTwoDigits(share * variance)));
  const totals = ridges.map(() => 0);
  for (let fold = 0; fold < folds; fold++) {
    const [fitted, held] = [false, true].map((out) =>
      [...groups.keys()].filter((row) => (foldOf.get(groups[row]) === fold) === out),
    );
    if (Math.min(fitted.length, held.length) < 3) continue;
    await gate.pass();
    const [onFitted, onHeld] = [fitted, held].map((rows) => covariancesOfRows(views, rows));
    for (const [index, ridge] of ridges.entries()) {
      const { weights } = await gated(
        componentsInSteps(onFitted, ridgeWithOutcome(ridge, outcome), k, outcome !== undefined),
        gate,
      );
      totals[index] +=
        outcome === undefined
          ? sum(pairCorrelations(weights, onHeld).flat())
          : predictionScore(weights, onFitted, onHeld);
    }
  }
  // With too few rows to hold any out, every total is 0, and a ridge as large as the variance is a safe guess.
  return ridges[totals.some(Boolean) ? totals.indexOf(Math.max(...totals)) : CANDIDATES.indexOf(1)];
}
