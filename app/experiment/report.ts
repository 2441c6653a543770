import type { ViewIndex } from "../common/pair";
import type { Scores } from "../models/linear";
import type { WilksTest } from "../models/wilks";
import type { KernelChoice } from "./kernel-method";

export type Phase = "linear" | "kernel" | "pretraining" | "training" | "finished";

/** Total correlation after an iteration. Dev rows are not scored after every one. */
export interface CurvePoint {
  iteration: number;
  train: number;
  dev?: number;
}

export interface PretrainingCurve {
  view: ViewIndex;
  layer: number;
  /** Eq. 14 for one row, at the start and after each iteration. */
  losses: number[];
}

/** All that a run has found so far, as plain data. */
export interface Report {
  phase: Phase;
  iteration: number;
  iterations: number;
  /** What the iterations are. */
  unit: "iteration" | "epoch";
  /** Whether training stopped early, because no step lowered the loss by more than its rounding error. */
  converged: boolean;
  pretraining: PretrainingCurve[];
  curve: CurvePoint[];
  linear?: Scores;
  /** For linear CCA with no ridge. */
  wilks?: WilksTest[];
  kernel?: Scores;
  kernelChoice?: KernelChoice;
  /** At the last iteration that was scored. Test rows are scored only when the run finishes. */
  deep?: Scores;
  /** With patience, the iteration whose weights scored best on dev rows. A finished run's scores are theirs. */
  bestIteration?: number;
  /** The iteration that a run would resume from after a failure. */
  keptIteration?: number;
  warnings: string[];
  /** From 0 to 1. */
  progress: number;
  seconds: number;
  /** The part of `seconds` that went on scores for the curves, and on keeping weights. */
  scoringSeconds: number;
  secondsLeft?: number;
}

export function describePhase({ phase, pretraining, iteration, iterations, unit, curve }: Report): string {
  const layer = pretraining.at(-1);
  switch (phase) {
    case "linear":
      return "Fitting linear CCA";
    case "kernel":
      return "Fitting kernel CCA";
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
export function curveOf(report: Report | undefined, split: "train" | "dev"): [number, number][] {
  return (
    report?.curve.flatMap((point) => (point[split] === undefined ? [] : [[point.iteration, point[split]]])) ??
    []
  );
}
