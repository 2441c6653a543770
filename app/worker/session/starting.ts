/** Starts runs and studies. Each function gathers what it needs, and changes nothing if `signal` is aborted first. */
import { badInput } from "../../common/errors";
import type { MethodName } from "../../methods/registry";
import type { Choices } from "../../run/choices";
import { mostRowsFor, scheduleOf } from "../../run/preflight";
import type { RunSpec } from "../../run/run-spec";
import { planComparison, planFolds, planSweep, planTuning, withFinalFit } from "../../study/plans";
import { hasFolds, type StudyPlan, type Variation } from "../../study/study";
import { newKey } from "../storage/archive";
import { rowChoices } from "./data-source";
import { RUNS_ELSEWHERE } from "./study-driver";
import type { Workspace } from "./workspace";

export interface TrainOptions {
  singleStep?: boolean;
  /** One more model for each fold to fit. */
  beside?: Variation;
}

export type StudyRequest =
  | { kind: "tuning"; trials: number; method: MethodName }
  | { kind: "sweep"; name: string; values: string }
  | { kind: "comparison"; variations: Variation[] };

/** One run, or each of its folds. */
export async function startRun(
  space: Workspace,
  choices: Choices,
  options: TrainOptions,
  signal: AbortSignal,
) {
  const { singleStep = false, beside } = options;
  const spec = await space.source.spec(choices);
  const plan = planFolds(spec, beside);
  if (hasFolds(plan)) return begin(space, spec, plan, signal, singleStep);
  const number = await space.store.nextNumber("run");
  signal.throwIfAborted();
  space.show(space.store.add({ ...spec, number })).job.play(singleStep);
}

/** Trains the open, finished run further, as a new run. The finished one keeps its scores. */
export async function extendRun(space: Workspace, iterations: number, signal: AbortSignal) {
  const run = space.open;
  const number = await space.store.nextNumber("run");
  signal.throwIfAborted();
  if (!run || run !== space.open) return undefined;
  const { settings, choices, shape, userData, state, number: continues } = run.record;
  const [{ length }, total] = [scheduleOf(settings)!, state!.iteration + iterations];
  const spec = {
    settings: { ...settings, [length]: total },
    choices: { ...choices, [length]: String(total) },
  };
  run.continueAs(space.store.add({ ...spec, shape, userData, number, continues }), iterations);
  return run.record;
}

export async function startStudy(
  space: Workspace,
  choices: Choices,
  asked: StudyRequest,
  signal: AbortSignal,
) {
  const spec = await space.source.spec(choices);
  if (asked.kind === "tuning")
    return begin(space, spec, planTuning(spec, { ...asked, runsBest: false }), signal);
  if (asked.kind === "comparison") return begin(space, spec, planComparison(spec, asked.variations), signal);
  const mostRows = mostRowsFor(choices, await space.source.summary(choices));
  return begin(space, spec, planSweep(spec, asked.name, asked.values, mostRows), signal);
}

export async function resumeStudy(space: Workspace, key: string, singleStep: boolean, signal: AbortSignal) {
  const { store, source } = space;
  await store.sync();
  const { userData, rows, study, running } = store.studies.get(key) ?? {};
  if (!rows || !study || study.complete || running) return;
  if (store.elsewhere.includes(key)) throw badInput(RUNS_ELSEWHERE);
  const found = userData && (await source.find({ userData, rows, choices: study.plan.choices }, signal));
  if (userData && !found)
    throw badInput(`This study needs its rows. Drop ${userData.name} on the page again.`);
  signal.throwIfAborted();
  if (!store.studies.has(key)) return;
  space.driver?.stop();
  if (space.open?.record.study?.key !== key || (found && found.data !== source.loaded)) space.stop();
  if (found) source.adopt(found);
  space.drive(key, singleStep);
}

async function begin(
  space: Workspace,
  spec: RunSpec,
  plan: StudyPlan,
  signal: AbortSignal,
  singleStep = false,
) {
  const number = await space.store.nextNumber("study");
  signal.throwIfAborted();
  space.stop();
  const [key, study] = [
    newKey(),
    { plan: spec.userData ? withFinalFit(plan) : plan, outcomes: [], complete: false },
  ];
  space.store.changeStudy({ key, number, rows: rowChoices(spec.settings), userData: spec.userData, study });
  space.drive(key, singleStep);
}
