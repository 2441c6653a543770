/** A sweep repeats a run with one setting changed. */
import { badInput } from "../common/errors";
import { say } from "../common/wording";
import type { DataShape } from "../data/dataset";
import { FILE_SETTINGS } from "../data/slots";
import type { Sweep } from "../methods/method";
import { METHOD_NAMES, METHODS } from "../methods/registry";
import { checkChoice, isSettingName } from "../run/choices";
import { SETTINGS, type SettingName, type Settings } from "../run/settings-table";
import { whyUnused } from "../run/validate";
import type { Variation } from "./study";

const MOST_VALUES = 8;
/** These say which rows there are, or how many runs, so the runs of a sweep share them. */
const FIXED: SettingName[] = [
  "dataset",
  "preset",
  "folds",
  "baselines",
  "view",
  "view-test",
  ...FILE_SETTINGS,
];

/** The sweeps that suit the method, with the values to offer. */
export function sweepsFor(settings: Settings): Record<string, Sweep<Settings>> {
  const tenths = [30, 10, 3, 1].map((share) => Math.round(settings["train-rows"] / share));
  return {
    ...METHODS[settings.method].sweeps(settings),
    "train-rows": { values: tenths.filter((rows) => rows >= 20).join(" ") },
  };
}

/** Refuses what cannot be varied, or would give the same run each time. */
export function checkVaried(name: string, settings: Settings): void {
  if (FIXED.some((each) => each === name)) throw badInput(`A sweep cannot vary ${name}.`);

  const owner = METHOD_NAMES.find(
    (method) =>
      Object.hasOwn(METHODS[method].settings, name) || METHODS[method].sweeps(settings)[name]?.derived,
  );
  if (owner && owner !== settings.method && !Object.hasOwn(sweepsFor(settings), name))
    throw badInput(say`${name} ${whyUnused(owner, settings.method)}`);
}

/** The changes for each of the values, which spaces separate. Commas do too, unless they are part of a value. */
export function sweepRuns(name: string, text: string, settings: Settings, shape: DataShape): Variation[] {
  checkVaried(name, settings);
  const { derived, shared } = sweepsFor(settings)[name] ?? {};
  const holdsCommas = isSettingName(name) && SETTINGS[name].type.parse("1,1") !== undefined;
  if (!holdsCommas && (/\d,0\d/.test(text) || (/\d,\d/.test(text) && /\d,?\s+\d/.test(text))))
    throw badInput(
      `In "${text}", a comma could be a decimal mark. Write a point, as in 0.001, and put spaces between the values.`,
    );
  const choices = isSettingName(name) ? SETTINGS[name].type.choices : undefined;
  // The page spells some choices in two words, and some with a remark in brackets.
  const joined =
    choices?.reduce(
      (all, each) => all.replace(RegExp(each.replaceAll("-", "\\W"), "gi"), each),
      text.replace(/\(.*?\)/g, ""),
    ) ?? text;
  const values = [
    ...new Set(
      joined
        .split(holdsCommas ? /,?\s+/ : /[\s,]+/)
        .filter(Boolean)
        .map((value) => (choices && checkChoice(name, value)[name as SettingName]) ?? value),
    ),
  ];
  const variations = values.map(
    (value) =>
      derived?.vary(value, settings, shape) ?? {
        label: /^\d/.test(value) ? `${name} ${value}` : value,
        changes: checkChoice(name, value),
      },
  );
  if (values.length < 2 || values.length > MOST_VALUES)
    throw badInput(`Give from 2 to ${MOST_VALUES} values, separated by spaces.`);
  const common = shared?.(values) ?? {};
  const suffix = Object.entries(common)
    .map((setting) => `, ${setting.join(" ")}`)
    .join("");
  return variations.map(({ label, changes }) => ({
    label: label + suffix,
    changes: { ...common, ...changes },
  }));
}
