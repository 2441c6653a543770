/** Whether some choices make sense together. The link, the command and the library all ask here. */
import { type Diagnostic, warning } from "../common/diagnostics";
import { mention, say, type Wording } from "../common/wording";
import { READING_SETTINGS } from "../data/settings";
import { inSentence, METHOD_NAMES, type MethodName, METHODS, methodsOf } from "../methods/registry";
import { type Choices, onlyFor, resolveSettings } from "./choices";
import { presetFamily } from "./presets";
import type { SettingName, Settings } from "./settings-table";

/** A warning for each choice that can have no effect. Each front end decides which of them it refuses. */
export function validate(
  choices: Choices,
  { arrays = false, names = Object.keys(choices) as SettingName[] } = {},
): Diagnostic[] {
  const settings = resolveSettings(arrays ? { ...choices, dataset: "own" } : choices);
  const { dataset, preset } = settings;
  const overridden: Partial<Record<SettingName, Wording>> =
    METHODS[settings.method].ineffective?.(
      settings,
      (name) => dataset === "own" && preset === "none" && !(name in choices),
    ) ?? {};
  return names.flatMap((setting) => {
    const [owner, named] = [onlyFor(setting) ?? dataset, mention(setting)];
    const unused = (code: string, why: Wording) => warning(code, { setting }, say`${named} ${why}`);
    if (setting === "preset" && dataset === "own" && ![undefined, "speech"].includes(presetFamily(preset)))
      return unused("other-data", `${preset} is a recipe for MNIST, and does not apply to your own data.`);
    if (owner !== dataset)
      return unused(
        "other-data",
        owner === "own"
          ? say`is for your own data, which needs ${mention("x")} or ${mention("view")}, and no other ${mention("dataset")}.`
          : say`is for ${mention("dataset")} ${owner}.`,
      );
    if (arrays && (setting in READING_SETTINGS || (setting === "dataset" && choices.dataset !== "own")))
      return unused("for-files", "is for files or built-in data, and fit takes arrays.");
    return overridden[setting] ? unused("no-effect", say`has no effect. ${overridden[setting]}`) : [];
  });
}

/** Why a setting of the `owner` does nothing in a run of `method`. */
export function whyUnused(owner: MethodName, method: MethodName): Wording {
  return say`is for ${inSentence(owner)}, and this run fits ${inSentence(method)}. To use it, ${mention("method", "set")} to ${owner}.`;
}

/** Where the method was left to the lab, a warning for each choice that belongs to another. The data may decide it, so this needs the final settings. */
export function ofOtherMethods(choices: Choices, settings: Settings): Diagnostic[] {
  if (choices.method) return [];
  return (Object.keys(choices) as SettingName[]).flatMap((setting) => {
    const owner = METHOD_NAMES.find((method) => setting in METHODS[method].settings);
    if (!owner || methodsOf(settings).includes(owner)) return [];
    const why = whyUnused(owner, settings.method);
    return warning("no-effect", { setting }, say`${mention(setting)} has no effect. It ${why}`);
  });
}
