/** What the folds of a study hand on to its last run, which is fitted to every row. */
import type { DataShape } from "../data/dataset";
import type { Scores } from "../models/scores";
import type { Choices } from "./choices";
import type { ByMethod } from "./run-state";

export interface CrossValidation {
  folds: number;
  /** The study's own, which repeat it. */
  choices: Choices;
  /** In the first fold. */
  rows: DataShape["rows"];
  /** Means over the folds. */
  scores: ByMethod<Scores>;
  /** Medians over the folds, as in models/predictor.ts. */
  separations: ByMethod<number[]>;
  /** On the held-out rows of all the folds. analysis/verdict/run-verdict.ts reads it. */
  verdict?: object;
}

/** The rows that gave a run's held-out scores. */
export function scoredRows(run: { shape: DataShape; crossValidation?: CrossValidation }): DataShape["rows"] {
  return run.crossValidation?.rows ?? run.shape.rows;
}

/** The choices that give this run again. */
export function choicesToRepeat(run: { choices: Choices; crossValidation?: CrossValidation }): Choices {
  return run.crossValidation?.choices ?? run.choices;
}

/** A split that the run lacks takes the folds' scores. */
export function withScoresOfFolds(own: Scores, folds: Scores | undefined): Scores {
  if (!folds) return own;
  const fitted = (values: number[] | null) => values && own.train.map((_, j) => values[j] ?? 0);
  return {
    train: own.train,
    dev: own.dev ?? fitted(folds.dev),
    test: own.test ?? fitted(folds.test),
    ...(own.pairs && { pairs: own.pairs.map((each, pair) => withScoresOfFolds(each, folds.pairs?.[pair])) }),
    ...(folds.predicted !== undefined && { predicted: folds.predicted }),
  };
}
