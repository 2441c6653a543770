/**
 *   loss = −4 tr Σ₁₂ + ‖Σ₁₁ + Σ₂₂‖²        (Chapman, Wells and Lawry Aguila)
 *
 * Its minimum is CCA's, but it needs no inverse and no SVD, so small batches do it little harm. With more views, each
 * sum has more terms, and the first is divided by the number of other views.
 */

import { scaled, sum, sumOfMatrices } from "../../math/matrix";
import { designOfPairs } from "../guidance";
import { diagonal, squaredNorm, trace, type CovarianceLoss } from "./loss";

export const eckartYoung: CovarianceLoss = ({ within, cross }, { guided }) => {
  const design = designOfPairs(within.length, guided);
  const [all, pull] = [sumOfMatrices(within), -4 / (within.length - 1)];
  return {
    loss: pull * sum(cross.map((each, pair) => design[pair] * trace(each))) + squaredNorm(all),
    gradient: {
      cross: cross.map(({ rows }, pair) => diagonal(rows, () => design[pair] * pull)),
      within: within.map(() => scaled(all, 2)),
    },
  };
};
