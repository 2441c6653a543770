import { componentsAtChance } from "../../analysis/verdict/chance";
import type { Verdict } from "../../analysis/verdict/verdict";
import type { MethodName } from "../../methods/registry";
import { useSession } from "../engine-client";
import { useAnswer } from "./use-answer";

/** The current run's components, counted from 0, that its verdict cannot tell from chance. A fold follows its study. */
export function useAtChance(method: MethodName): number[] {
  const pooled = usePooledVerdict()?.methods.find((each) => each.method === method);
  const ofRun = useAnswer("atChance", method);
  return (pooled ? componentsAtChance(pooled) : ofRun) ?? [];
}

/** The verdict on all the folds, if the current run is one of them. */
export function usePooledVerdict(): Verdict | undefined {
  return useSession(({ current, studies }) =>
    current?.label ? undefined : studies.find(({ key }) => key === current?.study?.key)?.study.verdict,
  );
}

/** Gives a component's number as it is to be shown: "3", or "3 (at chance)". */
export function useComponentNumber(method: MethodName): (component: number) => string {
  const atChance = useAtChance(method);
  return (component) => `${component + 1}${atChance.includes(component) ? " (at chance)" : ""}`;
}
