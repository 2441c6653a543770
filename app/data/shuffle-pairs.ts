import { Random } from "../math/random";
import { STREAMS } from "../math/streams";
import type { Dataset } from "./dataset";
import { mapSplits } from "./views";

/** Gives each row of view 1 the view 2 of a random row of its split, so that there is nothing left to find. */
export function withShuffledPairs(data: Dataset, seed: number): Dataset {
  const random = new Random(STREAMS.shuffledPairs, seed);
  const shuffled = mapSplits(data, ([first, second]) => {
    const [{ rows, cols }, values] = [second, second.values.slice()];
    random
      .permutation(rows)
      .forEach((from, row) => values.set(second.values.subarray(from * cols, (from + 1) * cols), row * cols));
    return [first, { ...second, values }] as const;
  });
  return { ...data, ...shuffled };
}
