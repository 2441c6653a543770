import type { Workspace } from "../../backend/backend";
import type { Views } from "../../common/views";
import { firstRows } from "../../data/dataset";
import type { Input } from "../../data/scaling";
import { Random } from "../../math/random";
import { STREAMS } from "../../math/streams";
import { type LayerShape, type Parameters, randomLayer } from "../../models/network";
import { pretrainLayer } from "../../models/pretrain";
import type { CommonSettings } from "../common-settings";
import type { Advance } from "../fitting";
import type { PretrainingCurve } from "../progress";
import { type Plan, pretrainingWork } from "./plan";
import type { DeepSettings } from "./settings";

/** Random weights, pretrained layer by layer if the settings say so. Each iteration adds to `curves`, and yields its work. */
export async function* startingWeights(
  inputs: Views<Input>,
  settings: DeepSettings & CommonSettings,
  plan: Plan,
  curves: PretrainingCurve[],
  openWorkspace: (layers: LayerShape[]) => Workspace,
): AsyncGenerator<Advance, Parameters> {
  const { gain, seed, "pretrain-iterations": iterations } = settings;
  const weights: Parameters = [];
  for (const view of inputs.keys()) {
    let input: Input = { ...inputs[view], view: firstRows(inputs[view].view, plan.pretrainRows) };
    for (const [l, layer] of plan.networks[view].entries()) {
      const random = randomLayer(layer, gain, new Random(STREAMS.weights, seed, view, l), iterations > 0);
      if (iterations === 0) {
        weights.push(...random);
        continue;
      }
      const curve: PretrainingCurve = { view, layer: l, losses: [] };
      curves.push(curve);
      const steps = pretrainLayer(openWorkspace([layer]), input, layer, random, {
        iterations,
        noise: settings.noise[view] ?? 0,
        decay: settings["pretrain-decay"][view] ?? 0,
        keys: [STREAMS.noise, seed, view, l],
      });
      let step = await steps.next();
      for (; !step.done; step = await steps.next()) {
        curve.losses.push(step.value);
        if (curve.losses.length > 1) yield { work: pretrainingWork(plan, layer), over: false };
      }
      weights.push(...step.value.parameters);
      input = step.value.output;
    }
  }
  return weights;
}
