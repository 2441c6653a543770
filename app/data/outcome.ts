/** An outcome guides a fit by being one more view: a number, or the indicators of its classes. */
import { matrixOf, type Matrix } from "../math/matrix";
import type { BySplit } from "./views";

export interface Outcome {
  name: string;
  /** Undefined for a number. */
  classes?: string[];
}

export interface OutcomeDetails extends Outcome {
  /** For each row: the number, or the place of its class. */
  values: BySplit<Float64Array>;
  /** Whether the data set has the outcome as its last view. A single view's always does. */
  isView: boolean;
}

/** A column for the number, or one for each class. */
export function outcomeColumns({ classes }: Outcome, values: ArrayLike<number>): Matrix {
  return matrixOf(values.length, classes?.length ?? 1, (i, j) =>
    classes ? Number(values[i] === j) : values[i],
  );
}
