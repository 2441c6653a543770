/** Every method, simplest first. Adding one takes a folder beside this file, and its name here. */
import type { AllOf, SettingsPart } from "../settings/setting";
import { cca } from "./cca/method";
import type { CommonSettings } from "./common-settings";
import { dcca } from "./dcca/method";
import { kcca } from "./kcca/method";
import { type DataFacts, FEW_ROWS, type Method } from "./method";
import { scca } from "./scca/method";

const REGISTERED = { cca, scca, kcca, dcca };

export type MethodName = keyof typeof REGISTERED;
type Parts<Each> = Each extends Method<infer Values, infer Details> ? [Values, Details] : never;
type EachMethod = Parts<(typeof REGISTERED)[MethodName]>;
export type MethodSettings = AllOf<EachMethod[0]>;
export type MethodDetails = Partial<AllOf<EachMethod[1]>>;

/** Each method reads only its own part of all the methods' settings. */
export const METHODS = REGISTERED as unknown as Record<MethodName, Method<MethodSettings, MethodDetails>>;
export const METHOD_NAMES = Object.keys(REGISTERED) as MethodName[];
export const METHOD_SETTINGS: SettingsPart<MethodSettings, MethodSettings & CommonSettings> = Object.assign(
  {},
  ...Object.values(METHODS).map(({ settings }) => settings),
);

export const USUAL_METHOD: MethodName = "dcca";

export function usualMethodFor({ shape, classical }: DataFacts): MethodName {
  return shape.rows.train < FEW_ROWS || classical ? "cca" : USUAL_METHOD;
}

export type Baselines = MethodName | "both" | "none";
export const BASELINE_NAMES = METHOD_NAMES.filter((name) => METHODS[name].baseline);

/** Any method that is fitted in one go can be asked for beside another. */
export const COMPARABLE_NAMES = METHOD_NAMES.filter((name) => !METHODS[name].schedule);

/** The baselines that are simpler than the method. */
export function usualBaselines(method: MethodName): Baselines {
  const simpler = BASELINE_NAMES.filter((name) => METHOD_NAMES.indexOf(name) < METHOD_NAMES.indexOf(method));
  return simpler.length > 1 ? "both" : (simpler[0] ?? "none");
}

/** The method and its baselines, simplest first. */
export function methodsOf({ method, baselines }: { method: MethodName; baselines: Baselines }): MethodName[] {
  return METHOD_NAMES.filter(
    (each) => each === method || each === baselines || (baselines === "both" && METHODS[each].baseline),
  );
}

/** "Linear CCA", to open a sentence or stand alone. */
export function titleOf(method: MethodName): string {
  return `${METHODS[method].adjective} CCA`;
}

/** "linear CCA", within a sentence. */
export function inSentence(method: MethodName): string {
  return `${METHODS[method].adjective.toLowerCase()} CCA`;
}
