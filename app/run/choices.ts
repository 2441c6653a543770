import { badInput } from "../common/errors";
import { type Views, forViews } from "../common/views";
import { type Wording, mention, say } from "../common/wording";
import { viewKeys } from "../data/named-views";
import { BUILT_IN, BUILT_IN_NAMES, builtInOf } from "../data/sets/registry";
import { DATA_SETTINGS } from "../data/settings";
import { METHODS, type MethodName, USUAL_METHOD } from "../methods/registry";
import type { Texts } from "../settings/setting";
import { splitViews } from "../settings/value-types";
import { PRESETS } from "./presets";
import {
  MOST_ROWS,
  SETTINGS,
  SETTING_NAMES,
  type SettingName,
  type SettingValues,
  type Settings,
  usualDataset,
} from "./settings-table";

/** The settings that a user has set, as text. The rest come from the preset and the defaults. */
export type Choices = Texts<SettingValues>;

const VALUE_NAMES = SETTING_NAMES.filter((name) => name !== "ridge");

export function isSettingName(name: string): name is SettingName {
  return Object.hasOwn(SETTINGS, name);
}

export function parseSetting<Name extends SettingName>(name: Name, text: string): SettingValues[Name] {
  const { type } = SETTINGS[name];
  const value = type.parse(text.trim());
  if (value === undefined) {
    throw badInput(`"${text}" is not a valid value for ${name}. It takes ${type.expects}.`);
  }
  return value;
}

export function formatSetting<Name extends SettingName>(name: Name, value: SettingValues[Name]): string {
  return SETTINGS[name].type.format(value);
}

/** A setting's value, as a flag would take it. */
export function textOf(settings: Settings, name: SettingName): string {
  const named = name === "ridge" ? METHODS[settings.method].ridge : name;
  return named ? formatSetting(named, settings[named]) : "";
}

/** Every setting that bears on the data set in use. Paths are left out, so that a result does not depend on them. */
export function formatSettings(settings: Settings): Choices {
  const names = SETTING_NAMES.filter(
    (name) =>
      !SETTINGS[name].commandOnly &&
      (!SETTINGS[name].optional || textOf(settings, name) !== "") &&
      [undefined, settings.dataset].includes(onlyFor(name)) &&
      (name !== "ridge" || SETTINGS.ridge.type.parse(textOf(settings, name))),
  );
  return Object.fromEntries(names.map((name) => [name, textOf(settings, name)]));
}

/** The one data set that a setting bears on, if it does not bear on all. */
export function onlyFor(name: SettingName): Settings["dataset"] | undefined {
  return name in DATA_SETTINGS ? "own" : BUILT_IN_NAMES.find((each) => name in BUILT_IN[each].settings);
}

export function sameSettings(a: Settings, b: Settings, names: readonly SettingName[] = VALUE_NAMES): boolean {
  return names.every((name) => textOf(a, name) === textOf(b, name));
}

/** Turns `ridge` into the method's own setting, so that a later change of method leaves it behind. */
export function withMethodRidge({ ridge, ...others }: Choices, method: MethodName): Choices {
  const setting = METHODS[method].ridge;
  return ridge && setting ? { [setting]: ridge, ...others } : others;
}

/** Choices for `method`, with changes on top. Each side's `ridge` stays with its own method. */
export function withChanges(choices: Choices, changes: Choices, method: MethodName): Choices {
  const next = parseSetting("method", changes.method ?? method);
  if (next === method && !changes.ridge) return { ...choices, ...changes };
  return { ...withMethodRidge(choices, method), ...withMethodRidge(changes, next) };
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
    throw badInput(`There is no setting called "${name}". They are listed in docs/settings.md.`);
  }
  const [value, { type }] = [parseSetting(name, text), SETTINGS[name]];
  return { [name]: (type.each ?? type).choices ? formatSetting(name, value) : text.trim() };
}

/** Defaults for one `method` that hold together, `unless` one of those settings is named. */
export interface Recipe {
  method: string;
  texts: Choices;
  unless: SettingName[];
}

type DataDefaults = { defaults: Choices; recipes?: Recipe[]; availableRows: number };

