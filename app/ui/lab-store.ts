import { transfer } from "comlink";
import { create } from "zustand";
import { type Failure, LabError } from "../common/errors";
import type { Digit, Download } from "../data/mnist";
import type { Speed } from "../experiment/estimate";
import { type Method, lengthSetting } from "../experiment/methods";
import { remarksFor } from "../experiment/own-data";
import { type Choices, resolveSettings } from "../experiment/settings";
import type { Settings } from "../experiment/settings-table";
import type { RunHeading } from "../saving/saved-run";
import type { BackendState, EngineEvent, StartOptions } from "../worker/engine";
import type { JobState } from "../worker/job";
import { engine, onEngineEvent } from "./engine-client";
import { ownSummaryFor, useOwnData } from "./own-store";
import { shapeFor, useSettings } from "./settings-store";

type RunOptions = StartOptions & Pick<RunHeading, "label">;

export interface RunRecord extends JobState, Omit<RunHeading, "settings"> {
  id: number;
  /** Counts the runs in the table, from 1. */
  number: number;
  settings: Settings;
  isTrial?: boolean;
  /** The saved run that a first visit shows. It is never stored or listed. */
  isExample?: boolean;
  /** The methods whose weights a saved run left out. */
  without?: Method[];
  /** Its key in the browser's storage, once it is there. */
  key?: string;
  /** For a saved run on a user's data, until those files are loaded again. */
  lacksRows?: boolean;
}

interface LabState {
  backend?: BackendState;
  speed?: Speed;
  samples: Digit[];
  download?: Download;
  downloadFailure?: Failure;
  storageProblem?: string;
  /** The run that the buttons control and the charts show. */
  current?: RunRecord;
  /** Newest first. */
  earlier: RunRecord[];
  overlaid: number[];
  /** Whether the chart of components adds them up. */
  runningTotal: boolean;
}

export const useLab = create<LabState>(() => ({
  samples: [],
  earlier: [],
  overlaid: [],
  runningTotal: false,
}));

onEngineEvent((event: EngineEvent) => {
  const { current, earlier } = useLab.getState();
  if (event.type === "backend") useLab.setState({ backend: event.backend });
  else if (event.type === "samples") useLab.setState({ samples: event.samples });
  else if (event.type === "download")
    useLab.setState({ download: event.download, downloadFailure: event.failure });
  else if (event.type === "stored") {
    if ("problem" in event) return useLab.setState({ storageProblem: event.problem });
    const keyed = (run: RunRecord) => (run.id === event.id ? { ...run, key: event.key } : run);
    useLab.setState({
      storageProblem: undefined,
      current: current && keyed(current),
      earlier: earlier.map(keyed),
    });
  } else if (event.id === current?.id) useLab.setState({ current: { ...current, ...event.state } });
});

void engine.preview(useSettings.getState().settings);
void engine.load();
useSettings.subscribe(({ settings }) => void engine.preview(settings));

let lastId = 0;
/** Pause can be pressed just as one run of a study gives way to the next. */
let held = false;

/** Moves the current run to the table, if it got far enough to have a score. */
function retire(): RunRecord[] {
  const { current, earlier } = useLab.getState();
  const { linear, kernel, deep } = current?.report ?? {};
  const scored = current && !current.isTrial && !current.isExample && (linear ?? kernel ?? deep);
  return scored ? [current, ...earlier].sort((a, b) => b.number - a.number) : earlier;
}

function nextChange(): Promise<void> {
  return new Promise((resolve) => {
    const unsubscribe = useLab.subscribe(() => {
      unsubscribe();
      resolve();
    });
  });
}

export const lab = {
  load: () => void engine.load(useSettings.getState().settings),
  measureSpeed: () =>
    void engine.speed(useSettings.getState().settings).then((speed) => useLab.setState({ speed })),

  /** Makes a run the current one, in the page and in the engine. One that is already in the table keeps its number. */
  async show(
    run: Omit<RunRecord, "id" | "number"> & { number?: number },
    options: StartOptions,
  ): Promise<number> {
    const id = ++lastId;
    const earlier = retire().filter(({ number }) => number !== run.number);
    const number = run.number ?? 1 + Math.max(0, ...earlier.map((each) => each.number));
    useLab.setState({ earlier, current: { ...run, id, number } });
    const { choices, shape, own, label, settings } = run;
    // The rows go straight from the importer's worker to the engine's, and never pass through the page.
    const port = own && !run.lacksRows ? await useOwnData.getState().loaded?.importer.port() : undefined;
    if (id === lastId)
      await engine.start(
        id,
        { choices, shape, own, label },
        settings,
        options,
        port && transfer(port, [port]),
      );
    if (held) await engine.pause();
    return id;
  },

  /** Resolves to the run's id. A user's data that cannot give these rows throws. */
  async start(choices: Choices, { label, ...options }: RunOptions): Promise<number> {
    const asked = ++lastId;
    const summary = await ownSummaryFor(choices);
    if (asked !== lastId) return asked;
    const settings = resolveSettings(choices, summary);
    const whole = shapeFor({ settings, own: summary })!;
    const { isTrial } = options;
    const shape = isTrial ? { ...whole, rows: { ...whole.rows, test: 0 } } : whole;
    const own = summary && {
      ...remarksFor(summary, settings),
      name: useOwnData.getState().loaded!.name,
      files: [...new Set(Object.values(useOwnData.getState().loaded!.review.slots))].filter(
        (name) => name && !summary.recordings,
      ),
      fingerprint: summary.fingerprint,
    };
    return lab.show({ choices, settings, shape, own, label, isTrial, status: "running" }, options);
  },

  /** Rejects if the run fails, or is replaced, or if the signal is aborted. */
  async runToEnd(choices: Choices, options: RunOptions, signal: AbortSignal): Promise<RunRecord> {
    signal.throwIfAborted();
    const id = await lab.start(choices, options);
    for (;;) {
      signal.throwIfAborted();
      const { current } = useLab.getState();
      if (current?.id !== id) throw new Error("The run was stopped.");
      if (current.failure) throw new LabError(current.failure.kind, current.failure.message);
      if (current.status === "finished") return current;
      await nextChange();
    }
  },
  play(singleStep: boolean): void {
    held = false;
    void engine.play(singleStep);
  },
  pause(): void {
    held = true;
    void engine.pause();
  },
  extend(iterations: number): void {
    const { current } = useLab.getState();
    if (current?.status !== "finished") return;
    const total = (current.report?.iteration ?? 0) + iterations;
    useLab.setState({
      current: {
        ...current,
        choices: { ...current.choices, [lengthSetting(current.settings)]: String(total) },
      },
    });
    void engine.extend(iterations);
  },
  reset(): void {
    lastId++;
    held = false;
    useLab.setState({ earlier: retire(), current: undefined });
    void engine.reset();
  },
  toggleOverlay(id: number): void {
    const { overlaid } = useLab.getState();
    useLab.setState({
      overlaid: overlaid.includes(id) ? overlaid.filter((each) => each !== id) : [...overlaid, id],
    });
  },
};
