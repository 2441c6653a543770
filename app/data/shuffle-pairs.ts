import type { Pair } from "../common/pair";
import { Random } from "../math/random";
import { STREAMS } from "../math/streams";
import type { Dataset } from "./dataset";
import { type BySplit, mapSplits, type View } from "./views";

/** Gives each row of view 1 the view 2 of a random row of its split, so that there is nothing left to find. */
export function withShuffledPairs(data: Dataset, seed: number): Dataset {
  const { details } = data;
  const whole = details?.whole && shuffled(details.whole, seed);
  return { ...shuffled(data, seed), details: details && { ...details, whole, unreduced: undefined } };
}

function shuffled(views: BySplit<Pair<View>>, seed: number): BySplit<Pair<View>> {
  const random = new Random(STREAMS.shuffledPairs, seed);
  return mapSplits(views, ([first, second]) => {
    const [{ rows, cols }, values] = [second, second.values.slice()];
    random
      .permutation(rows)
      .forEach((from, row) => values.set(second.values.subarray(from * cols, (from + 1) * cols), row * cols));
    return [first, { ...second, values }] as const;
  });
}
