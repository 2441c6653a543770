/** What the networks can be trained to minimise. Each objective is one file beside this one. */

import type { Pair } from "../../common/pair";
import { at, type Matrix, matrixOf, sum } from "../../math/matrix";
import type { CanonicalPairs, Covariances } from "../cca";
import type { CovarianceGradient } from "../correlation";

export interface LossOptions {
  ridge: Pair<number>;
  /** λ, the weight on entries off the diagonal. */
  redundancy: number;
  temperature: number;
}

/** A function of the three covariances alone. Eq. 11 carries its gradient on to the outputs. */
export type CovarianceLoss = (
  covariances: Covariances,
  options: LossOptions,
) => {
  loss: number;
  gradient: CovarianceGradient;
  /** The final CCA, if the loss has had to work it out anyway. */
  pairs?: CanonicalPairs;
};

/** A function of the outputs themselves, with its gradient with respect to each view's. */
export type OutputLoss = (
  outputs: Pair<Matrix>,
  options: LossOptions,
) => { loss: number; gradients: Pair<Matrix> };

export function trace(a: Matrix): number {
  return sum(Array.from({ length: a.rows }, (_, i) => at(a, i, i)));
}

export function squaredNorm({ values }: Matrix): number {
  return sum(values.map((value) => value * value));
}

export function offDiagonal(a: Matrix): Matrix {
  return matrixOf(a.rows, a.cols, (i, j) => (i === j ? 0 : at(a, i, j)));
}

export function diagonal(size: number, entry: (i: number) => number): Matrix {
  return matrixOf(size, size, (i, j) => (i === j ? entry(i) : 0));
}
