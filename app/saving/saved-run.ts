/** A run with all that it takes to use it again. format.ts says how that is written down. */
import type { Views } from "../common/views";
import type { Preprocessor } from "../data/preprocessing/preprocessor";
import { METHODS, METHOD_NAMES, type MethodName } from "../methods/registry";
import type { RunSpec } from "../run/run-spec";
import type { Fit, RunState } from "../run/run-state";

export interface StoredFile {
  name: string;
  bytes: Uint8Array;
}

export interface SavedRun extends RunSpec {
  preprocessors: Views<Preprocessor>;
  fit: Fit;
  /** The user's files, only if they asked for them. */
  files?: StoredFile[];
  /** What `--json` printed, for a run from the command or the library. */
  result?: object;
}

/** What a list of runs shows. `without` holds the methods whose weights were left out. */
export type RunListing = RunSpec & { state: RunState; without: MethodName[] };

export function lackingWeights({ state, encoders }: Fit): MethodName[] {
  return METHOD_NAMES.filter((method) => state.scores[method] && !encoders[method]);
}

/** Takes out the user's files, and the weights that hold rows of them, but for those of the method `spared`. */
export function withoutRows(run: SavedRun, spared?: MethodName): SavedRun {
  if (!run.userData) return run;
  const encoders = { ...run.fit.encoders };
  for (const method of METHOD_NAMES)
    if (METHODS[method].heldRows && method !== spared) delete encoders[method];
  return { ...run, files: undefined, fit: { ...run.fit, encoders } };
}
