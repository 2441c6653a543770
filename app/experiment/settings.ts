import { LabError } from "../common/errors";
import { BUILT_IN } from "./built-in";
import { DATA_SETTINGS } from "./data-settings";
import { METHODS } from "./methods";
import type { OwnSummary } from "./own-data";
import { PRESETS } from "./presets";
import {
  MOST_ROWS,
  SETTINGS,
  SETTING_NAMES,
  type Setting,
  type SettingName,
  type Settings,
  usualDataset,
} from "./settings-table";

/** The settings that a user has set, as text. The rest come from the preset and the defaults. */
export type Choices = Partial<Record<SettingName, string>>;

export function isSettingName(name: string): name is SettingName {
  return Object.hasOwn(SETTINGS, name);
}

export function parseSetting<Name extends SettingName>(name: Name, text: string): Settings[Name] {
  const { type } = SETTINGS[name];
  const value = type.parse(text.trim());
  if (value === undefined) {
    throw new LabError("bad-input", `"${text}" is not a valid value for ${name}. It takes ${type.expects}.`);
  }
  return value;
}

export function formatSetting<Name extends SettingName>(name: Name, value: Settings[Name]): string {
  return SETTINGS[name].type.format(value);
}

/** Every setting that bears on the data set in use. Paths are left out, so that a result does not depend on them. */
export function formatSettings(settings: Settings): Choices {
  const names = SETTING_NAMES.filter(
    (name) => !SETTINGS[name].commandOnly && [undefined, settings.dataset].includes(onlyFor(name)),
  );
  const texts: Choices = Object.fromEntries(names.map((name) => [name, formatSetting(name, settings[name])]));
  const ridge = texts[METHODS[settings.method].ridge]!;
  if (SETTINGS.ridge.type.parse(ridge)) texts.ridge = ridge;
  else delete texts.ridge;
  return texts;
}

/** The one data set that a setting bears on, if it does not bear on all. */
export function onlyFor(name: SettingName): Settings["dataset"] | undefined {
  if (name === "nonlinearity" || name === "data-noise") return "synthetic";
  return name in DATA_SETTINGS ? "own" : undefined;
}

export function sameSettings(
  a: Settings,
  b: Settings,
  names: readonly SettingName[] = SETTING_NAMES,
): boolean {
  return names.every((name) => formatSetting(name, a[name]) === formatSetting(name, b[name]));
}

export function onlyChoices(choices: Choices, names: readonly SettingName[]): Choices {
  return Object.fromEntries(Object.entries(choices).filter(([name]) => names.includes(name as SettingName)));
}

export function withoutChoices(choices: Choices, names: readonly SettingName[]): Choices {
  return Object.fromEntries(Object.entries(choices).filter(([name]) => !names.includes(name as SettingName)));
}

/** Checks one named value from outside, such as a link parameter or a flag. */
export function checkChoice(name: string, text: string): Choices {
  if (!isSettingName(name)) {
    throw new LabError(
      "bad-input",
      `There is no setting called "${name}". The settings are ${SETTING_NAMES.join(", ")}.`,
    );
  }
  parseSetting(name, text);
  return { [name]: text.trim() };
}

/** The user's choices come first, then the preset, then the defaults that fit the data, and then the table's. */
export function resolveSettings(choices: Choices, own?: OwnSummary): Settings {
  const preset = parseSetting("preset", choices.preset ?? "none");
  const dataset = parseSetting("dataset", choices.dataset ?? usualDataset(choices.x, preset));
  const { defaults, mostRows = Infinity } =
    dataset === "own" ? { defaults: own?.defaults, mostRows: own?.availableRows } : BUILT_IN[dataset];
  const recipe: Choices = preset === "none" ? {} : PRESETS[preset].settings;
  const method = parseSetting("method", choices.method ?? recipe.method ?? defaults?.method ?? "dcca");
  const texts: Choices = {
    ...defaults,
    ...recipe,
    ...(choices.ridge && { [METHODS[method].ridge]: choices.ridge }),
    ...choices,
  };
  texts["train-rows"] = String(
    Math.min(parseSetting("train-rows", texts["train-rows"] ?? String(MOST_ROWS)), mostRows),
  );
  const settings = {} as Settings;
  const resolve = <Name extends SettingName>(name: Name) => {
    const { fallback }: Setting<Settings[Name]> = SETTINGS[name];
    const source = texts[name] ?? fallback;
    settings[name] = typeof source === "string" ? parseSetting(name, source) : source.value(settings);
  };
  SETTING_NAMES.forEach(resolve);
  return settings;
}
