import { create } from "zustand";
import type { DataShape } from "../data/dataset";
import { builtInShape } from "../experiment/built-in";
import { DATA_SETTING_NAMES } from "../experiment/data-settings";
import { type Display, formatLink, parseLink } from "../experiment/link";
import type { OwnSummary } from "../experiment/own-data";
import {
  type Choices,
  formatSetting,
  onlyChoices,
  parseSetting,
  resolveSettings,
  withoutChoices,
} from "../experiment/settings";
import { SETTINGS, type SettingName, type Settings } from "../experiment/settings-table";

interface SettingsState {
  display: Display;
  choices: Choices;
  settings: Settings;
  /** What is known of the user's data, once some is loaded. Its defaults apply while it is the data set. */
  own?: OwnSummary;
  /** Fields that hold text which is not a valid value. Nothing trains while there are any. */
  invalid: Choices;
  linkProblems: string[];
}

function resolve(choices: Choices, own?: OwnSummary): Settings {
  return resolveSettings(choices, choices.dataset === "own" ? own : undefined);
}

function fromLink(own?: OwnSummary): SettingsState {
  const { choices, problems, display } = parseLink(location.hash);
  return { display, choices, settings: resolve(choices, own), invalid: {}, linkProblems: problems };
}

/** The settings for the next run. The link always holds them. */
export const useSettings = create<SettingsState>(() => fromLink());

addEventListener("hashchange", () => useSettings.setState(({ own }) => fromLink(own)));

/** Undefined for a user's data that has not been loaded. */
export function shapeFor({ settings, own }: Pick<SettingsState, "settings" | "own">): DataShape | undefined {
  return settings.dataset === "own" ? own?.shape : builtInShape(settings);
}

export function isSpeech({ settings: { dataset }, own }: Pick<SettingsState, "settings" | "own">): boolean {
  return dataset === "simulated-speech" || (dataset === "own" && own?.recordings === true);
}

export function describeOwn(own: OwnSummary): void {
  useSettings.setState(({ choices }) => ({ own, settings: resolve(choices, own) }));
}

function commit(choices: Choices, invalid: Choices): void {
  useSettings.setState(({ own }) => ({
    choices,
    settings: resolve(choices, own),
    invalid,
    linkProblems: [],
  }));
  history.replaceState(history.state, "", formatLink(choices, useSettings.getState().display));
}

export function show(changes: Partial<Display>): void {
  const { choices, display } = useSettings.getState();
  location.hash = formatLink(choices, { ...display, ...changes });
}

/** Gives the present link, with some changes to what it displays. */
export function useLinkTo(): (changes: Partial<Display>) => string {
  const { choices, display } = useSettings();
  return (changes) => formatLink(choices, { ...display, ...changes });
}

export function choose(name: SettingName, text: string): void {
  const { choices, invalid, own } = useSettings.getState();
  if (SETTINGS[name].type.parse(text.trim()) === undefined) {
    useSettings.setState({ invalid: { ...invalid, [name]: text } });
    return;
  }
  // The link holds only what differs from the preset.
  const others = withoutChoices(choices, [name]);
  const value = formatSetting(name, parseSetting(name, text));
  const isUsual = name !== "dataset" && value === formatSetting(name, resolve(others, own)[name]);
  commit(isUsual ? others : { ...others, [name]: value }, withoutChoices(invalid, [name]));
}

/** The choices that say where and how a recipe runs, and so outlast a change of preset. */
export const BESIDE_PRESET: SettingName[] = ["dataset", "seed", "backend", ...DATA_SETTING_NAMES];

export function choosePreset(preset: string): void {
  const { choices, settings } = useSettings.getState();
  const data = settings.dataset === "mnist" ? {} : { dataset: settings.dataset };
  commit({ ...onlyChoices(choices, BESIDE_PRESET), ...data, preset }, {});
}

/** A model's settings suit only the data that they were chosen for, so a change of data starts them afresh. */
export function chooseData(choices: Choices): void {
  commit({ ...onlyChoices(useSettings.getState().choices, ["seed", "backend"]), ...choices }, {});
}

export function restoreChoices(choices: Choices): void {
  commit(choices, {});
}

export function dismissLinkProblems(): void {
  const { choices, invalid } = useSettings.getState();
  commit(choices, invalid);
}
