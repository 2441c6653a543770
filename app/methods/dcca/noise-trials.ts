/** Chooses the input noise by training once at each level, and scoring on dev rows. */
import { measuredOf } from "../../data/dataset";
import { squaredLengths } from "../../math/matrix";
import { largest, mean } from "../../math/statistics";
import { devScore } from "../../models/scores";
import type { Advance, FitContext } from "../fitting";
import { candidates, describeNoise, type InputNoise } from "./input-noise";
import type { MinibatchTraining } from "./minibatch-training";
import type { Plan } from "./plan";
import type { DeepSettings } from "./settings";

export interface NoiseChoice extends InputNoise {
  /** With each one's best score on dev rows. */
  trials?: (InputNoise & { dev: number })[];
}

/** A trial is scored this many times on its way. */
const SCORINGS = 8;
/** With no dev rows to ask, views with fewer features than this are left as they are. */
const FEW_FEATURES = 10;

/** Yields after each epoch, once it has told `onEpoch` in words what it is doing. */
export async function* chooseNoise(
  { settings, features, shape }: FitContext<DeepSettings>,
  plan: Plan,
  start: (noise: InputNoise) => Promise<MinibatchTraining>,
  onEpoch: (doing: string) => void,
): AsyncGenerator<Advance, NoiseChoice> {
  const { epochs } = plan.trials;
  const sample = features.sample("train", 500);
  const spreads = shape.features.map((cols, view) =>
    Math.sqrt(mean(squaredLengths(features.rows("train", view, sample))) / cols),
  );
  const levels = candidates(settings, spreads);
  if (epochs === 0)
    return levels[Math.min(...measuredOf(shape.features, shape)) < FEW_FEATURES ? 0 : levels.length >> 1];
  const trials: NonNullable<NoiseChoice["trials"]> = [];
  for (const noise of levels) {
    const training = await start(noise);
    let dev = -Infinity;
    for (let index = 0; index < epochs; index++) {
      const due =
        index === epochs - 1 || (settings.patience > 0 && (index + 1) % Math.ceil(epochs / SCORINGS) === 0);
      await training.step({ index, count: epochs }, due);
      if (due) dev = Math.max(dev, devScore(await training.scoresSoFar(true))!);
      onEpoch(`Trying ${describeNoise(noise)} (${trials.length + 1} of ${levels.length})`);
      yield { work: plan.evaluationWork, over: false };
    }
    trials.push({ ...noise, dev });
  }
  const totals = Float64Array.from(trials, ({ dev }) => dev);
  return { ...levels[largest(totals, 1)[0]], trials };
}
