/**
 * This tab's copy of the stored runs, studies and kept files. One rule lets tabs share them: a tab changes storage
 * only in its turn, after catching up with it, and leaves alone whatever another tab has claimed. A tab claims the run
 * that it trains, the study that it runs, the files that it has loaded, and whatever it has yet to store.
 */
import { badInput, LabError } from "../../common/errors";
import { METHOD_NAMES, METHODS } from "../../methods/registry";
import type { RunSpec } from "../../run/run-spec";
import { restingStatus } from "../../run/run-state";
import { type SavedRun, type StoredFile, withoutRows } from "../../saving/saved-run";
import { isUnderWay, progressOf, type RunRecord, type StudyRecord } from "../session/session-view";
import { type Archive, newKey, type RunIdentity, type StoredStudy } from "./archive";
import { type TabLinks, Tabs } from "./tabs";

/** What the store needs of the tab that it serves. */
export interface StoreUser {
  /** The open run's record follows its weights, and not storage. */
  readonly open: { id: string } | undefined;
  readonly filesKey: string | undefined;
  /** Stops using this run or study, which is being deleted. */
  release(key: string): void;
  onChange(): void;
}

export interface Deleted {
  runs: { record: RunRecord; run: SavedRun }[];
  studies: StudyRecord[];
  /** Every set of files that they use, with its contents if it went with them. */
  files: Map<string, StoredFile[] | undefined>;
}

export class RunStore {
  readonly runs = new Map<string, RunRecord>();
  readonly studies = new Map<string, StudyRecord>();
  keptFiles = new Set<string>();
  /** The keys that other tabs have claimed. A study's claim covers its runs. */
  elsewhere: string[] = [];
  deleted: Deleted | undefined;
  problem: string | undefined;
  /** What storage held at the start of this turn. */
  private stored = { runs: new Map<string, RunRecord>(), studies: new Map<string, StoredStudy>() };
  /** What storage has not taken yet, or could not take. */
  private readonly unsaved = { runs: new Map<string, SavedRun>(), studies: new Set<string>() };
  /** Each run's progress when this tab last read or wrote its weights. */
  private readonly bases = new Map<string, string>();
  private readonly lastNumbers = { run: 0, study: 0 };
  private readonly tabs: Tabs;
  private queue: Promise<unknown> = Promise.resolve();
  private nextSync: Promise<void> | undefined;

  constructor(
    private readonly archive: Archive,
    links: TabLinks,
    private readonly user: StoreUser,
  ) {
    this.tabs = new Tabs(links, () => void this.sync());
  }

  /** Where storage is blocked there is nothing to list, and the first write says so. */
  load(): Promise<void> {
    return this.inTurn(async () => {
      await this.catchUp({ migrating: true });
      for (const key of this.keptFiles) await this.takeIfUnused(key);
    }).catch(() => {});
  }

  /** Takes in the other tabs' changes, and brings this tab's claims up to date. */
  sync(): Promise<void> {
    return (this.nextSync ??= this.inTurn(async () => {}));
  }

  /** Resolves once storage has done all that it has been asked. */
  async settled(): Promise<void> {
    for (let last; last !== this.queue;) await (last = this.queue);
  }

  async nextNumber(kind: "run" | "study"): Promise<number> {
    const given = [...(kind === "run" ? this.runs : this.studies).values()].map(({ number }) => number);
    const number = await this.archive.nextNumber(kind, Math.max(this.lastNumbers[kind], ...given));
    return (this.lastNumbers[kind] = Math.max(number, this.lastNumbers[kind] + 1));
  }

  add(run: RunSpec & Omit<RunIdentity, "id"> & Partial<RunRecord>): string {
    const id = newKey();
    this.runs.set(id, { status: "paused", without: [], ...run, id, stored: false });
    return id;
  }

  change(id: string, changes: Partial<RunRecord>): void {
    const record = this.runs.get(id);
    if (record) this.runs.set(id, { ...record, ...changes });
    this.user.onChange();
  }

  /** A failure is reported, and the run stays in memory, where it can still be opened. */
  save(id: string, run: SavedRun): Promise<void> {
    this.unsaved.runs.set(id, run);
    return this.writing(() => this.write(run));
  }

  read(id: string): Promise<SavedRun> {
    return this.inTurn(async () => {
      const run = this.unsaved.runs.get(id) ?? (await this.archive.getRun(id));
      if (!run) throw badInput("That run has been deleted.");
      if (!this.unsaved.runs.has(id)) this.bases.set(id, progressOf(run.fit.state));
      return run;
    });
  }

  /** Whether another tab has trained this run further since this tab read it. */
  isBehind(id: string): boolean {
    const stored = this.stored.runs.get(id);
    return stored !== undefined && progressOf(stored.state) !== this.bases.get(id);
  }

