/** A study is a series of runs: the folds, the trials of a search, or a sweep. All of it is plain data. */
import type { Verdict } from "../analysis/verdict/verdict";
import type { MethodDetails, MethodName } from "../methods/registry";
import { devScore, type Scores } from "../models/scores";
import { withChanges, type Choices } from "../run/choices";
import type { ByMethod } from "../run/run-state";
import type { Uses } from "./uses";

export interface Variation {
  label: string;
  changes: Choices;
}

export type StudyPlan = {
  choices: Choices;
  method: MethodName;
  /** What each fold changes. A study without folds has one, which changes nothing. */
  folds: Choices[];
  /** Whether its folds are followed by a run on every row. */
  endsWithFit?: boolean;
} & (
  | { kind: "folds"; beside?: Variation }
  | { kind: "tuning"; trials: number; runsBest: boolean }
  | { kind: "sweep" | "comparison"; variations: Variation[] }
);

/** One run of a study. A trial is given no test rows. A run `beside` is one more model on a fold's rows, and the `final` one is on every row. */
export interface Step {
  role: "run" | "beside" | "trial" | "final";
  /** Counted from 0. */
  fold: number;
  changes: Choices;
  label?: string;
}

export interface Outcome extends Step {
  method: MethodName;
  scores: ByMethod<Scores>;
  details: ByMethod<MethodDetails>;
  /** In a sweep. */
  uses?: Uses;
  failure?: string;
  /** Where the host keeps the run. */
  key?: string;
}

export interface Study {
  plan: StudyPlan;
  /** In the order in which they ran. */
  outcomes: Outcome[];
  complete: boolean;
  /** On the held-out rows of all the folds. */
  verdict?: Verdict;
}

/** The runs in a whole study. A search may end sooner, if it runs out of new settings. */
export function plannedRuns(plan: StudyPlan): number {
  if ("variations" in plan) return plan.variations.length;
  const each = plan.kind === "tuning" ? plan.trials + Number(plan.runsBest) : plan.beside ? 2 : 1;
  return each * plan.folds.length + Number(Boolean(plan.endsWithFit));
}

/** Whether its runs are folds, whose held-out rows can be pooled. */
export function hasFolds(plan: StudyPlan): boolean {
  return plan.folds.length > 1;
}

export function choicesOfStep({ choices, folds, method }: StudyPlan, { fold, changes }: Step): Choices {
  return withChanges({ ...choices, ...folds[fold] }, changes, method);
}

export interface Trial {
  /** Only the settings that the search varies. */
  settings: Choices;
  /** The total on dev rows, or a guided run's score in predicting. It is null if the trial failed. */
  dev: number | null;
  failure?: string;
}

export function trialOf({ changes, scores, method, failure }: Outcome): Trial {
  return failure
    ? { settings: changes, dev: null, failure }
    : { settings: changes, dev: (scores[method] && devScore(scores[method])) ?? 0 };
}

export function trialsOf({ outcomes }: Study, fold: number): Trial[] {
  return outcomes.filter((each) => each.role === "trial" && each.fold === fold).map(trialOf);
}

export function bestTrial(trials: Trial[]): Trial | undefined {
  return trials.reduce<Trial | undefined>(
    (best, trial) => ((trial.dev ?? -Infinity) > (best?.dev ?? -Infinity) ? trial : best),
    undefined,
  );
}

/** Which run of the study this is, in words. */
export function describeStep({ plan, outcomes }: Study, step: Step, index: number): string {
  if ("variations" in plan) return `Run ${index + 1} of ${plan.variations.length}: ${step.label}`;
  if (step.role === "final") return "Fitting every row, with the folds' median choices";
  const fold = `Fold ${step.fold + 1} of ${plan.folds.length}`;
  if (plan.kind !== "tuning" || step.role !== "trial") return hasFolds(plan) ? fold : "The best settings";
  const before = outcomes.slice(0, index).filter((each) => each.role === "trial" && each.fold === step.fold);
  return `${hasFolds(plan) ? `${fold}, trial` : "Trial"} ${before.length + 1} of ${plan.trials}`;
}
