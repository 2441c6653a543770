/** Plans for studies. Each checks what it is given, so that a slip is refused before anything has started or stopped. */
import { badInput } from "../common/errors";
import { formatCount } from "../common/format";
import type { MethodName } from "../methods/registry";
import { checkCounts, withMethodRidge, type Choices } from "../run/choices";
import type { RunSpec } from "../run/run-spec";
import type { Settings } from "../run/settings-table";
import { whole } from "../settings/value-types";
import { hasFolds, type StudyPlan, type Variation } from "./study";
import { sweepRuns } from "./sweeps";

export const TRIALS = { type: whole(1, 1000), usual: 20 };

/** Each fold can fit one more model `beside` the chosen one. With no folds, this is a single run. */
export function planFolds({ choices, settings }: RunSpec, beside?: Variation): StudyPlan {
  return { kind: "folds", choices, method: settings.method, folds: foldChanges(settings), beside };
}

/** A study of folds then also gives a model to use. */
export function withFinalFit(plan: StudyPlan): StudyPlan {
  return hasFolds(plan) ? { ...plan, endsWithFit: true } : plan;
}

/** Without folds, the best settings are run once more only if `runsBest`. */
export function planTuning(
  { choices, settings, shape }: RunSpec,
  { trials, method = settings.method, runsBest }: { trials: number; method?: MethodName; runsBest: boolean },
): StudyPlan {
  if (shape.rows.dev === 0)
    throw badInput(
      "Tuning scores each trial on dev rows, and this split has none. Use a split such as 60/20/20.",
    );
  const folds = foldChanges({ ...settings, method });
  const tuned = { ...withMethodRidge(choices, settings.method), method };
  return { kind: "tuning", choices: tuned, method, folds, trials, runsBest: runsBest || folds.length > 1 };
}

/** With folds, a sweep uses the first. `mostRows` is how many training rows the data has. */
export function planSweep(spec: RunSpec, name: string, values: string, mostRows: number): StudyPlan {
  const { choices, settings, shape } = spec;
  const variations = sweepRuns(name, values, settings, shape);
  for (const { changes } of variations) checkCounts({ ...choices, ...changes });
  if (variations.some(({ changes }) => Number(changes["train-rows"]) > mostRows))
    throw badInput(`This data has only ${formatCount(mostRows)} training rows.`);
  const { method, k } = settings;
  const pinned = { ...choices, ...foldChanges(settings)[0], method, k: String(k) };
  return { kind: "sweep", choices: pinned, method, folds: [{}], variations };
}

export function planComparison({ choices, settings }: RunSpec, variations: Variation[]): StudyPlan {
  return { kind: "comparison", choices, method: settings.method, folds: [{}], variations };
}

/** Defaults follow the number of training rows, which can differ by a few between folds, so the method and k are pinned. */
function foldChanges({ folds, fold, method, k }: Settings): Choices[] {
  if (folds === 1 || fold > 0) return [{}];
  return Array.from({ length: folds }, (_, index) => ({ fold: String(index + 1), method, k: String(k) }));
}
