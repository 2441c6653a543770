import { LabError } from "../common/errors";
import type { SavedRun } from "../saving/saved-run";
import { saveTo } from "./save";

export const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** Lets Ctrl-C stop a run that is to be saved, so that its weights so far are kept. A second Ctrl-C ends the process. */
export class Interruption {
  private readonly controller = new AbortController();
  private sofar: (() => SavedRun) | undefined;

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  watch(sofar: () => SavedRun): void {
    this.sofar = sofar;
    for (const name of SIGNALS) process.once(name, this.stop);
  }

  release(): void {
    for (const name of SIGNALS) process.off(name, this.stop);
  }

  /** Saves what there is, and returns the failure to end with. */
  async keep(path: string): Promise<LabError> {
    const run = this.sofar!();
    const { state, encoders } = run.fit;
    if (!encoders[run.settings.method])
      return new LabError(
        "interrupted",
        `Stopped before there were weights to keep. ${path} was not written.`,
      );
    await saveTo(path, run);
    const place =
      state.phase === "finished" ? "" : ` at ${state.unit} ${state.iteration} of ${state.iterations}`;
    return new LabError(
      "interrupted",
      `Stopped${place}. The weights so far are in ${path}. Drop it on the page to go on.`,
    );
  }

  private readonly stop = () => this.controller.abort();
}
