import { sum } from "../math/matrix";
import type { Choices } from "./settings";
import type { Settings } from "./settings-table";

/**
 * What each fold changes. Defaults follow the number of training rows, which can differ by a few between folds, so
 * the method and k are pinned.
 */
export function foldChanges({ folds, fold, method, k }: Settings): Choices[] {
  if (folds === 1 || fold > 0) return [{}];
  return Array.from({ length: folds }, (_, index) => ({ fold: String(index + 1), method, k: String(k) }));
}

export function mean(values: number[]): number {
  return sum(values) / values.length;
}

/** The sample standard deviation. */
export function spread(values: number[]): number {
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}
