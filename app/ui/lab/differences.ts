/** What tells the runs in the table apart. */

import { METHOD_SETTINGS, METHODS } from "../../methods/registry";
import { onlyFor, textOf } from "../../run/choices";
import { PRESETS } from "../../run/presets";
import { dataOf } from "../../run/run-spec";
import { SETTING_NAMES, type SettingName, type Settings, SETTINGS } from "../../run/settings-table";
import type { RunRecord } from "../../worker/session/session-view";

/** These have a column of their own, or are said in a run's first words. */
const SAID: SettingName[] = [
  "preset",
  "dataset",
  "method",
  "hidden",
  "k",
  "ridge",
  "iterations",
  "epochs",
  "baselines",
  "fold",
];

function bearsOn(name: SettingName, { method, dataset }: Settings): boolean {
  const ofAMethod = name in METHOD_SETTINGS;
  return ofAMethod ? name in METHODS[method].settings : (onlyFor(name) ?? dataset) === dataset;
}

/**
 * The run's value of each setting in which the runs on its data differ. A default that merely follows from another
 * setting is left out.
 */
export function differencesOf(run: RunRecord, all: RunRecord[]): string[] {
  if (run.crossValidation) return [];
  const peers = all.filter((other) => dataOf(other) === dataOf(run) && !other.crossValidation);
  const names = SETTING_NAMES.filter(
    (name) => !SAID.includes(name) && !SETTINGS[name].commandOnly && bearsOn(name, run.settings),
  );
  const differing = names.filter((name) => {
    const rivals = peers.filter(({ settings }) => bearsOn(name, settings));
    const set = ({ choices, settings: { preset } }: RunRecord) =>
      name in choices || (preset !== "none" && name in PRESETS[preset].settings);
    return (
      rivals.some(set) && rivals.some(({ settings }) => textOf(settings, name) !== textOf(run.settings, name))
    );
  });
  const { fold } = run.settings;
  return [
    ...differing.map((name) => `${name} ${textOf(run.settings, name) || "none"}`),
    ...(fold > 0 ? [`fold ${fold}`] : []),
  ];
}
