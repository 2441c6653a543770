/** What the browser stores, and in which form. Runs are in the file format, with the user's files apart from them. */
import type { Choices } from "../../run/choices";
import type { UserData } from "../../run/run-spec";
import { fromFile, headOf, toFile } from "../../saving/conversion";
import { type FileHead, VERSION } from "../../saving/format";
import { digestOf, filesKeyOf } from "../../saving/kept-files";
import { type AnyHead, type AnyRunFile, migrated, migratedHead } from "../../saving/migrations";
import type { SavedRun, StoredFile } from "../../saving/saved-run";
import type { Study } from "../../study/study";
import type { KeyValues, OpenStore } from "./key-values";

/** Where a run stands among the others. */
export interface RunIdentity {
  key: string;
  number: number;
  /** The study that it belongs to, and its place there. */
  study?: { key: string; step: number };
  /** The number of the finished run that it goes on from. */
  continues?: number;
}

/** `revision` changes with every write, which is how a tab knows that another has written. */
export interface Listing extends FileHead {
  place: RunIdentity;
  revision: string;
}

export interface StoredStudy {
  version: 1;
  key: string;
  number: number;
  /** The settings that decide its rows, every one of them. */
  rows: Choices;
  own?: UserData;
  study: Study;
}

export function newKey(): string {
  return [Date.now(), ...crypto.getRandomValues(new Uint32Array(2))].join("-");
}

export class Archive {
  readonly files: KeyValues<StoredFile[]>;
  readonly studies: KeyValues<StoredStudy>;
  private readonly listings: KeyValues<Listing | (AnyHead & { key: string })>;
  private readonly runs: KeyValues<AnyRunFile>;
  private readonly counters: KeyValues<number>;

  constructor(openStore: OpenStore) {
    this.listings = openStore("dcca-lab-listings");
    this.runs = openStore("dcca-lab-runs");
    this.files = openStore("dcca-lab-files");
    this.studies = openStore("dcca-lab-studies");
    this.counters = openStore("dcca-lab-counters");
  }

  /** Brings runs of earlier formats up to date as it goes. One that cannot be rewritten is listed as it is. */
  async list(): Promise<Listing[]> {
    const all = (await this.listings.values()).filter(({ version }) => version <= VERSION);
    const listings = all.filter((each) => "place" in each);
    for (const old of all.filter((each) => "key" in each)) {
      const number = await this.nextNumber("run", Math.max(0, ...listings.map(({ place }) => place.number)));
      const place = { key: old.key, number };
      listings.push(await this.rewrite(place).catch(() => ({ ...migratedHead(old), place, revision: "" })));
    }
    return listings;
  }

  async get(key: string): Promise<SavedRun | undefined> {
    const file = await this.runs.get(key);
    return file && fromFile(migrated(file));
  }

  async revisionOf(key: string): Promise<string | undefined> {
    const listing = await this.listings.get(key);
    return listing && ("revision" in listing ? listing.revision : "");
  }

  /** The run is written before its listing, so that nothing is listed that cannot be opened. */
  async put(place: RunIdentity, run: SavedRun): Promise<Listing> {
    const file = toFile({ ...run, files: undefined, result: undefined });
    const listing = { ...headOf(file), place, revision: newKey() };
    await this.runs.set(place.key, file);
    await this.listings.set(place.key, listing);
    return listing;
  }

  async remove(keys: string[]): Promise<void> {
    await this.listings.delete(keys);
    await this.runs.delete(keys);
  }

  /** A number above `last` that no tab has given out, even for something since deleted. It never fails. */
  async nextNumber(kind: "run" | "study", last: number): Promise<number> {
    let number = last + 1;
    await this.counters.update(kind, (given = 0) => (number = Math.max(given, last) + 1)).catch(() => {});
    return number;
  }

  private async rewrite(place: RunIdentity): Promise<Listing> {
    const run = (await this.get(place.key))!;
    if (!run.userData || !run.files) return this.put(place, run);
    const filesKey = filesKeyOf(run.files.map(digestOf));
    await this.files.set(filesKey, run.files);
    return this.put(place, {
      ...run,
      userData: { ...run.userData, filesKey, files: run.files.map(({ name }) => name) },
    });
  }
}
