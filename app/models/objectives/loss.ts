/** What the networks can be trained to minimise. Each objective is one file beside this one. */

import { mapPair } from "../../common/pair";
import { eachPair, type Views } from "../../common/views";
import { at, matrixOf, scaled, sum, type Matrix } from "../../math/matrix";
import type { Covariances } from "../cca";
import { summedOverPairs, type CovarianceGradient, type ViewsGradient } from "../correlation";
import { designOfPairs } from "../guidance";
import { covariancesByPair, type Components, type ViewCovariances } from "../multiset";

export interface LossOptions {
  ridge: Views<number>;
  /** λ, the weight on entries off the diagonal. */
  redundancy: number;
  temperature: number;
  /** Whether the last view is an outcome, whose pairs then count for more. */
  guided?: boolean;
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
    const design = designOfPairs(covariances.within.length, options.guided);
    const gradients = terms.map(({ gradient: { cross, within } }, pair) => ({
      cross: scaled(cross, design[pair]),
      within: mapPair(within, (each) => scaled(each, design[pair])),
    }));
    return {
      loss: sum(terms.map(({ loss }, pair) => design[pair] * loss)) / sum(design),
      gradient: summedOverPairs(covariances.within.length, gradients, 1 / sum(design)),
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
