/**
 * The objective of Deep CCA and its closed-form gradient. A sample is a row, so products are the paper's transposed.
 *
 *   corr(H₁, H₂) = ‖T‖_tr, the sum of the singular values of T        (eq. 10)
 *   ∂corr/∂H₁ = (2 H̄₁ ∇₁₁ + H̄₂ ∇₁₂′) / (m − 1)                        (eq. 11)
 *   ∇₁₂ = Σ₁₁^(−1/2) U V′ Σ₂₂^(−1/2)                                   (eq. 12)
 *   ∇₁₁ = −½ Σ₁₁^(−1/2) U D U′ Σ₁₁^(−1/2)                              (eq. 13)
 *
 * With more views, eq. 11 has a term for each. covariance-objective.ts applies it on a back end.
 */
import type { Pair } from "../common/pair";
import { type ViewIndex, type Views, pairsOf, placeOfPair, viewsUpTo } from "../common/views";
import { type Matrix, scaled, sum, sumOfMatrices, transpose } from "../math/matrix";
import { times, timesTranspose, weightedGram } from "../math/products";
import type { CanonicalPairs } from "./cca";

export interface CovarianceGradient {
  cross: Matrix;
  within: Pair<Matrix>;
}

/** The same for any number of views: ∇ᵢᵢ for each view, and ∇ᵢⱼ for each pair. */
export interface ViewsGradient {
  cross: Matrix[];
  within: Views<Matrix>;
}

/** Eq. 10. */
export function totalCorrelation({ values }: Pick<CanonicalPairs, "values">): number {
  return sum(values);
}

/** ∇₁₂ (eq. 12), and ∇₁₁ and ∇₂₂ (eq. 13). A₁ and A₂ already hold the whitening. */
export function covarianceGradient({ a1, a2, values }: CanonicalPairs): CovarianceGradient {
  return {
    cross: timesTranspose(a1, a2),
    within: [scaled(weightedGram(a1, values), -0.5), scaled(weightedGram(a2, values), -0.5)],
  };
}

/** The gradient of `factor` times a sum with a term for each pair of so many views. */
export function summedOverPairs(views: number, terms: CovarianceGradient[], factor: number): ViewsGradient {
  const pairs = pairsOf(views);
  const ofView = (view: ViewIndex) =>
    terms.flatMap(({ within }, pair) => within[pairs[pair].indexOf(view)] ?? []);
  return {
    cross: terms.map(({ cross }) => scaled(cross, factor)),
    within: viewsUpTo(views).map((view) => scaled(sumOfMatrices(ofView(view)), factor)),
  };
}

/** What multiplies each view's centred outputs in eq. 11 for one view, with m rows. */
export function outputFactors({ cross, within }: ViewsGradient, view: ViewIndex, m: number): Views<Matrix> {
  return within.map((own, other) => {
    if (other === view) return scaled(own, 2 / (m - 1));
    const between = cross[placeOfPair(within.length, [view, other])];
    return scaled(view < other ? transpose(between) : between, 1 / (m - 1));
  });
}

/** Eq. 11, for any rows of the views' centred outputs. */
export function outputGradient(centred: Views<Matrix>, factors: Views<Matrix>): Matrix {
  return sumOfMatrices(centred.map((outputs, view) => times(outputs, factors[view])));
}
