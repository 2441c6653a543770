/** A run with all that it takes to use it again. format.ts says how that is written down. */
import type { Pair } from "../common/pair";
import type { Preparation } from "../data/details";
import { METHODS, METHOD_NAMES, type MethodName } from "../methods/registry";
import type { RunHeading } from "../run/heading";
import type { Report, RunState } from "../run/report";

export interface StoredFile {
  name: string;
  bytes: Uint8Array;
}

export interface SavedRun extends RunHeading {
  preparations: Pair<Preparation>;
  state: RunState;
  /** The user's files, only if they asked for them. */
  files?: StoredFile[];
  /** What `--json` printed, for a run from the command or the library. */
  result?: object;
}

/** What a list of runs shows. `without` holds the methods whose weights were left out. */
export type Outline = RunHeading & { report: Report; without: MethodName[] };

export function lackingWeights({ report, encoders }: RunState): MethodName[] {
  return METHOD_NAMES.filter((method) => report.scores[method] && !encoders[method]);
}

/** Takes out the user's files, and the weights that hold rows of them, but for those of the method `spared`. */
export function withoutRows(run: SavedRun, spared?: MethodName): SavedRun {
  if (!run.own) return run;
  const encoders = { ...run.state.encoders };
  for (const method of METHOD_NAMES)
    if (METHODS[method].heldRows && method !== spared) delete encoders[method];
  return { ...run, files: undefined, state: { ...run.state, encoders } };
}
