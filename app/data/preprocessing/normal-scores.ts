/** The `rank-normal` transform: straight lines between some of the training values and their normal scores. */
import jstat from "jstat";
import { countBelow } from "../../statistics/ranks";
import type { NormalScores } from "./preprocessor";

const MOST_QUANTILES = 100;

/** Of n values, the one of rank r scores Φ⁻¹((r − ½) / n). Equal values share the mean of their ranks. */
export function fitNormalScores(values: Float64Array): NormalScores {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  const { length } = sorted;
  let quantiles = sorted.filter((value, i) => value !== sorted[i - 1]);
  if (quantiles.length > MOST_QUANTILES) {
    // Even steps in the score put more quantiles in the tails, where the curve bends most.
    const reach = -jstat.normal.inv(0.5 / length, 0, 1);
    const places = Array.from({ length: MOST_QUANTILES }, (_, step) =>
      Math.floor(length * jstat.normal.cdf(reach * ((2 * step) / (MOST_QUANTILES - 1) - 1), 0, 1)),
    );
    quantiles = Float64Array.from(new Set(places.map((place) => sorted[place])));
  }
  const share = (value: number) =>
    (countBelow(sorted, value, false) + countBelow(sorted, value, true)) / 2 / length;
  return { quantiles, scores: quantiles.map((value) => jstat.normal.inv(share(value), 0, 1)) };
}
