/** What a run is, apart from what it has found. */
import crc from "crc-32";
import { bySeverity, note, type Diagnostic } from "../common/diagnostics";
import { joinedByAnd } from "../common/format";
import type { Views } from "../common/views";
import type { DataShape } from "../data/dataset";
import type { Fingerprints } from "../data/fingerprints";
import { builtInOf } from "../data/sets/registry";
import { FILE_SETTINGS, inViewSlots, SLOTS, type Slot } from "../data/slots";
import { UNNAMED } from "../data/view-names";
import { checkCounts, resolveSettings, type Choices } from "./choices";
import type { CrossValidation } from "./cross-validation";
import { builtInDiagnostics, diagnosticsFor, type DataSummary } from "./data-summary";
import { shapeFor } from "./preflight";
import { choicesMade, type RunState } from "./run-state";
import type { Settings } from "./settings-table";

/** Which of a user's files give the rows, and in which places. */
export interface Origin {
  /** For people to read. */
  name: string;
  files: string[];
  /** The name of the file in each slot. */
  slots: Partial<Record<Slot, string>>;
  /** Whether the views are folders of pictures or recordings. */
  inFolders?: boolean;
  /** In the page: a digest of the files' contents, under which the browser may keep them. */
  filesKey?: string;
}

/** What people would call these files: those of the views. */
export function nameOfFiles(slots: Origin["slots"]): string {
  return joinedByAnd(new Set(inViewSlots(slots)));
}

export interface UserData extends Origin, Fingerprints {
  /** The pairs that were left out, where that was recorded. */
  dropped?: number;
  viewNames?: Views<string>;
  /** Its questions are those that had no answer when the run began. */
  diagnostics: Diagnostic[];
}

export interface RunSpec {
  settings: Settings;
  /** Only the settings that the user set. */
  choices: Choices;
  shape: DataShape;
  userData?: UserData;
  /** What sets the run apart within a sweep. */
  label?: string;
  /** For the run that ends a study of folds. */
  crossValidation?: CrossValidation;
}

/** For a user's data, `source` holds what is known of it under these choices. */
export function specFor(
  choices: Choices,
  source?: { summary: DataSummary; origin: Origin },
  crossValidation?: CrossValidation,
): RunSpec {
  checkCounts(choices);
  const settings = resolveSettings(choices, source?.summary);
  const spec = {
    settings,
    choices,
    shape: shapeFor(settings, source?.summary)!,
    ...(crossValidation && { crossValidation }),
  };
  if (!source) return spec;
  const { summary, origin } = source;
  const { fingerprint, viewPrints, dropped, viewNames } = summary;
  const diagnostics = diagnosticsFor(summary, choices, Boolean(crossValidation));
  return {
    ...spec,
    userData: { ...origin, fingerprint, viewPrints, dropped, viewNames, diagnostics },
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
  const places = SLOTS.filter((slot, place) => place < FILE_SETTINGS.length || slots[slot]).map(
    (slot) => slots[slot] ?? "",
  );
  return (crc.str(JSON.stringify([filesKey, places])) >>> 0).toString(36);
}

/** What prose and charts call a run's views. */
export function namesOfViews({ settings, userData }: Pick<RunSpec, "settings" | "userData">): Views<string> {
  return userData?.viewNames ?? builtInOf(settings)?.keys ?? UNNAMED;
}

/** The spec alone, of something that holds more. */
export function specIn({ settings, choices, shape, userData, label, crossValidation }: RunSpec): RunSpec {
  return { settings, choices, shape, userData, label, crossValidation };
}

/** All that there is to tell of a run: of its data, of its training, and of what its method chose. */
export function diagnosticsOf({ userData, settings }: RunSpec, state?: RunState) {
  const chosen = state
    ? choicesMade(state, [settings.method]).map((said) => note("chosen-setting", {}, said))
    : [];
  return bySeverity([
    ...(userData?.diagnostics ?? builtInDiagnostics(settings)),
    ...(state?.diagnostics ?? []),
    ...chosen,
  ]);
}
