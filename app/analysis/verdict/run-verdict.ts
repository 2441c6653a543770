/** The verdict on one run, or on the held-out rows of all its folds. */
import { METHOD_NAMES, type MethodName } from "../../methods/registry";
import type { TestOptions } from "../../statistics/rank-test";
import { fittedMethod, type FittedRun, heldOutSplit, isFinished, remember } from "../fitted-run";
import { MOST_JUDGED_ROWS, OutOfFold, scoreRows } from "../held-out";
import { type Case, judge, type JudgeOptions, type Verdict } from "./verdict";
import { isRefitted, refitOf } from "./whole-sample";

function caseOf(run: FittedRun): Case {
  const { settings, features } = run;
  const refits = METHOD_NAMES.flatMap((method) => {
    const fitted = isRefitted(method, features) && fittedMethod(run, method);
    return fitted ? [[method, (pass: TestOptions["pass"]) => refitOf(fitted, pass)]] : [];
  });
  return {
    method: settings.method,
    seed: settings.seed,
    design: features.data.details?.design,
    refits: Object.fromEntries(refits),
  };
}

/** Whether any method has rows to be judged on. */
export function canJudge(run: FittedRun): boolean {
  const methods = Object.keys(run.fit.encoders) as MethodName[];
  return methods.some((method) => heldOutSplit(run) !== "train" || isRefitted(method, run.features));
}

/** Undefined until the run has finished, and where it cannot be judged. */
export async function verdictOf(run: FittedRun): Promise<Verdict | undefined> {
  const [{ features, fit, gate }, on] = [run, heldOutSplit(run)];
  if (!isFinished(run) || !canJudge(run)) return undefined;
  return remember(run, features, "verdict", async () => {
    run.onProgress?.(0);
    const rows = features.sample(on, MOST_JUDGED_ROWS);
    const heldOut =
      on === "train" ? undefined : { ...(await scoreRows(fit.encoders, features, on, rows, gate)), on };
    return judge({ ...caseOf(run), heldOut }, run);
  });
}

export function judgeFolds(folds: OutOfFold, options: JudgeOptions): Promise<Verdict> {
  const first = { ...folds.first!, ...options, cache: new WeakMap() };
  return judge({ ...caseOf(first), heldOut: { ...folds.pooled(), on: folds.on } }, options);
}
