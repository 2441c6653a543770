/** Numbers by which a saved run knows its data again, without holding any of it. */
import { sum } from "../math/matrix";
import type { Dataset } from "./dataset";
import { type Scaling, fitScaling } from "./scaling";
import { SPLITS } from "./views";

export interface Fingerprints {
  /** Changes with any value or split. */
  fingerprint: number;
  /** For each view, a number that changes with its means and units. It tells which view is which. */
  viewPrints?: number[];
}

const weightAt = (index: number) => ((index * 0.618034) % 1) - 0.5;

export function viewPrintOf({ mean, factor }: Scaling): number {
  return sum(mean.map((each, j) => weightAt(j) * (Math.asinh(each * factor[j]) + Math.log(factor[j]))));
}

export function fingerprintsOf(data: Dataset): Fingerprints {
  let fingerprint = 0;
  for (const view of data.train.keys()) {
    // A mean that is huge beside its spread is rounded, and what that leaves in the rows does not count.
    const { mean } = fitScaling(data.train[view]);
    for (const { values, cols } of SPLITS.flatMap((split) => data[split]?.[view] ?? []))
      for (let i = 0; i < values.length; i++) fingerprint += (values[i] - mean[i % cols]) * weightAt(i);
  }
  return {
    fingerprint,
    viewPrints: data.details!.views.map(({ preprocessor }) => viewPrintOf(preprocessor!)),
  };
}

/** Engines round log1p differently, so the last digits do not count. A study of format 2 has no prints of its views. */
export function sameRows(a: Fingerprints, b: Fingerprints): boolean {
  const [ours, theirs] = [a, b].map(({ fingerprint, viewPrints = [] }) => [fingerprint, ...viewPrints]);
  return ours.every((each, i) => Math.abs(each - (theirs[i] ?? each)) <= 1e-6 * (1 + Math.abs(each)));
}
