/** A study of folds ends with a run on every row. It has none to choose by, so it takes the medians of the folds' choices. */
import type { Verdict } from "../analysis/verdict/verdict";
import { forViews, joinViews } from "../common/views";
import { FILE_SETTINGS } from "../data/slots";
import { SPLITS } from "../data/views";
import { mean } from "../math/statistics";
import { METHOD_NAMES, METHODS, type MethodName } from "../methods/registry";
import type { Scores } from "../models/scores";
import { formatSettings, withoutChoices, type Choices } from "../run/choices";
import type { CrossValidation } from "../run/cross-validation";
import type { SettingName } from "../run/settings-table";
import type { SavedRun } from "../saving/saved-run";
import { splitViews } from "../settings/value-types";

/** Of an even count it is the lower of the middle two, so that it is a value that some fold had. */
function median<T extends string | number>(values: T[]): T {
  const compare = (a: T, b: T) => Number(a) - Number(b) || String(a).localeCompare(String(b));
  return values.toSorted(compare)[(values.length - 1) >> 1];
}

/** The methods that every fold has scores for. */
function methodsIn(folds: SavedRun[]): MethodName[] {
  return METHOD_NAMES.filter((method) => folds.every(({ fit }) => fit.state.scores[method]));
}

export function finalChoices(folds: SavedRun[]): Choices {
  const medians = methodsIn(folds).flatMap((method) => {
    const { settings: own, settled } = METHODS[method];
    const chosen = folds.map(
      ({ settings, fit: { state } }) =>
        ({
          ...formatSettings(settings),
          ...settled?.(settings, state.details[method] ?? {}, state),
        }) as Choices,
    );
    return (Object.keys(own) as SettingName[]).map((name) => {
      const ofViews = chosen.map((texts) =>
        forViews(splitViews(texts[name]!), folds[0].preprocessors.length),
      );
      return [name, joinViews(ofViews[0].map((_, view) => median(ofViews.map((texts) => texts[view]))))];
    });
  });
  // A built-in set has no way to train on its held-out rows.
  return {
    ...Object.fromEntries(medians),
    folds: "1",
    fold: "0",
    ...(folds[0].userData && { split: "100/0/0" }),
  };
}

export function crossValidationOf(choices: Choices, folds: SavedRun[], verdict?: Verdict): CrossValidation {
  const scores: CrossValidation["scores"] = {};
  const separations: CrossValidation["separations"] = {};
  for (const method of methodsIn(folds)) {
    scores[method] = meanScores(folds.map(({ fit }) => fit.state.scores[method]!));
    const all = folds
      .map(({ fit }) => fit.predictors?.[method]?.outcome?.separations)
      .filter((each) => each !== undefined);
    if (all.length > 0)
      separations[method] = all[0].map((_, subset) => median(all.map((each) => each[subset])));
  }
  return {
    folds: folds.length,
    choices: withoutChoices(choices, FILE_SETTINGS),
    rows: folds[0].shape.rows,
    scores,
    separations,
    verdict,
  };
}

/** A component that a fold lacks counts as 0 there. */
function meanScores(all: Scores[]): Scores {
  const length = Math.max(...all.map(({ train }) => train.length));
  const [train, dev, test] = SPLITS.map(
    (split) =>
      all[0][split] && Array.from({ length }, (_, j) => mean(all.map((each) => each[split]?.[j] ?? 0))),
  );
  const { pairs, predicted } = all[0];
  return {
    train: train!,
    dev,
    test,
    ...(pairs && { pairs: pairs.map((_, pair) => meanScores(all.map((each) => each.pairs![pair]))) }),
    ...(predicted !== undefined && { predicted: mean(all.map((each) => each.predicted ?? 0)) }),
  };
}
