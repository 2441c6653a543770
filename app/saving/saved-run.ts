/** A run as it is kept, in a file or in the browser. docs/saving.md describes the format. */
import type { Pair } from "../common/pair";
import type { DataShape } from "../data/dataset";
import type { Preparation } from "../data/details";
import type { Features } from "../data/features";
import type { Remarks, Slot } from "../data/own/options";
import { METHODS, METHOD_NAMES, type Method } from "../experiment/methods";
import type { Report } from "../experiment/report";
import type { RunState } from "../experiment/run-state";
import { type Choices, formatSettings, resolveSettings } from "../experiment/settings";
import type { Settings } from "../experiment/settings-table";

export const FORMAT = "dcca-lab run";
export const VERSION = 1;

/** What a list of runs shows. */
export interface RunHeading {
  /** Every setting, so that a change of defaults cannot change the run. */
  settings: Choices;
  /** Only those that the user set. */
  choices: Choices;
  shape: DataShape;
  /** For a user's data: its files' names, what there is to say about it, and a number by which to know it again. */
  own?: Remarks & { name: string; fingerprint: number; files?: string[] };
  /** What sets the run apart within a sweep. */
  label?: string;
}

export interface StoredFiles {
  slots: Partial<Record<Slot, string>>;
  files: { name: string; bytes: Uint8Array }[];
}

export interface SavedRun extends RunHeading {
  format: typeof FORMAT;
  version: typeof VERSION;
  preparations: Pair<Preparation>;
  state: RunState;
  /** Only if the user asked for them. */
  data?: StoredFiles;
}

/** Kernel CCA's landmarks are rows. Of a user's data, they are kept only `withLandmarks`. */
export function savedRun(
  heading: Omit<RunHeading, "settings">,
  settings: Settings,
  preparations: Features["preparations"],
  state: RunState,
  withLandmarks: boolean,
): SavedRun {
  const encoders = { ...state.encoders };
  if (heading.own && !withLandmarks) delete encoders.kcca;
  const { choices, shape, own, label } = heading;
  return {
    format: FORMAT,
    version: VERSION,
    settings: formatSettings(settings),
    choices,
    shape,
    own,
    label,
    preparations,
    state: { ...state, encoders },
  };
}

export function looksLikeRunFile(start: string): boolean {
  return start.includes(`"${FORMAT}"`);
}

export function settingsOf({ settings }: Pick<RunHeading, "settings">): Settings {
  return resolveSettings(settings);
}

/** What the page needs to show a saved run. `without` lists the methods whose weights were left out. */
export type Outline = RunHeading & { report: Report; data?: StoredFiles; without: Method[] };

export function outlineOf({
  settings,
  choices,
  shape,
  own,
  label,
  data,
  state: { report, encoders },
}: SavedRun): Outline {
  const without = METHOD_NAMES.filter((method) => report[METHODS[method].kind] && !encoders[method]);
  return { settings, choices, shape, own, label, data, report, without };
}
