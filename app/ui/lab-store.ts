import { transfer } from "comlink";
import { create } from "zustand";
import type { Failure } from "../common/errors";
import type { DataShape } from "../data/dataset";
import type { Digit, Download } from "../data/mnist";
import type { Remarks } from "../data/own/options";
import { remarksFor } from "../experiment/own-data";
import type { Choices } from "../experiment/settings";
import type { Settings } from "../experiment/settings-table";
import type { BackendState, EngineEvent } from "../worker/engine";
import type { JobState } from "../worker/job";
import { startEngine } from "./engine-client";
import { useOwnData } from "./own-store";
import { shapeFor, useSettings } from "./settings-store";

export interface RunRecord extends JobState {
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

/** Moves the current run to the table, if it got far enough to have a score. */
function retire(): RunRecord[] {
  const { current, earlier } = useLab.getState();
  return current?.report?.linear || current?.report?.deep ? [current, ...earlier] : earlier;
}

export const lab = {
  load: () => void engine.load(useSettings.getState().settings),
  async start(singleStep: boolean): Promise<void> {
    const { choices, settings, own: summary } = useSettings.getState();
    const shape = shapeFor(useSettings.getState());
    if (!shape) return;
    const loaded = settings.dataset === "own" ? useOwnData.getState().loaded : undefined;
    const own = loaded && { ...remarksFor(summary, settings), name: loaded.name };
    const earlier = retire();
    const id = ++lastId;
    useLab.setState({
      earlier,
      current: { id, number: earlier.length + 1, choices, settings, shape, own, status: "running" },
    });
    const port = await loaded?.importer.port();
    if (useLab.getState().current?.id !== id) return;
    await engine.start(id, settings, { singleStep }, port && summary && transfer({ summary, port }, [port]));
  },
  play: (singleStep: boolean) => void engine.play(singleStep),
  pause: () => void engine.pause(),
  extend(iterations: number): void {
    const { current } = useLab.getState();
    if (current?.status !== "finished") return;
    const total = (current.report?.iteration ?? 0) + iterations;
    useLab.setState({ current: { ...current, choices: { ...current.choices, iterations: String(total) } } });
    void engine.extend(iterations);
  },
  reset(): void {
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
