import { counted } from "../../common/format";
import type { CommonSettings } from "../common-settings";
import { ofEachView, type MethodsText } from "../methods-text";
import type { SparseDetails, SparseSettings } from "./settings";

export function methodsText(
  { keep, outcome }: SparseSettings & CommonSettings,
  { sparse: { sparsity, selected, trials } }: SparseDetails,
): MethodsText {
  const views = Object.keys(selected).length;
  const chosen = trials?.length
    ? ` Of ${trials.length} settings, these were the sparsest within one standard error of the best held-out ${outcome ? "prediction of the outcome" : "correlation of the first component"}, in five-fold cross-validation within the training rows.`
    : "";
  const bounds = keep.some(Boolean)
    ? `each component keeping ${ofEachView(keep.slice(0, views).map((count, view) => (count > 0 ? counted(count, "feature") : `an L1 bound of ${sparsity[view]} times the square root of the number of features`)))}`
    : `L1 bounds of ${ofEachView(sparsity.slice(0, views))} times the square root of the number of features`;
  const several = views + Number(Boolean(outcome)) > 2;
  return {
    text: `Sparse CCA was fitted by penalised matrix decomposition (Witten, Tibshirani and Hastie, 2009)${several ? " in its form for several views (Witten and Tibshirani, 2009)" : ""}, with ${bounds}.${chosen} After each component, each view was deflated by its own scores.`,
    references: several ? ["witten", "wittenSeveral"] : ["witten"],
  };
}
