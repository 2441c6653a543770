/** What the networks can be trained to minimise. Each objective is one file beside this one. */

import { type Views, eachPair } from "../../common/views";
import { type Matrix, at, matrixOf, sum } from "../../math/matrix";
import { mean } from "../../math/statistics";
import type { Covariances } from "../cca";
import { type CovarianceGradient, type ViewsGradient, summedOverPairs } from "../correlation";
import { type Components, type ViewCovariances, covariancesByPair } from "../multiset";

export interface LossOptions {
  ridge: Views<number>;
  /** λ, the weight on entries off the diagonal. */
  redundancy: number;
  temperature: number;
}

/** A function of the covariances alone. Eq. 11 carries its gradient on to the outputs. */
export type CovarianceLoss = (
  covariances: ViewCovariances,
  options: LossOptions,
) => {
  loss: number;
  gradient: ViewsGradient;
  /** The final CCA, if the loss has had to work it out anyway. */
  components?: Components;
};

/** The same for a loss that knows only two views. */
export type PairLoss = (
  covariances: Covariances,
  options: LossOptions,
) => { loss: number; gradient: CovarianceGradient };

/** A function of the outputs themselves, with its gradient with respect to each view's. */
export type OutputLoss = (
  outputs: Views<Matrix>,
  options: LossOptions,
) => { loss: number; gradients: Views<Matrix> };

export function meanOverPairs(lossOf: PairLoss): CovarianceLoss {
  return (covariances, options) => {
    const ridges = eachPair(options.ridge);
    const terms = covariancesByPair(covariances).map((each, pair) =>
      lossOf(each, { ...options, ridge: ridges[pair] }),
    );
    const gradients = terms.map(({ gradient }) => gradient);
    return {
      loss: mean(terms.map(({ loss }) => loss)),
      gradient: summedOverPairs(covariances.within.length, gradients, 1 / terms.length),
    };
  };
}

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
