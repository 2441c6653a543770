/** Every built-in data set. Adding one takes a file beside this one, and its name here. */
import type { AllOf, SettingsPart } from "../../settings/setting";
import type { BuiltIn } from "./built-in";
import { mnist, mnistQuarters, noisyMnist } from "./digits";
import { simulatedSpeech } from "./simulated-speech";
import { synthetic } from "./synthetic";

const REGISTERED = {
  mnist,
  "mnist-quarters": mnistQuarters,
  "noisy-mnist": noisyMnist,
  synthetic,
  "simulated-speech": simulatedSpeech,
};

export type BuiltInName = keyof typeof REGISTERED;
type OwnSettings<Each> = Each extends BuiltIn<infer Values> ? Values : never;
export type BuiltInSettings = AllOf<OwnSettings<(typeof REGISTERED)[BuiltInName]>>;

export const BUILT_IN = REGISTERED as Record<BuiltInName, BuiltIn>;
export const BUILT_IN_NAMES = Object.keys(REGISTERED) as BuiltInName[];
export const BUILT_IN_SETTINGS: SettingsPart<BuiltInSettings> = Object.assign(
  {},
  ...Object.values(BUILT_IN).map(({ settings }) => settings),
);

/** The set that is used when none is named. */
export const USUAL_SET: BuiltInName = "mnist";

/** Undefined for a user's own files. */
export function builtInOf({ dataset }: { dataset: BuiltInName | "own" }): BuiltIn | undefined {
  return dataset === "own" ? undefined : BUILT_IN[dataset];
}
