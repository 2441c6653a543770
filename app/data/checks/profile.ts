/** What kind of values a view holds, from a look at some of its columns. */
import type { ViewIndex } from "../../common/views";
import { sum } from "../../math/matrix";
import type { Samples } from "../samples/samples";
import { evenlySpaced } from "../views";

const MOST_COLUMNS = 300;
const FEWEST_COUNTED = 5;
/** Answers on a scale have no more different values than this. */
const MOST_ANSWERS = 20;

/** Values that are mostly nines, sevens or eights, as codes for missing are. */
export function looksLikeCode(value: number): boolean {
  const size = Math.abs(value);
  return (
    size >= 7 && /^-?(9{2,}(\.9+)?|9+[678]|8{2,}|7{2,})$|^-[789]$/.test(String(Number(value.toPrecision(7))))
  );
}

export interface Profile {
  /** Never negative, and with a long tail in most columns. Counts are whole, and shares have the same total in each row. */
  amounts?: "counts" | "shares" | "intensities";
  /** The shares of the cells that are 0, and that are missing. */
  zeros: number;
  blanks: number;
  whole: boolean;
  least: number;
  most: number;
}

export function profileOf(samples: Samples, view: ViewIndex): Profile {
  const { length } = samples.featureNames[view];
  const looked = Math.min(length, MOST_COLUMNS);
  const found = { zeros: 0, blanks: 0, whole: true, least: Infinity, most: -Infinity };
  const [distinct, skewed] = [new Set<number>(), [] as boolean[]];
  for (const [, column] of samples.columns(view, evenlySpaced(length, looked))) {
    let [least, most, total, count] = [Infinity, -Infinity, 0, 0];
    for (let i = 0; i < column.length; i++) {
      const value = column[i];
      if (Number.isNaN(value)) found.blanks++;
      if (value === 0) found.zeros++;
      if (Number.isNaN(value) || ((value < least || value > most) && looksLikeCode(value))) continue;
      if (distinct.size <= MOST_ANSWERS) distinct.add(value);
      found.whole &&= Number.isInteger(value);
      [least, most] = [Math.min(least, value), Math.max(most, value)];
      total += value;
      count++;
    }
    [found.least, found.most] = [Math.min(found.least, least), Math.max(found.most, most)];
    if (most > least) skewed.push(most - total / count > 2 * (total / count - least));
  }
  const { image, utterances, sparse } = samples.table(view);
  const profile = {
    ...found,
    zeros: found.zeros / looked / samples.count,
    blanks: found.blanks / looked / samples.count,
  };
  const isAmount =
    !image &&
    !utterances &&
    length >= FEWEST_COUNTED &&
    found.least >= 0 &&
    (sparse ?? distinct.size > MOST_ANSWERS);
  if (!isAmount) return profile;
  const totals = Array.from({ length: Math.min(samples.count, 10) }, (_, pair) =>
    sum(samples.row(view, pair)),
  );
  if (totals.every((total) => Math.abs(total / totals[0] - 1) < 0.01))
    return { ...profile, amounts: "shares" };
  return 2 * skewed.filter(Boolean).length > skewed.length
    ? { ...profile, amounts: found.whole ? "counts" : "intensities" }
    : profile;
}
