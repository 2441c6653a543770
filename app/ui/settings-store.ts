import { create } from "zustand";
import { formatLink, parseLink } from "../experiment/link";
import { type Choices, formatSetting, parseSetting, resolveSettings } from "../experiment/settings";
import { SETTINGS, type SettingName, type Settings } from "../experiment/settings-table";

interface SettingsState {
  choices: Choices;
  settings: Settings;
  /** Fields that hold text which is not a valid value. Nothing trains while there are any. */
  invalid: Choices;
  linkProblems: string[];
}

function fromLink(): SettingsState {
  const { choices, problems } = parseLink(location.hash);
  return { choices, settings: resolveSettings(choices), invalid: {}, linkProblems: problems };
}

/** The settings for the next run. The link always holds them. */
export const useSettings = create<SettingsState>(fromLink);

addEventListener("hashchange", () => useSettings.setState(fromLink()));

function commit(choices: Choices, invalid: Choices): void {
  useSettings.setState({ choices, settings: resolveSettings(choices), invalid, linkProblems: [] });
  history.replaceState(null, "", formatLink(choices));
}

function without(choices: Choices, name: SettingName): Choices {
  return Object.fromEntries(Object.entries(choices).filter(([key]) => key !== name));
}

export function choose(name: SettingName, text: string): void {
  const { choices, invalid } = useSettings.getState();
  if (SETTINGS[name].type.parse(text.trim()) === undefined) {
    useSettings.setState({ invalid: { ...invalid, [name]: text } });
    return;
  }
  // The link holds only what differs from the preset.
  const others = without(choices, name);
  const value = formatSetting(name, parseSetting(name, text));
  const isUsual = name !== "dataset" && value === formatSetting(name, resolveSettings(others)[name]);
  commit(isUsual ? others : { ...others, [name]: value }, without(invalid, name));
}

/** The choices that say where and how a recipe runs, and so outlast a change of preset. */
export const BESIDE_PRESET: SettingName[] = ["dataset", "seed", "backend"];

export function choosePreset(preset: string): void {
  const kept = Object.entries(useSettings.getState().choices).filter(([name]) =>
    BESIDE_PRESET.includes(name as SettingName),
  );
  commit({ ...Object.fromEntries(kept), preset }, {});
}

export function restoreChoices(choices: Choices): void {
  commit(choices, {});
}

export function dismissLinkProblems(): void {
  const { choices, invalid } = useSettings.getState();
  commit(choices, invalid);
}
