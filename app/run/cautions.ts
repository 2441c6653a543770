/** What a finished training's own scores say against it. */
import { type Diagnostic, warning } from "../common/diagnostics";
import { sum } from "../math/matrix";
import { BASELINE_NAMES, type MethodName, inSentence, titleOf } from "../methods/registry";
import type { Scores } from "../models/scores";
import { scheduleOf } from "./preflight";
import type { RunState } from "./run-state";
import type { Settings } from "./settings-table";

/** The baseline that a trained method has to beat. */
export const SIMPLEST = BASELINE_NAMES[0];

/** With shuffled pairs, learning nothing is the right result. */
export function isExpectedToLearn(settings: Settings): boolean {
  return Boolean(scheduleOf(settings)) && settings["shuffle-pairs"] === "no";
}

export function trainingCautions(
  settings: Settings,
  { scores, bestIteration, iteration, unit }: RunState,
): Diagnostic[] {
  const { method } = settings;
  if (!isExpectedToLearn(settings)) return [];
  const first =
    bestIteration === 0 && iteration > 0
      ? warning(
          "nothing-learned",
          {},
          `${titleOf(method)} kept its starting weights, since no ${unit} scored better on dev rows. It has learned nothing that carries over, and its components are those of untrained networks.`,
        )
      : [];
  // With several baselines, the page says which of them the dev rows favour.
  const advised = BASELINE_NAMES.filter((each) => scores[each]).length > 1 ? "a simpler method" : undefined;
  return [first, belowBaseline(method, scores[method], scores[SIMPLEST], advised)].flat();
}

export function belowBaseline(
  method: MethodName,
  scores?: Scores,
  baseline?: Scores,
  advised = inSentence(SIMPLEST),
): Diagnostic[] {
  const split = scores?.dev ? "dev" : "test";
  const [ours, theirs] = [scores, baseline].map((each) =>
    each?.predicted === undefined ? each?.[split] : [each.predicted],
  );
  if (!ours || !theirs || ours.length === 0) return [];
  const [total, target] = [ours, theirs].map((each) =>
    sum(each.slice(0, Math.min(ours.length, theirs.length))).toFixed(2),
  );
  if (Number(total) >= Number(target)) return [];
  return [
    warning(
      "below-baseline",
      { total: Number(total), baseline: Number(target) },
      `${titleOf(method)} ended below ${inSentence(SIMPLEST)} on ${split} rows, with${scores?.predicted === undefined ? "" : " predictions that correlate"} ${total} against ${target}. Prefer ${advised} here, or tune the networks.`,
    ),
  ];
}

/** To be said beside the correlation of views that an outcome guides. */
export const GUIDED_AGREEMENT =
  "The outcome guides every view, so the views also agree through it. Their correlation is no evidence of any other link.";
