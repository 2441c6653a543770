/** What every analysis takes: a run's fit and its rows. Whoever holds the run also holds its cache. */
import { entryOf } from "../common/entry";
import type { Gate } from "../common/gate";
import type { Views } from "../common/views";
import type { Features } from "../data/features";
import type { SplitName } from "../data/views";
import type { MethodDetails, MethodName } from "../methods/registry";
import type { Layer } from "../models/encoder";
import type { CrossValidation } from "../run/cross-validation";
import type { Fit } from "../run/run-state";
import type { Settings } from "../run/settings-table";
import { OutOfFold } from "./out-of-fold";

export interface FittedRun {
  gate: Gate;
  /** Is told how much of the verdict has been worked out. */
  onProgress?(share: number): void;
  features: Features;
  settings: Settings;
  fit: Fit;
  /** The held-out rows of all the folds, once a study that this run belongs to has them. */
  folds?: OutOfFold;
  crossValidation?: CrossValidation;
  cache: WeakMap<object, Map<string, unknown>>;
}

export interface FittedMethod extends FittedRun {
  method: MethodName;
  layers: Views<Layer[]>;
  details: MethodDetails;
  finished: boolean;
  /** The held-out rows, or "train" if there are none. */
  split: SplitName;
}

/** While a run trains, its answers come from this many rows. */
export const LIVE_ROWS = 1000;

export const isFinished = ({ fit }: FittedRun) => fit.state.phase === "finished";

/** Test rows stay out of sight until the run has finished. */
export function heldOutSplit(run: FittedRun): SplitName {
  const { dev, test } = run.features.data;
  return test && isFinished(run) ? "test" : dev ? "dev" : "train";
}

/**
 * The run to ask about held-out rows. One that was fitted to every row after its folds leaves that to the first fold.
 * A guided fit separates its training rows whatever the data, so with no others there is nothing to ask.
 */
export function onUnseenRows(run: FittedRun): FittedRun | undefined {
  if (heldOutSplit(run) !== "train") return run;
  if (run.crossValidation && run.folds) return { ...run, ...run.folds.first, crossValidation: undefined };
  return run.features.outcome ? undefined : run;
}

/** Undefined while the method has no weights. */
export function fittedMethod(run: FittedRun, method: MethodName): FittedMethod | undefined {
  const [layers, details = {}] = [run.fit.encoders[method], run.fit.state.details[method]];
  return layers && { ...run, method, layers, details, finished: isFinished(run), split: heldOutSplit(run) };
}

/** Keeps an answer for as long as its `subject` lives. One that fails is forgotten, and can be asked for again. */
export function remember<T>({ cache }: FittedRun, subject: object, question: string, answer: () => T): T {
  const known = entryOf(cache, subject, () => new Map<string, unknown>());
  return entryOf(known, question, () => {
    const found = answer();
    if (found instanceof Promise) found.catch(() => known.delete(question));
    return found;
  }) as T;
}

let analyses = 0;

/** The same analysis, with each answer kept until the method's weights change or the run finishes. */
export function cached<Args extends unknown[], T>(
  analyse: (fitted: FittedMethod, ...args: Args) => T,
): typeof analyse {
  const number = analyses++;
  return (fitted, ...args) =>
    remember(fitted, fitted.layers, JSON.stringify([number, fitted.finished, args]), () =>
      analyse(fitted, ...args),
    );
}