  /** Stores the study if its findings have changed. */
  changeStudy(record: StudyRecord): void {
    const { key, study } = record;
    const found = study !== this.studies.get(key)?.study;
    this.studies.set(key, record);
    this.user.onChange();
    if (!found) return;
    this.unsaved.studies.add(key);
    void this.writing(async () => {
      if (this.studies.get(key)?.study !== study) return;
      // Without locks, two tabs can run one study. Both take the same steps, so the one that is ahead counts.
      const other = this.stored.studies.get(key)?.study ?? { complete: false, outcomes: [] };
      if (!other.complete && other.outcomes.length <= study.outcomes.length)
        await this.archive.putStudy(record);
      if (this.studies.get(key)?.study === study) this.unsaved.studies.delete(key);
    });
  }

  /**
   * Deletes these runs and studies, or else all of them. Files go with the last one that uses them. Until the next
   * deletion, `undo` brings it all back.
   */
  remove(only?: string[]): Promise<void> {
    return this.writing(async () => {
      const keys = (only ?? [...this.runs.keys(), ...this.studies.keys()]).filter(
        (key) => !this.elsewhere.includes(key) && !this.runs.get(key)?.passing,
      );
      for (const key of keys) this.user.release(key);
      const bodies = new Map<string, SavedRun | undefined>();
      for (const key of keys) if (this.stored.runs.has(key)) bodies.set(key, await this.archive.getRun(key));

      const deleted: Deleted = { runs: [], studies: [], files: new Map() };
      for (const key of keys) {
        const { record, study, run = bodies.get(key) } = this.drop(key);
        if (record && run) deleted.runs.push({ record, run });
        if (study) deleted.studies.push(study);
        const filesKey = (record ?? study)?.userData?.filesKey;
        if (filesKey) deleted.files.set(filesKey, undefined);
      }
      if (deleted.runs.length + deleted.studies.length > 0) this.deleted = deleted;
      await this.archive.remove(keys);
      for (const key of deleted.files.keys()) deleted.files.set(key, await this.takeIfUnused(key));
    });
  }

  undo(): Promise<void> {
    return this.writing(async () => {
      const { runs = [], studies = [], files = [] } = this.deleted ?? {};
      this.deleted = undefined;
      // Another tab may have stored one of them again meanwhile, and that copy is the later one.
      const missing = runs.filter(({ record }) => !this.runs.has(record.id));
      for (const { record, run } of missing) {
        this.runs.set(record.id, { ...record, stored: false });
        this.unsaved.runs.set(record.id, run);
      }
      for (const study of studies) if (!this.studies.has(study.key)) this.changeStudy(study);
      for (const [key, contents] of files) if (contents) await this.putFiles(key, contents);
      for (const { run } of missing) await this.write(run);
    });
  }

  readFiles(key: string): Promise<StoredFile[] | undefined> {
    return this.inTurn(() => this.archive.files.get(key)).catch(() => undefined);
  }

  /** `read` is called in its turn, so that a later withdrawal cannot be overtaken. */
  keepFiles(key: string, read: () => Promise<StoredFile[]>): Promise<void> {
    return this.writing(async () => this.putFiles(key, await read()));
  }

  /** Takes the files out, with any weights that hold rows of them. Privacy comes first, so no claim stops this. */
  withdrawFiles(key: string): Promise<void> {
    // They go at once, in case the tab is closed while other writes are waiting.
    this.archive.files.delete([key]).catch(() => {});
    return this.writing(async () => {
      await this.archive.files.delete([key]);
      this.keptFiles.delete(key);
      this.deleted?.files.delete(key);
      for (const record of this.stored.runs.values()) {
        const run = record.userData?.filesKey === key && (await this.archive.getRun(record.id));
        if (run && METHOD_NAMES.some((method) => METHODS[method].heldRows && run.fit.encoders[method]))
          await this.archive.putRun(record, withoutRows(run));
      }
    });
  }

  /** Does nothing if a later copy of the run is waiting. */
  private async write(run: SavedRun): Promise<void> {
    let [id] = [...this.unsaved.runs].find(([, each]) => each === run) ?? [];
    if (!id) return;
    const [stored, progress] = [this.stored.runs.get(id), progressOf(run.fit.state)];
    if (stored && progressOf(stored.state) !== progress && (this.elsewhere.includes(id) || this.isBehind(id)))
      id = await this.branchFrom(stored);
    const withRows = run.files || this.keptFiles.has(run.userData?.filesKey ?? "");
    await this.archive.putRun(this.runs.get(id)!, withRows ? run : withoutRows(run));
    this.bases.set(id, progress);
    if (this.unsaved.runs.get(id) === run) this.unsaved.runs.delete(id);
    this.change(id, { stored: true });
  }

