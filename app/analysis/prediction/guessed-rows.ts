import { predictFrom } from "../../models/predictor";
import { GALLERY_ROWS, heldOutCloud } from "../clouds";
import type { FittedMethod } from "../fitted-run";

/** A guided run's guess at the outcome of each row that it had not seen: out of fold, if it has folds. */
export async function guessedRows(fitted: FittedMethod) {
  const { method, fit, features, folds, split, finished } = fitted;
  if (!finished || !features.outcome) return undefined;
  const { samples, guesses } = folds?.pooled() ?? {};
  if (samples && guesses?.methods[method])
    return { samples, truth: guesses.truth, guesses: guesses.methods[method].all };
  const predictor = fit.predictors?.[method];
  if (!predictor) return undefined;
  const cloud = await heldOutCloud(fitted);
  return {
    samples: cloud.samples,
    truth: features.sample(split, GALLERY_ROWS).map((row) => features.outcome!.values[split]![row]),
    guesses: predictFrom(predictor, cloud.components, features.measured, "outcome"),
  };
}
