/** What a run is, apart from what it has found. */
import crc from "crc-32";
import type { DataShape } from "../data/dataset";
import { type Query, type Remarks, type Slot, SLOTS } from "../data/own/options";
import { type Choices, resolveSettings } from "./choices";
import { shapeFor } from "./outlook";
import { type OwnSummary, remarksFor } from "./own-data";
import type { Settings } from "./settings-table";

/** Which of a user's files give the rows, and in which places. */
export interface Origin {
  /** For people to read. */
  name: string;
  files: string[];
  /** The name of the file in each slot. */
  slots: Partial<Record<Slot, string>>;
  /** In the page: a digest of the files' contents, under which the browser may keep them. */
  filesKey?: string;
}

export interface OwnHeading extends Origin, Remarks {
  /** A number by which to know the prepared rows again. */
  fingerprint: number;
  /** The pairs that were left out, where that was recorded. */
  dropped?: number;
  /** Questions about the data that had no answer when the run began. */
  queries?: Query[];
}

export interface RunHeading {
  settings: Settings;
  /** Only the settings that the user set. */
  choices: Choices;
  shape: DataShape;
  own?: OwnHeading;
  /** What sets the run apart within a sweep. */
  label?: string;
}

/** For a user's data, `own` holds what is known of it under these choices. */
export function headingFor(choices: Choices, own?: { summary: OwnSummary; origin: Origin }): RunHeading {
  const settings = resolveSettings(choices, own?.summary);
  const heading = { settings, choices, shape: shapeFor(settings, own?.summary)! };
  if (!own) return heading;
  const { summary, origin } = own;
  const { fingerprint, dropped, queries } = summary;
  return { ...heading, own: { ...origin, ...remarksFor(summary, settings), fingerprint, dropped, queries } };
}

/** The same for two runs only if they are on the same data set, or on the same files. */
export function dataOf({ settings, own }: { settings: Pick<Settings, "dataset">; own?: Origin }): string {
  return settings.dataset === "own" ? `own ${own?.filesKey ?? own?.name}` : settings.dataset;
}

/** Column roles hold only for these files in these slots. */
export function layoutOf({ filesKey, slots }: Origin): string {
  const places = SLOTS.map((slot) => slots[slot] ?? "");
  return (crc.str(JSON.stringify([filesKey, places])) >>> 0).toString(36);
}

/** The heading alone, of something that holds more. */
export function headingIn({ settings, choices, shape, own, label }: RunHeading): RunHeading {
  return { settings, choices, shape, own, label };
}
