/** Carries out a study, for any host: the page, the command or the library. */
import { fittedMethod } from "../analysis/fitted-run";
import { OutOfFold } from "../analysis/out-of-fold";
import type { JudgeOptions } from "../analysis/verdict/verdict";
import { describeFailure, type FailureKind } from "../common/errors";
import { Gate } from "../common/gate";
import type { Features } from "../data/features";
import { mean } from "../math/statistics";
import { resolveSettings, type Choices } from "../run/choices";
import type { CrossValidation } from "../run/cross-validation";
import type { DataSummary } from "../run/data-summary";
import type { SavedRun } from "../saving/saved-run";
import { crossValidationOf, finalChoices } from "./final-fit";
import { choicesOfStep, type Outcome, type Step, type Study } from "./study";
import { tune } from "./tuning";
import type { Uses } from "./uses";

export interface Finished {
  run: SavedRun;
  /** Prepares its rows again, unless they are still at hand. */
  features(): Promise<Features>;
  /** Where the host keeps it. */
  key?: string;
}

/** What a host does for a study. */
export interface Runner {
  /** What is known of a user's data under these choices. Undefined for a built-in set. */
  summary(choices: Choices): Promise<DataSummary | undefined>;
  /** `index` is the step's place in the study. */
  run(choices: Choices, step: Step, index: number, crossValidation?: CrossValidation): Promise<Finished>;
  /** The run of an earlier outcome, if the host still has it. */
  recall?(outcome: Outcome): Promise<Finished | undefined>;
}

/** Aborting the gate ends the study. */
export interface StudyOptions extends JudgeOptions {
  /** If given, it gathers the folds' held-out rows. Unless they are to stay `unjudged`, the study has a verdict on them. */ pool?: OutOfFold;
  unjudged?: boolean;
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
  { pool, unjudged, onChange, ...judging }: StudyOptions,
): Promise<Study> {
  const [{ plan }, { gate }] = [start, judging];
  let study = start;
  let next = 0;
  const folds: SavedRun[] = [];
  function change(changes: Partial<Study>): void {
    gate.signal.throwIfAborted();
    study = { ...study, ...changes };
    onChange?.(study);
  }

  async function take(step: Step, crossValidation?: CrossValidation): Promise<Outcome> {
    const index = next++;
    const earlier = study.outcomes.at(index);
    if (earlier && (earlier.role === "trial" || earlier.failure)) return earlier;
    const finished =
      (earlier && (await runner.recall?.(earlier))) ?? (await attempt(step, index, crossValidation));
    const found =
      "failure" in finished
        ? { method: plan.method, scores: {}, details: {}, ...finished }
        : outcomeOf(finished);
    const uses =
      plan.kind === "sweep" && !("failure" in finished) && (earlier?.uses ?? (await usesOf(finished, gate)));
    const outcome = { ...step, ...found, ...(uses && { uses }) };
    change({ outcomes: study.outcomes.toSpliced(index, 1, outcome) });
    if ("failure" in finished) return outcome;
    const fold = { ...finished.run, features: finished.features };
    if (step.role === "run" && plan.endsWithFit) folds.push(finished.run);
    if (step.role === "run") await pool?.add(fold, gate);
    if (step.role === "final") await pool?.follow(fold, gate);
    return outcome;
  }

  /** A trial or a variation may fail, and the rest go on. Folds are of no use unless all are there. */
  async function attempt(
    step: Step,
    index: number,
    crossValidation?: CrossValidation,
  ): Promise<Finished | { failure: string }> {
    gate.signal.throwIfAborted();
    const alone = plan.kind !== "folds" || step.role === "beside";
    const choices = { ...choicesOfStep(plan, step), ...(alone && { baselines: "none" }) };
    return runner.run(choices, step, index, crossValidation).catch((error) => {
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

  const verdict =
    pool && !unjudged
      ? await (await import("../analysis/verdict/run-verdict")).judgeFolds(pool, judging)
      : undefined;
  if (plan.endsWithFit)
    await take(
      { role: "final", fold: plan.folds.length - 1, changes: finalChoices(folds) },
      crossValidationOf(plan.choices, folds, verdict),
    );
  change({ complete: true, verdict });
  return study;
}

function outcomeOf({ run: { settings, fit }, key }: Finished) {
  return { method: settings.method, scores: fit.state.scores, details: fit.state.details, key };
}

async function usesOf({ run: { settings, fit }, features }: Finished, gate: Gate): Promise<Uses> {
  const { retrievalOf, classificationOf } = await import("../analysis/downstream/downstream");
  const found = fittedMethod(
    { features: await features(), settings, fit, gate, cache: new WeakMap() },
    settings.method,
  );
  if (!found || found.layers[0].at(-1)!.weights.rows === 0) return {};
  const fitted = found.features.count("dev") > 0 ? { ...found, split: "dev" as const } : found;
  const [retrieval, classes] = [await retrievalOf(fitted), await classificationOf(fitted)];
  const [recall, outputRecall] = [retrieval?.components, retrieval?.outputs].map(
    (each) => each && mean(each.map(({ at1 }) => at1)),
  );
  return {
    recall,
    outputRecall,
    accuracy: classes && mean(classes.components),
    prediction: fit.state.scores[settings.method]?.predicted,
  };
}

/** The held-out rows of a finished study of folds, from its stored runs. Undefined if one of those has gone. */
export async function poolAgain(
  { plan, outcomes }: Study,
  recall: NonNullable<Runner["recall"]>,
  gate: Gate,
): Promise<OutOfFold | undefined> {
  const pool = new OutOfFold(plan.folds.length);
  for (const outcome of outcomes.filter(({ role }) => role === "run" || role === "final")) {
    const finished = await recall(outcome);
    if (!finished && outcome.role === "run") return undefined;
    const fold = finished && { ...finished.run, features: finished.features };
    if (fold) await (outcome.role === "run" ? pool.add(fold, gate) : pool.follow(fold, gate));
  }
  return pool;
}
