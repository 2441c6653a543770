/**
 * An outcome as the last view. Each block of multiset.ts's A is weighted by a design: 1 between the outcome and a view,
 * and 0.1 between two views. That is DIABLO (Singh and others, 2019), with the design of its tutorial.
 */
import { pairsOf, type ViewIndex, type Views } from "../common/views";

export const BETWEEN_VIEWS = 0.1;

/** The weight of each pair of so many views. They are all 1 unless the last view is an outcome. */
export function designOfPairs(views: number, guided = false): number[] {
  return pairsOf(views).map(([, second]) => (guided && second < views - 1 ? BETWEEN_VIEWS : 1));
}

/** No eigenvalue of the whitened A is below minus this. */
export function eigenvalueShift(views: number, guided = false): number {
  return guided ? Math.sqrt(views - 1) : 1;
}

/** A value for each view, with the outcome's own in its place, if there is an outcome. */
export function withOutcomeValue<T>(values: Views<T>, outcome: ViewIndex | undefined, value: T): Views<T> {
  return outcome === undefined ? values : [...values.slice(0, outcome), value];
}
