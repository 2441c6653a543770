/** The verdict on one run, or on the held-out rows of all its folds. */
import { Gate } from "../../common/gate";
import { METHOD_NAMES, type MethodName } from "../../methods/registry";
import { fittedMethod, heldOutSplit, isFinished, remember, type FittedRun } from "../fitted-run";
import { MOST_JUDGED_ROWS, scoreRows } from "../held-out";
import { OutOfFold } from "../out-of-fold";
import { judge, type Case, type JudgeOptions, type Verdict } from "./verdict";
import { wholePlanOf } from "./whole-plan";
import { scoredWhole } from "./whole-sample";

function caseOf(run: FittedRun): Case {
  const { settings, features } = run;
  const wholes: Case["wholes"] = {};
  for (const method of METHOD_NAMES) {
    const [plan, fitted] = [wholePlanOf(run, method), fittedMethod(run, method)];
    if (plan && fitted) wholes[method] = { ...plan, score: (pass) => scoredWhole(fitted, pass) };
  }
  return {
    method: settings.method,
    keys: features.keys,
    names: features.names,
    seed: settings.seed,
    permutations: settings.permutations,
    design: features.data.details?.design,
    fitted: { rows: features.count("train"), features: features.data.train.map(({ cols }) => cols) },
    wholes,
  };
}

/** Whether any method has rows to be judged on. */
export function canJudge(run: FittedRun): boolean {
  if (run.crossValidation) return Boolean(run.crossValidation.verdict ?? run.folds);
  const methods = Object.keys(run.fit.encoders) as MethodName[];
  return methods.some((method) => heldOutSplit(run) !== "train" || wholePlanOf(run, method));
}

const judgingOf = (run: FittedRun) =>
  remember(
    run,
    run.features,
    "judging",
    (): { gate?: Gate; pending?: Promise<Verdict>; done?: boolean } => ({}),
  );

/** Undefined until the run has finished, where it cannot be judged, and while it is cancelled. */
export async function verdictOf(run: FittedRun): Promise<Verdict | undefined> {
  if (!isFinished(run) || !canJudge(run)) return undefined;
  const state = judgingOf(run);
  const gate = (state.gate ??= run.gate.inner());
  if (gate.signal.aborted && !run.gate.signal.aborted) return undefined;
  try {
    const verdict = await (state.pending ??= judgeRun(run, gate));
    state.done = true;
    return verdict;
  } catch (error) {
    if (state.gate === gate) state.pending = undefined;
    if (!gate.signal.aborted || run.gate.signal.aborted) throw error;
  }
}

async function judgeRun(run: FittedRun, gate: Gate): Promise<Verdict> {
  if (run.crossValidation)
    return (run.crossValidation.verdict as Verdict | undefined) ?? judgeFolds(run.folds!, { gate });
  const [{ features, fit, onProgress }, on] = [run, heldOutSplit(run)];
  onProgress?.(0);
  const rows = features.sample(on, MOST_JUDGED_ROWS);
  const heldOut = on === "train" ? undefined : { ...(await scoreRows(fit, features, on, rows, gate)), on };
  return judge({ ...caseOf(run), heldOut }, { gate, onProgress });
}

/** A verdict that is cancelled stays so until it is wanted again, since every panel would otherwise start it afresh. */
export function wantVerdict(run: FittedRun, wanted: boolean): void {
  const state = judgingOf(run);
  if (state.done) return;
  if (!wanted) (state.gate ??= run.gate.inner()).abort();
  else if (state.gate?.signal.aborted) state.gate = state.pending = undefined;
}

export function judgeFolds(folds: OutOfFold, options: JudgeOptions): Promise<Verdict> {
  const first = { ...folds.first!, ...options, folds, cache: new WeakMap() };
  return judge({ ...caseOf(first), heldOut: { ...folds.pooled(), on: folds.on } }, options);
}
