/**
 *   loss = −4 tr Σ₁₂ + ‖Σ₁₁ + Σ₂₂‖²        (Chapman, Wells and Lawry Aguila)
 *
 * Its minimum is CCA's, but it needs no inverse and no SVD, so small batches do it little harm. With more views, each
 * sum has more terms, and the first is divided by the number of other views.
 */

import { scaled, sum, sumOfMatrices } from "../../math/matrix";
import { type CovarianceLoss, diagonal, squaredNorm, trace } from "./loss";

export const eckartYoung: CovarianceLoss = ({ within, cross }) => {
  const [all, pull] = [sumOfMatrices(within), -4 / (within.length - 1)];
  return {
    loss: pull * sum(cross.map(trace)) + squaredNorm(all),
    gradient: {
      cross: cross.map(({ rows }) => diagonal(rows, () => pull)),
      within: within.map(() => scaled(all, 2)),
    },
  };
};
