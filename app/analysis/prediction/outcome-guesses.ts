import { Gate } from "../../common/gate";
import type { ViewIndex, Views } from "../../common/views";
import { Features } from "../../data/features";
import { outcomeColumns } from "../../data/outcome";
import type { SplitName } from "../../data/views";
import { at, matrixOf, type Matrix } from "../../math/matrix";
import { METHOD_NAMES } from "../../methods/registry";
import { ofSharedScore, predictFrom, type Predictor } from "../../models/predictor";
import type { Fit } from "../../run/run-state";
import type { Scored } from "../held-out";
import type { OutcomeGuesses } from "./guesses";
import { rawPredictions } from "./raw-baseline";

export async function guessOutcome(
  { predictors = {} }: Fit,
  features: Features,
  split: SplitName,
  rows: number[],
  { components, unadjusted }: Scored,
  gate: Gate,
): Promise<OutcomeGuesses> {
  const [{ name, classes, values }, views] = [features.outcome!, features.measured];
  const truthOn = (part: SplitName, chosen: number[]) => chosen.map((row) => values[part]![row]);
  const truth = truthOn(split, rows);
  const methods: OutcomeGuesses["methods"] = {};
  for (const method of METHOD_NAMES) {
    const [predictor, found] = [predictors[method], components[method]];
    if (!predictor || !found) continue;
    const guess = (from: Views<Matrix>, given: readonly ViewIndex[]) =>
      predictFrom(predictor, from, given, "outcome");
    methods[method] = {
      all: guess(found, views),
      unadjusted: guess(unadjusted[method] ?? found, views),
      alone: views.map((view) => guess(found, [view])),
      found: views.map((view) => found[view]),
      expected: views.map((view) => expectedOf(predictor, view, truth)),
    };
  }
  const target = (chosen: number[]) => outcomeColumns({ name, classes }, truthOn("train", chosen));
  const task = { given: views, target, isClasses: Boolean(classes) };
  const raw = await rawPredictions(features, task, split, rows, gate);
  return { outcome: { name, classes }, truth, raw, methods };
}

/** Each component's training mean in the row's class, or the number with the sign of its training covariance. */
function expectedOf(predictor: Predictor, view: ViewIndex, truth: number[]): Matrix {
  const [, { cross, means }] = ofSharedScore(predictor, [view], predictor.outcome!);
  return matrixOf(truth.length, cross.rows, (i, j) =>
    predictor.outcome!.classes
      ? at(cross, j, truth[i]) / means.values[truth[i]] || 0
      : Math.sign(at(cross, j, 0)) * truth[i],
  );
}
