/** The course of a method that trains by iterations, as plain data. */
import type { ViewIndex } from "../common/views";
import type { Matrix } from "../math/matrix";

export const MOST_ITERATIONS = 100_000;

export interface Schedule<Name> {
  /** The setting that says how long it trains. */
  length: Name;
  unit: Progress["unit"];
  /** A title for the axis of iterations, and a note on how the curve is scored. */
  axis: string;
  note?: string;
  /** Iterations of pretraining for each layer. */
  pretraining: number;
  /** Whether a continued run ends just as one that had all its iterations from the start. */
  continuesExactly: boolean;
}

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

export interface Progress {
  phase: "fitting" | "pretraining" | "training" | "finished";
  /** Words for a search that comes before the fit. */
  doing?: string;
  iteration: number;
  iterations: number;
  /** What the iterations are. */
  unit: "iteration" | "epoch";
  /** Whether training stopped early, because no step lowered the loss by more than its rounding error. */
  converged: boolean;
  pretraining: PretrainingCurve[];
  curve: CurvePoint[];
  /** With patience, the iteration whose weights scored best on dev rows. A finished run's scores are theirs. */
  bestIteration?: number;
  /** The iteration that a run would resume from. */
  keptIteration?: number;
  /** The iteration that the scores so far belong to. */
  scoredIteration?: number;
  /** The time that went on scores for the curves, and on keeping weights. */
  scoringSeconds: number;
}

export interface Snapshot {
  iteration: number;
  weights: Matrix[];
  /** The final projections of every view but the last, one under another, which later ones follow in sign. */
  directions?: Matrix;
}

/** What it takes to go on with a training. It is on the host, so it outlives a failed device. */
export interface Checkpoint {
  /** The latest weights. */
  kept?: Snapshot;
  /** With patience, those that scored best on dev rows. */
  best?: Snapshot & { total: number };
  /** The iteration at which the run was last continued. Adam's rate rises and falls again from there. */
  continuedAt: number;
}
