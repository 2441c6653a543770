import type { Dataset } from "../dataset";
import type { Tables } from "../own/library";
import type { DataOptions } from "../own/options";
import { prepare } from "../own/prepare";
import { framesOf, tablesOf } from "./recordings";
import { simulatedRecording } from "./simulated";
import { SIMULATED_UTTERANCES } from "./simulated-shape";

let tables: Tables | undefined;

/** The recordings never change. The seed only deals them into splits. */
export function simulatedSpeech(options: DataOptions): Dataset {
  tables ??= tablesOf(
    Array.from({ length: SIMULATED_UTTERANCES }, (_, index) => framesOf(simulatedRecording(index))),
  );
  return prepare(tables, { ...options, split: [60, 20, 20] }).data;
}
