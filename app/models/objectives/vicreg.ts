/**
 *   loss = agreement + for each view, 2 Σᵢ max(0, 1 − √(Σᵢᵢ + r)) + λ off(Σ)        (after Bardes, Ponce and LeCun, 2022)
 *
 * Partners are pulled together, each output must keep a spread of 1, and no two outputs may say the same thing.
 */

import { mapPair } from "../../common/pair";
import { at, plus } from "../../math/matrix";
import { agreement } from "./agreement";
import { type PairLoss, diagonal, offDiagonal, squaredNorm, trace } from "./loss";

export const vicreg: PairLoss = (covariances, options) => {
  const pull = agreement(covariances, options);
  const guards = mapPair([covariances.first, covariances.second], (covariance, view) => {
    const spreadOf = (i: number) => Math.sqrt(at(covariance, i, i) + options.ridge[view]);
    const shortfall = diagonal(covariance.rows, (i) => Math.max(0, 1 - spreadOf(i)));
    const byVariance = diagonal(covariance.rows, (i) => (spreadOf(i) < 1 ? -1 / spreadOf(i) : 0));
    return {
      loss: 2 * trace(shortfall) + options.redundancy * squaredNorm(offDiagonal(covariance)),
      gradient: plus(byVariance, offDiagonal(covariance), 2 * options.redundancy),
    };
  });
  return {
    loss: pull.loss + guards[0].loss + guards[1].loss,
    gradient: {
      ...pull.gradient,
      within: mapPair(pull.gradient.within, (each, view) => plus(each, guards[view].gradient)),
    },
  };
};
