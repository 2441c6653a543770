import { createStore, delMany, get, keys, set, update, values } from "idb-keyval";

/** One store of the browser's. Any call may fail, where storage is full or blocked. */
export interface KeyValues<T> {
  keys(): Promise<string[]>;
  values(): Promise<T[]>;
  get(key: string): Promise<T | undefined>;
  set(key: string, value: T): Promise<void>;
  /** No other tab can write between the reading and the writing. */
  update(key: string, change: (old: T | undefined) => T): Promise<void>;
  delete(keys: string[]): Promise<void>;
}

export type OpenStore = <T>(name: string) => KeyValues<T>;

export const indexedDb: OpenStore = (name) => {
  const store = createStore(name, "values");
  return {
    keys: async () => keys(store),
    values: async () => values(store),
    get: async (key) => get(key, store),
    set: async (key, value) => set(key, value, store),
    update: async (key, change) => update(key, change, store),
    delete: async (all) => delMany(all, store),
  };
};
