/**
 *   loss = −4 tr Σ₁₂ + ‖Σ₁₁ + Σ₂₂‖²        (Chapman, Wells and Lawry Aguila)
 *
 * Its minimum is CCA's, but it needs no inverse and no SVD, so small batches do it little harm.
 */

import { plus, scaled } from "../../math/matrix";
import { type CovarianceLoss, diagonal, squaredNorm, trace } from "./loss";

export const eckartYoung: CovarianceLoss = ({ first, second, cross }) => {
  const both = plus(first, second);
  return {
    loss: -4 * trace(cross) + squaredNorm(both),
    gradient: { cross: diagonal(cross.rows, () => -4), within: [scaled(both, 2), scaled(both, 2)] },
  };
};
