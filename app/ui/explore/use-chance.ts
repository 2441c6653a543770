import { componentsAtChance } from "../../analysis/verdict/chance";
import type { MethodEvidence, Verdict } from "../../analysis/verdict/verdict";
import type { MethodName } from "../../methods/registry";
import { useSession } from "../engine-client";
import { useAnswer } from "./use-answer";

/** The current run's components, counted from 0, that its verdict cannot tell from chance. A fold follows its study. */
export function useAtChance(method: MethodName): number[] {
  const pooled = usePooledVerdict()?.methods.find((each) => each.method === method);
  const ofRun = useAnswer("atChance", method);
  return (pooled ? componentsAtChance(pooled) : ofRun) ?? [];
}

/** The verdict on all the folds, if the current run is one of them, or the one that they ended with. */
export function usePooledVerdict(): Verdict | undefined {
  return useSession(({ current, studies }) =>
    current?.label
      ? undefined
      : ((current?.crossValidation?.verdict as Verdict | undefined) ??
        studies.find(({ key }) => key === current?.study?.key)?.study.verdict),
  );
}

/** What the verdict says of a method: that on all the folds, if there is one. */
export function useEvidence(method: MethodName): MethodEvidence | undefined {
  const [pooled, ofRun] = [usePooledVerdict(), useAnswer("verdict")];
  return (pooled ?? ofRun)?.methods.find((each) => each.method === method);
}

/** Gives a component's number as it is to be shown: "3", or "3 (at chance)". */
export function useComponentNumber(method: MethodName): (component: number) => string {
  const atChance = useAtChance(method);
  return (component) => `${component + 1}${atChance.includes(component) ? " (at chance)" : ""}`;
}
