/** What a run is, apart from what it has found. */
import crc from "crc-32";
import type { DataShape } from "../data/dataset";
import { type Question, type Remarks, type Slot, SLOTS } from "../data/options";
import { type Choices, resolveSettings } from "./choices";
import { shapeFor } from "./preflight";
import { type DataSummary, remarksFor } from "./data-summary";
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

export interface UserData extends Origin, Remarks {
  /** A number by which to know the prepared rows again. */
  fingerprint: number;
  /** The pairs that were left out, where that was recorded. */
  dropped?: number;
  /** Questions about the data that had no answer when the run began. */
  queries?: Question[];
}

export interface RunSpec {
  settings: Settings;
  /** Only the settings that the user set. */
  choices: Choices;
  shape: DataShape;
  userData?: UserData;
  /** What sets the run apart within a sweep. */
  label?: string;
}

/** For a user's data, `own` holds what is known of it under these choices. */
export function specFor(choices: Choices, source?: { summary: DataSummary; origin: Origin }): RunSpec {
  const settings = resolveSettings(choices, source?.summary);
  const spec = { settings, choices, shape: shapeFor(settings, source?.summary)! };
  if (!source) return spec;
  const { summary, origin } = source;
  const { fingerprint, dropped, queries } = summary;
  return {
    ...spec,
    userData: { ...origin, ...remarksFor(summary, settings), fingerprint, dropped, queries },
  };
}

/** The same for two runs only if they are on the same data set, or on the same files. */
export function dataOf({
  settings,
  userData,
}: {
  settings: Pick<Settings, "dataset">;
  userData?: Origin;
}): string {
  return settings.dataset === "own" ? `own ${userData?.filesKey ?? userData?.name}` : settings.dataset;
}

/** Column roles hold only for these files in these slots. */
export function layoutOf({ filesKey, slots }: Origin): string {
  const places = SLOTS.map((slot) => slots[slot] ?? "");
  return (crc.str(JSON.stringify([filesKey, places])) >>> 0).toString(36);
}

/** The heading alone, of something that holds more. */
export function specIn({ settings, choices, shape, userData, label }: RunSpec): RunSpec {
  return { settings, choices, shape, userData, label };
}