  /** Leaves the stored run to the tab that has carried it on, and makes this tab's copy a run of its own. */
  private async branchFrom(stored: RunRecord): Promise<string> {
    const number = await this.nextNumber("run");
    const id = this.add({ ...this.runs.get(stored.id)!, number, study: undefined });
    this.unsaved.runs.set(id, this.unsaved.runs.get(stored.id)!);
    this.unsaved.runs.delete(stored.id);
    this.runs.set(stored.id, stored);
    if (this.user.open?.id === stored.id) this.user.open.id = id;
    return id;
  }

  /** Forgets a run or a study, and returns what this tab had of it. */
  private drop(key: string) {
    this.user.release(key);
    const had = { record: this.runs.get(key), run: this.unsaved.runs.get(key), study: this.studies.get(key) };
    for (const each of [this.runs, this.studies, this.unsaved.runs, this.unsaved.studies]) each.delete(key);
    return had;
  }

  private async putFiles(key: string, files: StoredFile[]): Promise<void> {
    await this.archive.files.set(key, files);
    this.keptFiles.add(key);
  }

  private async takeIfUnused(key: string): Promise<StoredFile[] | undefined> {
    const used = [...this.runs.values(), ...this.studies.values()].map(({ userData }) => userData?.filesKey);
    if ([...used, ...this.elsewhere].includes(key) || (await this.archive.usesFiles(key))) return undefined;
    const files = await this.archive.files.get(key);
    await this.archive.files.delete([key]);
    this.keptFiles.delete(key);
    return files;
  }

  /** A record is replaced only if it is out of date, since the page is sent every record that is. */
  private async catchUp({ migrating = false } = {}): Promise<void> {
    const { archive, tabs, unsaved } = this;
    const [runs, studies, claims] = await Promise.all([
      archive.listRuns(migrating),
      archive.listStudies(),
      tabs.claimsOfOthers(),
    ]);
    this.keptFiles = new Set(await archive.files.keys());
    this.elsewhere = [
      ...claims,
      ...runs.flatMap(({ id, study }) => (study && claims.includes(study.key) ? id : [])),
    ];
    this.stored = {
      runs: new Map(runs.map((run) => [run.id, { ...run, status: restingStatus(run.state), stored: true }])),
      studies: new Map(studies.map((study) => [study.key, study])),
    };
    const markOf = (run?: RunRecord) => run && progressOf(run.state) + run.userData?.filesKey;
    for (const [id, run] of this.stored.runs)
      if (id !== this.user.open?.id && !unsaved.runs.has(id) && markOf(run) !== markOf(this.runs.get(id)))
        this.runs.set(id, run);
    for (const [key, record] of this.stored.studies) {
      const known = this.studies.get(key);
      if (!unsaved.studies.has(key) && JSON.stringify(record.study) !== JSON.stringify(known?.study))
        this.studies.set(key, { ...known, ...record, problem: undefined });
    }
    for (const [id, { stored }] of this.runs)
      if (stored && !this.stored.runs.has(id) && !unsaved.runs.has(id)) this.drop(id);
    for (const key of this.studies.keys())
      if (!this.stored.studies.has(key) && !unsaved.studies.has(key)) this.drop(key);
  }

  /** A run or a study goes to the first tab that claims it. Any number of tabs can claim the same files. */
  private claims(): string[] {
    const work = [
      ...[...this.runs.values()].flatMap((run) => (isUnderWay(run) ? run.id : [])),
      ...[...this.studies.values()].flatMap(({ key, running }) => (running ? key : [])),
      ...this.unsaved.runs.keys(),
      ...this.unsaved.studies,
    ];
    const files = [this.user.filesKey ?? [], ...(this.deleted?.files.keys() ?? [])].flat();
    return [...work.filter((key) => !this.elsewhere.includes(key)), ...files];
  }

  private writing(work: () => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      this.problem = await work().then(() => undefined, describeStorageFailure);
      this.tabs.announce();
    });
  }

  /** The queue keeps this tab's work in the order of asking, and the lock keeps other tabs out meanwhile. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(async () => {
      const release = await this.tabs.lock("dcca-lab-storage");
      this.nextSync = undefined;
      try {
        await this.catchUp().catch(() => {});
        return await work();
      } finally {
        await this.tabs.claim(this.claims());
        release();
        this.user.onChange();
      }
    });
    this.queue = result.catch(() => {});
    return result;
  }
}

function describeStorageFailure(error: unknown): string {
  if (error instanceof LabError) return error.message;
  const full = (error as Error)?.name === "QuotaExceededError";
  return `The browser's storage is ${full ? "full. Delete some stored runs" : "blocked"}. Training goes on, but a reload would lose what is not stored. To keep a run, use Export, Save run.`;
}
