import { LabError } from "../common/errors";
import { PRESETS } from "./presets";
import { SETTINGS, SETTING_NAMES, type Setting, type SettingName, type Settings } from "./settings-table";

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

export function formatSettings(settings: Settings): Choices {
  return Object.fromEntries(SETTING_NAMES.map((name) => [name, formatSetting(name, settings[name])]));
}

export function sameSettings(a: Settings, b: Settings): boolean {
  return SETTING_NAMES.every((name) => formatSetting(name, a[name]) === formatSetting(name, b[name]));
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

export function resolveSettings(choices: Choices): Settings {
  const preset = parseSetting("preset", choices.preset ?? "none");
  const texts: Choices = { ...(preset === "none" ? {} : PRESETS[preset].settings), ...choices };
  const settings = {} as Settings;
  const resolve = <Name extends SettingName>(name: Name) => {
    const { fallback }: Setting<Settings[Name]> = SETTINGS[name];
    const source = texts[name] ?? fallback;
    settings[name] = typeof source === "string" ? parseSetting(name, source) : source.value(settings);
  };
  SETTING_NAMES.forEach(resolve);
  return settings;
}
