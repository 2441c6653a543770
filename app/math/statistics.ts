import { sum } from "./matrix";

export function mean(values: number[]): number {
  return sum(values) / values.length;
}

/** The sample standard deviation. */
export function spread(values: number[]): number {
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}