export interface Resolved {
  settings: Settings;
  /** A setting that is not listed has the table's default. */
  chosenBy: Partial<Record<SettingName, "user" | "preset" | "data">>;
}

export function resolveSettings(choices: Choices, summary?: DataDefaults): Settings {
  return resolve(choices, summary).settings;
}

/** The user's choices come first, then the preset, then the defaults that fit the data, and then the table's. */
export function resolve(choices: Choices, summary?: DataDefaults): Resolved {
  const preset = parseSetting("preset", choices.preset ?? "none");
  const dataset = parseSetting(
    "dataset",
    choices.dataset ?? usualDataset(Boolean(choices.x || choices.view), preset),
  );
  const { defaults, mostRows = Infinity }: { defaults?: Choices; mostRows?: number } = builtInOf({
    dataset,
  }) ?? {
    defaults: summary?.defaults,
    mostRows: summary?.availableRows,
  };
  const ofPreset: Choices = preset === "none" ? {} : PRESETS[preset].settings;
  // A run from before the recipes is known by its data version, and keeps the defaults that it had.
  const recipes = (dataset === "own" && choices["data-version"] !== "1" && summary?.recipes) || [];
  const method = parseSetting(
    "method",
    choices.method ?? ofPreset.method ?? defaults?.method ?? USUAL_METHOD,
  );
  const followed = recipes.filter(
    (each) => each.method === method && !each.unless.some((name) => choices[name] ?? ofPreset[name]),
  );
  const ofData: Choices = Object.assign({}, defaults, ...followed.map(({ texts }) => texts));
  const layers = Object.entries({ data: ofData, preset: ofPreset, user: withMethodRidge(choices, method) });
  const texts: Choices = Object.assign({}, ...layers.map(([, layer]) => layer));
  const chosenBy = Object.fromEntries(
    layers.flatMap(([who, layer]) => Object.keys(layer).map((name) => [name, who])),
  );
  texts["train-rows"] = String(
    Math.min(parseSetting("train-rows", texts["train-rows"] ?? String(MOST_ROWS)), mostRows),
  );
  const settings = {} as Settings;
  const { length: views } = viewKeysOf({ dataset, view: parseSetting("view", texts.view ?? "") });
  for (const name of VALUE_NAMES) {
    const source = texts[name] ?? SETTINGS[name].fallback;
    const value = typeof source === "string" ? parseSetting(name, source) : source.value(settings);
    Object.assign(settings, { [name]: fittedToViews(name, value, views) });
  }
  return { settings, chosenBy };
}

/** A setting that has a value for each view gets exactly so many. `miscounts` finds those that were given too few or too many. */
export function fittedToViews(name: SettingName, value: unknown, views: number): unknown {
  return SETTINGS[name].type.each ? forViews(value as unknown[], views) : value;
}

/** What the JSON, CSV headers and commands call a run's views. */
export function viewKeysOf(settings: Pick<Settings, "dataset" | "view">): Views<string> {
  const builtIn = builtInOf(settings);
  return builtIn?.keys ?? viewKeys(builtIn ? { view: [] } : settings);
}

/** The settings in use that give neither one value for all the views nor one for each. */
export function miscounts(choices: Choices): { setting: SettingName; wording: Wording }[] {
  const settings = resolveSettings(choices);
  const { length: views } = viewKeysOf(settings);
  const given = { ...(settings.preset !== "none" && PRESETS[settings.preset].settings), ...choices };
  return (Object.entries(given) as [SettingName, string][]).flatMap(([setting, text]) => {
    const count = SETTINGS[setting].type.each ? splitViews(text).length : 1;
    if (count === 1 || count === views || (onlyFor(setting) ?? settings.dataset) !== settings.dataset)
      return [];
    const from = setting in choices ? "" : `, from the preset ${settings.preset}`;
    return {
      setting,
      wording: say`${mention(setting)} has ${count} values${from}, and there are ${views} views. Give one value for all of them, or one for each.`,
    };
  });
}

export function checkCounts(choices: Choices): void {
  const [first] = miscounts(choices);
  if (first) throw badInput(first.wording);
}
