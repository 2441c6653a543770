/** How a run and a method work together: in one call, or an iteration at a time. */
import type { Backend } from "../backend/backend";
import type { Diagnostic } from "../common/diagnostics";
import type { Gate } from "../common/gate";
import type { Pair } from "../common/pair";
import type { ViewIndex, Views } from "../common/views";
import type { DataShape } from "../data/dataset";
import type { Features } from "../data/features";
import type { Cells } from "../data/views";
import type { Matrix } from "../math/matrix";
import { Random } from "../math/random";
import type { Layer } from "../models/encoder";
import type { Scores } from "../models/scores";
import type { TestOptions } from "../statistics/rank-test";
import type { Standing } from "../statistics/re-pairing";
import type { CommonSettings } from "./common-settings";
import type { Checkpoint, Progress } from "./progress";

export interface FitContext<Values> {
  settings: Values & CommonSettings;
  /** These two count an outcome as the last view, and the settings do not. */
  features: Features;
  shape: DataShape;
  /** The outcome's place among the views, if there is one. */
  outcome?: ViewIndex;
  backend: Backend;
  gate: Gate;
  /** Tells the user what a long fit is doing. */
  tell(doing: string | undefined): void;
}

export interface Fitted<Details = object> {
  scores: Scores;
  layers: Views<Layer[]>;
  /** Plain data, which `--json` prints among its fields. */
  details?: Details;
  /** What the fit itself has to say against its result. */
  cautions?: Diagnostic[];
}

export type Fitter<Values, Details> =
  | { fit(context: FitContext<Values>): Promise<Fitted<Details>> }
  | { train(context: FitContext<Values>, log: TrainingLog<Details>): Training<Details> };

export interface Advance {
  /** In multiply-adds. */
  work: number;
  over: boolean;
}

export interface Training<Details = object> {
  /**
   * Does the next iteration. `score` is asked at its end whether to score dev rows even if that is not due.
   * After `over`, it can be advanced again if the progress has been given more iterations.
   */
  advance(score: () => boolean): Promise<Advance>;
  /** The result, scored on every split. */
  final(): Promise<Fitted<Details>>;
  workload(): { done: number; left: number };
  dispose(): void;
}

/** Where a training keeps what must outlive it. It goes on from the checkpoint, if that has weights. */
export interface TrainingLog<Details = object> {
  /** Those that it showed before a break. */
  readonly details?: Details;
  readonly progress: Readonly<Progress>;
  readonly checkpoint: Checkpoint;
  update(changes: Partial<Progress>): void;
  /** Shows the fit so far. Test rows are not scored. */
  show(fitted: Fitted<Details>): void;
}

/** A whole sample is scored out of so many folds. */
export const FOLDS = 10;

export interface SampleSize {
  rows: number;
  features: Views<number>;
  k: number;
  permutations: number;
  /** Whether there are covariates, which double a test. */
  adjusted: boolean;
}

/** Every row, whatever its split. The views are centred. */
export interface WholeSample {
  rows: Standing[];
  views: Views<Matrix>;
  /** The same before the covariates were taken out, if there are any that are numbers. */
  unadjusted?: Views<Matrix>;
  /** A column for each covariate term. */
  terms: Matrix;
  /** Each row's components, out of fold. */
  components: Views<Matrix>;
}

/** What a method finds by fitting itself again and again to a whole sample. */
export interface Refit {
  p: number[];
  /** That of the two views' own strongest component, which a fit to more views may not hold. */
  strongest: number;
  movable: number;
  /** The test in words: the part before the design is named, and the part after it. */
  how: string;
  after: string;
  /** If each component was tested by a refit: the true correlation that would be found 4 times in 5. */
  missable?: number;
}

/** `views` are the two that it tests, and `pairs` is how many such tests share the 5%. */
export type RefitTest = (
  sample: WholeSample,
  tested: { views: Pair<ViewIndex>; pairs: number },
  random: Random,
  options: TestOptions,
) => Promise<Refit>;

/** Fits up to k components to some of the rows. The layers take the sample's `views` if the method has `wholeFeatures`, and else its `compact` rows. */
export type FoldFitter<Values, Details> = (
  ...args: Parameters<PartRefitter<Values, Details>>
) => Promise<Views<Layer[]>>;

/** A vector's entries that are not 0. */
export interface Sparse {
  places: number[];
  values: Float64Array;
}

/** Rows from which parts are drawn. `compact` has the same inner products between rows, in no more columns than rows. */
export interface RefitSample {
  views: Views<Cells>;
  compact: Views<Cells>;
  /** The place among them of an outcome, which is last. */
  outcome?: ViewIndex;
}

/** Fits up to k components to some of the rows, and gives their scores. A method that selects features gives the weights that it `kept`, of length 1. */
export type PartRefitter<Values, Details> = (
  sample: RefitSample,
  rows: number[],
  run: { k: number; settings: Values; details: Details },
  gate: Gate,
) => Promise<{ scores: Views<Matrix>; kept?: Views<Sparse[]> }>;
