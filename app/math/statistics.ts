import { sum } from "./matrix";

export function mean(values: number[]): number {
  return sum(values) / values.length;
}

/** The mean of several lists, place by place. */
export function meanOfLists(lists: readonly number[][]): number[] {
  return lists[0].map((_, place) => mean(lists.map((list) => list[place])));
}

/** The sample standard deviation. */
export function spread(values: number[]): number {
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

/** The places of the `count` largest values, largest first. */
export function largest(values: Float64Array, count: number): number[] {
  const best: number[] = [];
  for (let i = 0; i < values.length; i++) {
    if (best.length === count && values[i] <= values[best[count - 1]]) continue;
    best.splice(best.findLastIndex((other) => values[other] >= values[i]) + 1, 0, i);
    best.length = Math.min(best.length, count);
  }
  return best;
}
