import { ofEachView, type MethodsText } from "../methods-text";
import type { SparseDetails, SparseSettings } from "./settings";

export function methodsText(_: SparseSettings, { sparse: { sparsity, trials } }: SparseDetails): MethodsText {
  const chosen = trials?.length
    ? ` Of ${trials.length} settings, these were the sparsest within one standard error of the best held-out correlation of the first component, in five-fold cross-validation within the training rows.`
    : "";
  const several = sparsity.length > 2;
  return {
    text: `Sparse CCA was fitted by penalised matrix decomposition (Witten, Tibshirani and Hastie, 2009)${several ? " in its form for several views (Witten and Tibshirani, 2009)" : ""}, with L1 bounds of ${ofEachView(sparsity)} times the square root of the number of features.${chosen} After each component, each view was deflated by its own scores.`,
    references: several ? ["witten", "wittenSeveral"] : ["witten"],
  };
}
