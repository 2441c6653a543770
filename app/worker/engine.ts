import { proxy, wrap } from "comlink";
import { LabError, loadingCode, READERS_FAILED } from "../common/errors";
import { builtInOf } from "../data/sets/registry";
import { Backends } from "../run/backends";
import type { Host } from "../run/host";
import type { Settings } from "../run/settings-table";
import { readRunFile } from "../saving/run-file";
import type { SavedRun } from "../saving/saved-run";
import { Downloads, EXAMPLE_FILE, type DownloadState } from "./computer/downloads";
import { Machine, type BackendState } from "./computer/machine";
import type { Importer } from "./import/importer";
import type { Demos } from "./lessons/demos";
import type { RowService } from "./session/loaded-data";
import { Session } from "./session/session";
import type { LoadedView, SessionView } from "./session/session-view";
import { indexedDb } from "./storage/key-values";
import type { TabLinks } from "./storage/tabs";

export interface MachineView extends DownloadState {
  backend?: BackendState;
}

export type EngineEvent = { session: Partial<SessionView> } | { machine: MachineView };

/** Puts together the parts that the page talks to in its worker. Changes go back to it as events. */
export function createEngine(host: Host, send: (event: EngineEvent) => void) {
  const backends = new Backends(host);
  const downloads = new Downloads(host, (machine) => send({ machine }));
  const machine = new Machine(backends, (state) => send({ machine: state }));
  const { mnist } = downloads;
  const session = new Session(
    { host, backends, mnist, openStore: indexedDb, startImporter, ...linksToOtherTabs() },
    (changes) => send({ session: changes }),
  );
  let loadingDemos: Promise<Demos> | undefined;
  function demos(): Promise<Demos> {
    loadingDemos ??= loadingCode(import("./lessons/demos"), "the lessons").then(
      (loaded) => new loaded.Demos(mnist, () => machine.forLessons()),
    );
    loadingDemos.catch(() => (loadingDemos = undefined));
    return loadingDemos;
  }

  async function example(): Promise<SavedRun> {
    return readRunFile(new File([await (await host.openAsset(EXAMPLE_FILE)).blob()], EXAMPLE_FILE));
  }
  return {
    session: proxy(session),
    downloads: proxy(downloads),
    machine: proxy(machine),
    demos: proxy({
      run: async (...args: Parameters<Demos["run"]>) => (await demos()).run(...args),
      judge: async (...args: Parameters<Demos["judge"]>) => (await demos()).judge(...args),
      stop: async (id: number) => (await demos()).stop(id),
    }),
    checkComputer: async (onLine: (line: string) => void) =>
      (await loadingCode(import("./computer/check-computer"), "the check")).checkComputer(
        host,
        mnist,
        onLine,
      ),
    restore: (underWay: { run?: string; study?: string; files?: string }, withExample: boolean) =>
      session.restore(underWay, withExample ? example : undefined),
    /** The dialog hands over its importer, which has read the files already. */
    load: (port: MessagePort, view: LoadedView) => session.load(rowServiceOn(port), view),
    utterance: (settings: Pick<Settings, "dataset">, name?: string) =>
      builtInOf(settings)?.utterance?.(name) ?? session.utterance(name),
  };
}

export type Engine = ReturnType<typeof createEngine>;

/** Where storage is blocked, a browser may refuse even to open a channel. */
function linksToOtherTabs(): TabLinks {
  try {
    return { locks: navigator.locks, channel: new BroadcastChannel("dcca-lab") };
  } catch {
    return {};
  }
}

function startImporter(): RowService {
  const worker = new Worker(new URL("./import/import.worker.ts", import.meta.url), { type: "module" });
  const service = rowServiceOn(worker);
  const broken = new Promise<never>((_, reject) =>
    worker.addEventListener("error", () => reject(new LabError(READERS_FAILED.kind, READERS_FAILED.message))),
  );
  return {
    ...service,
    take: (files) => Promise.race([service.take(files), broken]),
    stop: () => worker.terminate(),
  };
}

function rowServiceOn(endpoint: MessagePort | Worker): RowService {
  const importer = wrap<Importer & { stop(): void }>(endpoint);
  return {
    take: (files) => importer.take(files),
    summary: (slots, choices) => importer.summary(slots, choices),
    dataset: (slots, choices) => importer.dataset(slots, choices),
    utterance: (name) => importer.utterance(name),
    stop: () => void importer.stop(),
  };
}
