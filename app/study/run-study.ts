/** Carries out a study, for any host: the page, the command or the library. */
import type { OutOfFold } from "../analysis/held-out";
import type { JudgeOptions } from "../analysis/verdict/verdict";
import { describeFailure, type FailureKind } from "../common/errors";
import type { Features } from "../data/features";
import { type Choices, resolveSettings } from "../run/choices";
import type { DataSummary } from "../run/data-summary";
import type { SavedRun } from "../saving/saved-run";
import { choicesOfStep, type Outcome, type Step, type Study } from "./study";
import { tune } from "./tuning";

export interface Finished {
  run: SavedRun;
  features(): Promise<Features>;
  /** Where the host keeps it. */
  key?: string;
}

/** What a host does for a study. */
export interface Runner {
  /** What is known of a user's data under these choices. Undefined for a built-in set. */
  summary(choices: Choices): Promise<DataSummary | undefined>;
  /** `index` is the step's place in the study. */
  run(choices: Choices, step: Step, index: number): Promise<Finished>;
  /** The run of an earlier outcome, if the host still has it. */
  recall?(outcome: Outcome): Promise<Finished | undefined>;
}

/** Aborting the gate ends the study. */
export interface StudyOptions extends JudgeOptions {
  /** If given, it gathers the folds' held-out rows, and the study ends with a verdict on them. */
  pool?: OutOfFold;
  onChange?(study: Study): void;
}

/** These say nothing about a step's settings. Where the host can resume a study, they stop it and leave the step to do. */
const OF_THE_COMPUTER: FailureKind[] = ["download", "no-webgpu", "no-adapter", "no-simd", "device-lost"];

/**
 * A study that has outcomes already goes on from them. Its steps follow from its plan and from those outcomes alone,
 * so it goes through them again, and runs only the ones that it lacks.
 */
export async function runStudy(
  start: Study,
  runner: Runner,
  { pool, onChange, ...judging }: StudyOptions,
): Promise<Study> {
  const [{ plan }, { gate }] = [start, judging];
  let study = start;
  let next = 0;
  function change(changes: Partial<Study>): void {
    gate.signal.throwIfAborted();
    study = { ...study, ...changes };
    onChange?.(study);
  }

  async function take(step: Step): Promise<Outcome> {
    const index = next++;
    const earlier = study.outcomes.at(index);
    if (earlier && (earlier.role === "trial" || earlier.failure)) return earlier;
    const finished = (earlier && (await runner.recall?.(earlier))) ?? (await attempt(step, index));
    const found =
      "failure" in finished
        ? { method: plan.method, scores: {}, details: {}, ...finished }
        : outcomeOf(finished);
    const outcome = { ...step, ...found };
    change({ outcomes: study.outcomes.toSpliced(index, 1, outcome) });
    if (step.role === "run" && "run" in finished)
      await pool?.add(finished.run, await finished.features(), gate);
    return outcome;
  }

  /** A trial or a variation may fail, and the rest go on. Folds are of no use unless all are there. */
  async function attempt(step: Step, index: number): Promise<Finished | { failure: string }> {
    gate.signal.throwIfAborted();
    const alone = plan.kind !== "folds" || step.role === "beside";
    const choices = { ...choicesOfStep(plan, step), ...(alone && { baselines: "none" }) };
    return runner.run(choices, step, index).catch((error) => {
      if (gate.signal.aborted || (step.role !== "trial" && !("variations" in plan))) throw error;
      const { kind, message } = describeFailure(error);
      if (runner.recall && OF_THE_COMPUTER.includes(kind)) throw error;
      return { failure: message };
    });
  }

  for (const fold of plan.folds.keys()) {
    if ("variations" in plan) {
      for (const variation of plan.variations) await take({ role: "run", fold, ...variation });
    } else if (plan.kind === "folds") {
      if (plan.beside) await take({ role: "beside", fold, ...plan.beside });
      await take({ role: "run", fold, changes: {} });
    } else {
      const choices = { ...plan.choices, ...plan.folds[fold] };
      const summary = await runner.summary(choices);
      const best = await tune(plan.trials, {
        choices,
        resolve: (each) => resolveSettings(each, summary),
        attempt: (changes) => take({ role: "trial", fold, changes }),
      });
      if (plan.runsBest) await take({ role: "run", fold, changes: best.settings });
    }
  }

  change({
    complete: true,
    verdict: pool && (await (await import("../analysis/verdict/run-verdict")).judgeFolds(pool, judging)),
  });
  return study;
}

function outcomeOf({ run: { settings, fit }, key }: Finished) {
  return { method: settings.method, scores: fit.state.scores, details: fit.state.details, key };
}
