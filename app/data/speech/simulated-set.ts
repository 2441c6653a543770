import { forViews } from "../../common/views";
import type { Dataset } from "../dataset";
import { prepare } from "../prepare";
import type { RowSettings } from "../sets/built-in";
import { DATA_SETTINGS } from "../settings";
import type { Tables } from "../sources/table-reader";
import { type UtterancePreview, previewOf } from "./preview";
import { framesOf, tablesOf } from "./recordings";
import { simulatedName, simulatedRecording } from "./simulated";
import { SIMULATED_UTTERANCES } from "./simulated-shape";

let tables: Tables | undefined;

/** The recordings never change. The seed only deals them into splits. */
export function simulatedRows({ folds, fold, seed, "train-rows": rows }: RowSettings): Dataset {
  tables ??= tablesOf(
    Array.from({ length: SIMULATED_UTTERANCES }, (_, index) => framesOf(simulatedRecording(index))),
  );
  const usual = Object.entries(DATA_SETTINGS).map(([name, { type, fallback }]) => {
    const value = type.parse(typeof fallback === "string" ? fallback : "");
    return [name, type.each ? forViews(value as unknown[], 2) : value];
  });
  const options = { folds, fold, seed, "train-rows": rows, split: [60, 20, 20], "data-version": 1 };
  return prepare(tables, { ...Object.fromEntries(usual), ...options }).data;
}

export function simulatedUtterance(name = ""): UtterancePreview {
  const names = Array.from({ length: SIMULATED_UTTERANCES }, (_, index) => simulatedName(index));
  return previewOf(simulatedRecording(Math.max(0, names.indexOf(name))), names);
}
