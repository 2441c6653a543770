/** What the browser stores, and in which form. Runs are in the file format, with the user's files apart from them. */
import type { Choices } from "../../run/choices";
import type { UserData } from "../../run/run-spec";
import { fromFile, fromHead, headOf, toFile } from "../../saving/conversion";
import { type FileHead, VERSION } from "../../saving/format";
import { digestOf, filesKeyOf } from "../../saving/kept-files";
import { userDataFrom2, type UserDataOfFormat2 } from "../../saving/migrations/format-2";
import { type AnyHead, type AnyRunFile, migrated, migratedHead } from "../../saving/migrations/migrate";
import type { RunListing, SavedRun, StoredFile } from "../../saving/saved-run";
import type { Study } from "../../study/study";
import type { KeyValues, OpenStore } from "./key-values";

/** Where a run stands among the others. */
export interface RunIdentity {
  id: string;
  number: number;
  /** The study that it belongs to, and its place there. */
  study?: { key: string; step: number };
  /** The number of the finished run that it goes on from. */
  continues?: number;
}

export interface StoredStudy {
  key: string;
  number: number;
  /** The settings that decide its rows, every one of them. */
  rows: Choices;
  userData?: UserData;
  study: Study;
}

/** `revision` changes with every write. A tab that is still on release d0ac2cd goes by it. */
type Listing = FileHead & { place: Omit<RunIdentity, "id"> & { key: string }; revision: string };
type StudyEntry = Omit<StoredStudy, "userData"> &
  ({ version: 2; own?: UserData } | { version: 1; own?: UserDataOfFormat2 });

export function newKey(): string {
  return [Date.now(), ...crypto.getRandomValues(new Uint32Array(2))].join("-");
}

export class Archive {
  readonly files: KeyValues<StoredFile[]>;
  private readonly studies: KeyValues<StudyEntry>;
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

  /** With `migrating`, runs of earlier formats are rewritten. One that cannot be is listed all the same. */
  async listRuns(migrating: boolean): Promise<(RunListing & RunIdentity)[]> {
    const all = (await this.listings.values()).filter(({ version }) => version <= VERSION);
    const runs = all
      .filter((each) => "place" in each)
      .flatMap(({ place: { key, ...place }, ...head }) => {
        try {
          return { ...fromHead(migratedHead(head)), ...place, id: key };
        } catch {
          // A later release may have stored a setting that this one does not know.
          return [];
        }
      });
    for (const old of all.filter((each) => "key" in each)) {
      const last = Math.max(0, ...runs.map(({ number }) => number));
      const place = { id: old.key, number: migrating ? await this.nextNumber("run", last) : last + 1 };
      const rewritten = async () => this.putRun(place, (await this.getRun(old.key))!);
      const head = migrating && (await rewritten().catch(() => undefined));
      runs.push({ ...fromHead(head || migratedHead(old)), ...place });
    }
    return runs;
  }

  async listStudies(): Promise<StoredStudy[]> {
    const all = await this.studies.values();
    return all.flatMap(({ version, own, ...rest }) => {
      if (version !== 1) return version === 2 ? { ...rest, userData: own } : [];
      // Its verdict began with a sentence for each unanswered question.
      rest.study.verdict?.sentences.splice(0, own?.queries?.length ?? 0);
      return { ...rest, userData: own && userDataFrom2(own) };
    });
  }

  /** Counts what a later release has stored, too. */
  async usesFiles(filesKey: string): Promise<boolean> {
    const users = [...(await this.listings.values()), ...(await this.studies.values())];
    return users.some(({ own }) => own && "filesKey" in own && own.filesKey === filesKey);
  }

  async getRun(id: string): Promise<SavedRun | undefined> {
    const file = await this.runs.get(id);
    return file && fromFile(migrated(file));
  }

  /** The listing is written last, so that nothing is listed that cannot be opened. */
  async putRun({ id: key, number, study, continues }: RunIdentity, run: SavedRun): Promise<FileHead> {
    let { userData } = run;
    // Format 1 kept the files inside the run.
    if (userData && run.files) {
      const filesKey = filesKeyOf(run.files.map(digestOf));
      await this.files.set(filesKey, run.files);
      userData = { ...userData, filesKey, files: run.files.map(({ name }) => name) };
    }
    const file = toFile({ ...run, userData, files: undefined, result: undefined });
    const listing = { ...headOf(file), place: { key, number, study, continues }, revision: newKey() };
    await this.runs.set(key, file);
    await this.listings.set(key, listing);
    return listing;
  }

  putStudy({ key, number, rows, userData, study }: StoredStudy): Promise<void> {
    return this.studies.set(key, { version: 2, key, number, rows, own: userData, study });
  }

  /** Takes the keys of runs and of studies. */
  async remove(keys: string[]): Promise<void> {
    for (const store of [this.listings, this.runs, this.studies]) await store.delete(keys);
  }

  /** A number above `last` that no tab has given out, even for something since deleted. It never fails. */
  async nextNumber(kind: "run" | "study", last: number): Promise<number> {
    let number = last + 1;
    await this.counters.update(kind, (given = 0) => (number = Math.max(given, last) + 1)).catch(() => {});
    return number;
  }
}
