import type { Backend } from "../backend/backend";
import type { Diagnostic } from "../common/diagnostics";
import type { Views } from "../common/views";
import type { Checkpoint, Progress } from "../methods/progress";
import { inSentence, METHOD_NAMES, METHODS, type MethodDetails, type MethodName } from "../methods/registry";
import type { Layer } from "../models/encoder";
import type { Predictor } from "../models/predictor";
import type { Scores } from "../models/scores";
import { scheduleOf } from "./preflight";
import type { Settings } from "./settings-table";

export type ByMethod<T> = Partial<Record<MethodName, T>>;

/** All that a run has found so far, as plain data. */
export interface RunState extends Progress {
  /** In the phase "fitting": the method that is being waited for. */
  fitting?: MethodName;
  /** A training's are those of the last iteration that was scored. Its test rows are scored only when it finishes. */
  scores: ByMethod<Scores>;
  details: ByMethod<MethodDetails>;
  /** What it last ran on. */
  backend?: Backend["name"];
  /** Whether a break in the training has made it differ from a run of the same settings. */
  interrupted: boolean;
  diagnostics: Diagnostic[];
  /** From 0 to 1. */
  progress: number;
  seconds: number;
  secondsLeft?: number;
}

/** All that it takes to use a run, or to go on with it. */
export interface Fit {
  state: RunState;
  /** For each view. They are those that `report.scores` scores. */
  encoders: ByMethod<Views<Layer[]>>;
  /** Made when a run on a user's data finishes. Runs of earlier releases have none. */
  predictors?: ByMethod<Predictor>;
  checkpoint: Checkpoint;
}

/** A copy that stays as it is while the run goes on. Weights are never changed in place, so they are shared. */
export function copyOfFit({ state, encoders, predictors, checkpoint }: Fit): Fit {
  return {
    state: structuredClone(state),
    encoders: { ...encoders },
    predictors,
    checkpoint: { ...checkpoint },
  };
}

export function restingStatus(state: RunState | undefined): "finished" | "paused" {
  return state?.phase === "finished" ? "finished" : "paused";
}

export function hasScores(state: RunState | undefined): boolean {
  return Object.keys(state?.scores ?? {}).length > 0;
}

/** The method that has the classical tests, if any has. */
export function classicalMethod({ details }: RunState): MethodName | undefined {
  return METHOD_NAMES.find((method) => details[method]?.wilks);
}

export function describePhase(state: RunState): string {
  const { doing, phase, fitting, pretraining, iteration, iterations, unit, curve } = state;
  if (doing) return doing;
  const layer = pretraining.at(-1);
  switch (phase) {
    case "fitting":
      return fitting ? `Fitting ${inSentence(fitting)}` : "Starting";
    case "pretraining":
      return layer
        ? `Pretraining view ${layer.view + 1}, layer ${layer.layer + 1}: iteration ${Math.max(0, layer.losses.length - 1)}`
        : "Pretraining";
    case "training":
      return curve.length > 0
        ? `${unit === "epoch" ? "Epoch" : "Iteration"} ${iteration} of ${iterations}`
        : "Evaluating the starting weights";
    case "finished":
      return "Finished";
  }
}

/** The iterations at which a split was scored, each with its total. */
export function curveOf(state: RunState | undefined, split: "train" | "dev"): [number, number][] {
  return (
    state?.curve.flatMap((point) => (point[split] === undefined ? [] : [[point.iteration, point[split]]])) ??
    []
  );
}

/** What these methods chose for themselves, in a sentence each. */
export function choicesMade({ details }: RunState, methods: MethodName[]): string[] {
  return methods.flatMap((method) => METHODS[method].choice?.(details[method] ?? {}) ?? []);
}

/** Gives a finished training more iterations. A `Run` that holds this state goes on with its optimiser's memory. */
export function extendFit(fit: Fit, settings: Settings, iterations: number): void {
  const { state, checkpoint } = fit;
  fit.predictors = undefined;
  checkpoint.continuedAt = state.iteration;
  state.phase = "training";
  state.iterations = state.iteration + iterations;
  state.progress = state.iteration / state.iterations;
  state.scores = { ...state.scores, [settings.method]: { ...state.scores[settings.method], test: null } };
  state.interrupted ||= !scheduleOf(settings)?.continuesExactly;
}
