/**
 *   loss = tr Σ₁₁ + tr Σ₂₂ − 2 tr Σ₁₂
 *
 * This is the mean squared distance between partners. It is least when every output is the same, so the networks collapse.
 */

import { scaled } from "../../math/matrix";
import { type PairLoss, diagonal, trace } from "./loss";

export const agreement: PairLoss = ({ first, second, cross }) => {
  const identity = diagonal(cross.rows, () => 1);
  return {
    loss: trace(first) + trace(second) - 2 * trace(cross),
    gradient: { cross: scaled(identity, -2), within: [identity, identity] },
  };
};
