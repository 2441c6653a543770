import type { Views } from "../common/views";
import { Random } from "../math/random";
import { STREAMS } from "../math/streams";
import type { Dataset } from "./dataset";
import { type BySplit, type View, mapSplits } from "./views";

/** Gives each row of view 1 each other view of a random row of its split, so that there is nothing left to find. */
export function withShuffledPairs(data: Dataset, seed: number): Dataset {
  const { details } = data;
  const whole = details?.whole && shuffled(details.whole, seed);
  // As a second view, the outcome's values take the order that its view gets. Otherwise they get one of their own.
  const outcome = details?.outcome && {
    ...details.outcome,
    values: shuffledValues(details.outcome.values, details.outcome.isView ? seed : seed + 2 ** 31),
  };
  return {
    ...shuffled(data, seed),
    details: details && { ...details, whole, outcome, unreduced: undefined },
  };
}

function shuffledValues(values: BySplit<Float64Array>, seed: number): BySplit<Float64Array> {
  const random = new Random(STREAMS.shuffledPairs, seed);
  return mapSplits(values, (all) => Float64Array.from(random.permutation(all.length), (from) => all[from]));
}

function shuffled(views: BySplit<Views<View>>, seed: number): BySplit<Views<View>> {
  const random = new Random(STREAMS.shuffledPairs, seed);
  const inRandomOrder = (view: View): View => {
    const [{ rows, cols }, values] = [view, view.values.slice()];
    random
      .permutation(rows)
      .forEach((from, row) => values.set(view.values.subarray(from * cols, (from + 1) * cols), row * cols));
    return { ...view, values };
  };
  return mapSplits(views, ([first, ...others]) => [first, ...others.map(inRandomOrder)]);
}
