/**
 * The objective of Deep CCA and its closed-form gradient. A sample is a row, so products are the paper's transposed.
 *
 *   corr(H₁, H₂) = ‖T‖_tr, the sum of the singular values of T        (eq. 10)
 *   ∂corr/∂H₁ = (2 H̄₁ ∇₁₁ + H̄₂ ∇₁₂′) / (m − 1)                        (eq. 11)
 *   ∇₁₂ = Σ₁₁^(−1/2) U V′ Σ₂₂^(−1/2)                                   (eq. 12)
 *   ∇₁₁ = −½ Σ₁₁^(−1/2) U D U′ Σ₁₁^(−1/2)                              (eq. 13)
 *
 * covariance-objective.ts applies eq. 11 on a back end.
 */
import type { Pair, ViewIndex } from "../common/pair";
import { type Matrix, plus, scaled, sum, transpose } from "../math/matrix";
import { times, timesTranspose, weightedGram } from "../math/products";
import type { CanonicalPairs } from "./cca";

export interface CovarianceGradient {
  cross: Matrix;
  within: Pair<Matrix>;
}

/** What multiplies a view's own centred outputs, and the other view's, in its gradient. */
export interface OutputFactors {
  onOwn: Matrix;
  onOther: Matrix;
}

/** Eq. 10. */
export function totalCorrelation({ values }: CanonicalPairs): number {
  return sum(values);
}

/** ∇₁₂ (eq. 12), and ∇₁₁ and ∇₂₂ (eq. 13). A₁ and A₂ already hold the whitening. */
export function covarianceGradient({ a1, a2, values }: CanonicalPairs): CovarianceGradient {
  return {
    cross: timesTranspose(a1, a2),
    within: [scaled(weightedGram(a1, values), -0.5), scaled(weightedGram(a2, values), -0.5)],
  };
}

/** The two factors of eq. 11, for m rows. */
export function outputFactors(
  { cross, within }: CovarianceGradient,
  view: ViewIndex,
  m: number,
): OutputFactors {
  return {
    onOwn: scaled(within[view], 2 / (m - 1)),
    onOther: scaled(view === 0 ? transpose(cross) : cross, 1 / (m - 1)),
  };
}

/** Eq. 11, for any rows of the two views' centred outputs. */
export function outputGradient(
  centred: Pair<Matrix>,
  view: ViewIndex,
  { onOwn, onOther }: OutputFactors,
): Matrix {
  return plus(times(centred[view], onOwn), times(centred[1 - view], onOther));
}
