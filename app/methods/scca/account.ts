import { type Account, forViews } from "../account";
import type { SparseDetails, SparseSettings } from "./settings";

export function account(_: SparseSettings, { sparse: { sparsity, trials } }: SparseDetails): Account {
  const chosen = trials?.length
    ? ` Of ${trials.length} settings, these were the sparsest within one standard error of the best held-out correlation of the first component, in five-fold cross-validation within the training rows.`
    : "";
  return {
    text: `Sparse CCA was fitted by penalised matrix decomposition (Witten, Tibshirani and Hastie, 2009), with L1 bounds of ${forViews(sparsity)} times the square root of the number of features.${chosen} After each component, each view was deflated by its own scores.`,
    references: ["witten"],
  };
}
