import { aboveChance } from "../../analysis/verdict/chance";
import type { MethodName } from "../../methods/registry";
import { useAnswer } from "./use-answer";
import { useEvidence } from "./use-chance";

/** Undefined without labels that are classes, or with no component above chance. */
export function useClustering(method: MethodName) {
  return useAnswer("clustering", method, aboveChance(useEvidence(method)));
}
