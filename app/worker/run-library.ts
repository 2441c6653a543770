/** Runs that the browser keeps. A tab writes only under keys that it made itself, so two tabs never overwrite each other. */
import { type UseStore, createStore, delMany, entries, get, set } from "idb-keyval";
import type { Report } from "../experiment/report";
import { type RunHeading, type SavedRun, VERSION } from "../saving/saved-run";

/** A run without its weights. */
export interface Listing extends RunHeading {
  key: string;
  version: number;
  savedAt: number;
  report: Report;
  hasFiles: boolean;
}

let stores: { listings: UseStore; runs: UseStore } | undefined;

/** Opening can throw, where storage is blocked, so it waits for first use. */
function open() {
  return (stores ??= {
    listings: createStore("dcca-lab-listings", "values"),
    runs: createStore("dcca-lab-runs", "values"),
  });
}

export function newKey(): string {
  return [Date.now(), ...crypto.getRandomValues(new Uint32Array(2))].join("-");
}

export const runLibrary = {
  /** Oldest first. */
  async list(): Promise<Listing[]> {
    const all = await entries<string, Listing>(open().listings);
    return all.map(([, listing]) => listing).filter(({ version }) => version <= VERSION);
  },
  get: async (key: string) => get<SavedRun>(key, open().runs),

  /** The run is written before its listing, so that nothing is listed that cannot be opened. */
  async put(key: string, run: SavedRun): Promise<void> {
    const { settings, choices, shape, own, label, version, state, data } = run;
    const listing = {
      key,
      version,
      savedAt: Date.now(),
      settings,
      choices,
      shape,
      own,
      label,
      report: structuredClone(state.report),
      hasFiles: Boolean(data),
    };
    await set(key, run, open().runs);
    await set(key, listing satisfies Listing, open().listings);
  },

  /** Takes a user's files, and the landmarks that came from them, out of the runs on the data of that name. */
  async dropRows(name: string): Promise<void> {
    for (const { key, hasFiles, own } of await runLibrary.list()) {
      const run = hasFiles && own?.name === name ? await runLibrary.get(key) : undefined;
      if (!run) continue;
      delete run.state.encoders.kcca;
      await runLibrary.put(key, { ...run, data: undefined });
    }
  },

  async remove(keys: string[]): Promise<void> {
    await delMany(keys, open().listings);
    await delMany(keys, open().runs);
  },

  /** Removes a run that has been carried on under another key, unless another tab has written to it since. */
  async supersede({ key, savedAt }: Pick<Listing, "key" | "savedAt">): Promise<void> {
    if ((await get<Listing>(key, open().listings))?.savedAt === savedAt) await runLibrary.remove([key]);
  },
  listing: async (key: string) => get<Listing>(key, open().listings),
};
