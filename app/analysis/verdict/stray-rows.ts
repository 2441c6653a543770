/**
 * A held-out row can lie far outside the training rows, as when it has a feature that was nearly constant in them.
 * The test is on ranks and does not mind, but the scores are Pearson's correlations, and one such row can decide them.
 */
import { type Views, eachPair } from "../../common/views";
import { type Matrix, columnDots, pickRows, rowOf, sum, unitColumns } from "../../math/matrix";
import { mean } from "../../math/statistics";
import type { Sample } from "../held-out";

export interface Strays {
  names: string[];
  /** The total correlation of the other rows. */
  without: number;
}

/** Components have a standard deviation of 1 on training rows. */
export const FAR = 10;
/** A change in the total matters if it is at least this large, and at least this share of the total. */
const MATTERS = { change: 0.1, share: 0.05 };

function totalOf(components: Views<Matrix>): number {
  return mean(eachPair(components.map(unitColumns)).map((pair) => sum(columnDots(...pair))));
}

export function findStrays(components: Views<Matrix>, samples: Sample[]): Strays | undefined {
  const isFar = samples.map((_, row) =>
    components.some((view) => rowOf(view, row).some((value) => Math.abs(value) > FAR)),
  );
  const near = [...samples.keys()].filter((row) => !isFar[row]);
  if (near.length === samples.length || near.length < samples.length / 2) return undefined;
  const [total, without] = [totalOf(components), totalOf(components.map((view) => pickRows(view, near)))];
  if (Math.abs(without - total) < Math.max(MATTERS.change, MATTERS.share * Math.abs(total))) return undefined;
  return { names: samples.filter((_, row) => isFar[row]).map(({ name }) => name), without };
}
