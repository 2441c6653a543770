import type { Dataset } from "../data/dataset";
import { Features } from "../data/features";
import { withShuffledPairs } from "../data/shuffle-pairs";
import type { Settings } from "./settings-table";

export function featuresFor(data: Dataset, { seed, "shuffle-pairs": shuffle }: Settings): Features {
  return new Features(shuffle === "yes" ? withShuffledPairs(data, seed) : data);
}
