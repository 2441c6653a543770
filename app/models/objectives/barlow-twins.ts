/**
 *   loss = Σᵢ (1 − Cᵢᵢ)² + λ off(C)        Cᵢⱼ = Σ₁₂ᵢⱼ / √((Σ₁₁ᵢᵢ + r)(Σ₂₂ⱼⱼ + r))        (Zbontar and others, 2021)
 *
 * Each output should correlate with its twin, and with no other. off(C) is the sum of the squares off the diagonal.
 */

import { mapPair } from "../../common/pair";
import { at, columnDots, matrixOf, plus, scaled, transpose } from "../../math/matrix";
import { type PairLoss, diagonal, offDiagonal, squaredNorm } from "./loss";

export const barlowTwins: PairLoss = ({ first, second, cross }, { ridge, redundancy }) => {
  const k = cross.rows;
  const variances = mapPair(
    [first, second],
    (covariance, view) => (i: number) => at(covariance, i, i) + ridge[view],
  );
  const scale = (i: number, j: number) => 1 / Math.sqrt(variances[0](i) * variances[1](j));
  const c = matrixOf(k, k, (i, j) => at(cross, i, j) * scale(i, j));
  const miss = diagonal(k, (i) => at(c, i, i) - 1);
  const byC = scaled(plus(miss, offDiagonal(c), redundancy), 2);
  // A variance scales the whole of its row of C, or for view 2 its column.
  const pulls = [columnDots(transpose(byC), transpose(c)), columnDots(byC, c)];
  return {
    loss: squaredNorm(miss) + redundancy * squaredNorm(offDiagonal(c)),
    gradient: {
      cross: matrixOf(k, k, (i, j) => at(byC, i, j) * scale(i, j)),
      within: mapPair(variances, (variance, view) => diagonal(k, (i) => -pulls[view][i] / (2 * variance(i)))),
    },
  };
};
