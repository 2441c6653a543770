import { transfer } from "comlink";
import { create } from "zustand";
import { type Failure, LabError } from "../common/errors";
import type { DataShape } from "../data/dataset";
import type { Digit, Download } from "../data/mnist";
import type { Remarks } from "../data/own/options";
import type { Speed } from "../experiment/estimate";
import { lengthSetting } from "../experiment/methods";
import { remarksFor } from "../experiment/own-data";
import { type Choices, resolveSettings } from "../experiment/settings";
import type { Settings } from "../experiment/settings-table";
import type { BackendState, EngineEvent, StartOptions } from "../worker/engine";
import type { JobState } from "../worker/job";
import { startEngine } from "./engine-client";
import { ownSummaryFor, useOwnData } from "./own-store";
import { shapeFor, useSettings } from "./settings-store";

interface RunOptions extends StartOptions {
  /** What sets the run apart within a sweep. */
  label?: string;
}

export interface RunRecord extends JobState, Omit<RunOptions, "singleStep"> {
  id: number;
  /** Counts the runs in the table, from 1. */
  number: number;
  choices: Choices;
  settings: Settings;
  shape: DataShape;
  /** For a user's data: its files' names, and what there is to say about it. */
  own?: Remarks & { name: string };
}

interface LabState {
  backend?: BackendState;
  speed?: Speed;
  samples: Digit[];
  download?: Download;
  downloadFailure?: Failure;
  /** The run that the buttons control and the charts show. */
  current?: RunRecord;
  /** Newest first. */
  earlier: RunRecord[];
  overlaid: number[];
}

export const useLab = create<LabState>(() => ({ samples: [], earlier: [], overlaid: [] }));

function receive(event: EngineEvent): void {
  const { current } = useLab.getState();
  if (event.type === "backend") useLab.setState({ backend: event.backend });
  else if (event.type === "samples") useLab.setState({ samples: event.samples });
  else if (event.type === "download")
    useLab.setState({ download: event.download, downloadFailure: event.failure });
  else if (event.id === current?.id) useLab.setState({ current: { ...current, ...event.state } });
}

const engine = startEngine(receive);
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
  return current && !current.isTrial && (linear ?? kernel ?? deep) ? [current, ...earlier] : earlier;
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
  /** Resolves to the run's id. A user's data that cannot give these rows throws. */
  async start(choices: Choices, { label, ...options }: RunOptions): Promise<number> {
    const id = ++lastId;
    const summary = await ownSummaryFor(choices);
    if (id !== lastId) return id;
    const settings = resolveSettings(choices, summary);
    const shape = shapeFor({ settings, own: summary })!;
    const loaded = summary && useOwnData.getState().loaded;
    const own = loaded && { ...remarksFor(summary, settings), name: loaded.name };
    const earlier = retire();
    const { isTrial } = options;
    useLab.setState({
      earlier,
      current: {
        id,
        number: earlier.length + 1,
        choices,
        settings,
        shape: isTrial ? { ...shape, rows: { ...shape.rows, test: 0 } } : shape,
        own,
        label,
        isTrial,
        status: "running",
      },
    });
    const port = await loaded?.importer.port();
    if (id === lastId)
      await engine.start(id, settings, options, port && summary && transfer({ summary, port }, [port]));
    if (held) await engine.pause();
    return id;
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
