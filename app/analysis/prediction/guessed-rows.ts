import { predictFrom } from "../../models/predictor";
import { componentsOf } from "../../run/components";
import { GALLERY_ROWS } from "../clouds";
import type { FittedMethod } from "../fitted-run";
import { samplesOf } from "../held-out";

/** A guided run's guess at the outcome of each row that it had not seen: out of fold, if it has folds. */
export async function guessedRows({ method, fit, features, folds, split, finished, gate }: FittedMethod) {
  const [predictor, rows] = [fit.predictors?.[method], features.sample(split, GALLERY_ROWS)];
  if (!finished || !features.outcome) return undefined;
  const { samples, guesses } = folds?.pooled() ?? {};
  if (samples && guesses?.methods[method])
    return { samples, truth: guesses.truth, guesses: guesses.methods[method].all };
  return (
    predictor && {
      samples: samplesOf(features, split, rows),
      truth: rows.map((row) => features.outcome!.values[split]![row]),
      guesses: predictFrom(
        predictor,
        await componentsOf(fit.encoders[method]!, features, split, rows, gate),
        features.measured,
        "outcome",
      ),
    }
  );
}
