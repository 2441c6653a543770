/**
 * Every run and study of the session, each with its stored copy, and the user's kept files. A record is changed only
 * here. Storage is reached through one queue, so whatever is asked of it happens in the order of asking.
 */
import { LabError } from "../../common/errors";
import { METHODS, METHOD_NAMES } from "../../methods/registry";
import type { RunSpec } from "../../run/run-spec";
import { restingStatus } from "../../run/run-state";
import { fromHead } from "../../saving/conversion";
import { type SavedRun, type StoredFile, withoutRows } from "../../saving/saved-run";
import { type Archive, type RunIdentity, newKey } from "./archive";
import type { RunRecord, StudyRecord } from "../session/session-view";

interface Deleted {
  runs: RunRecord[];
  studies: StudyRecord[];
  /** Filled in as they leave storage. */
  bodies: Map<string, SavedRun>;
  files: Map<string, StoredFile[]>;
}

export class RunStore {
  readonly runs = new Map<string, RunRecord>();
  readonly studies = new Map<string, StudyRecord>();
  /** The keys of the files that storage has. */
  readonly keptFiles = new Set<string>();
  deleted: Deleted | undefined;
  problem: string | undefined;
  /** Runs that storage has not taken yet, or could not take. */
  private readonly unsaved = new Map<string, SavedRun>();
  /** Each stored run's revision, as this tab last saw it. */
  private readonly revisions = new Map<string, string>();
  private readonly lastNumbers = { run: 0, study: 0 };
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly archive: Archive,
    private readonly onChange: () => void,
  ) {}

  /** Where storage is blocked there is nothing to list, and the first write says so. */
  load(): Promise<void> {
    return this.inTurn(async () => {
      for (const listing of await this.archive.list()) {
        const { place, revision } = listing;
        const outline = fromHead(listing);
        this.runs.set(place.key, {
          ...outline,
          ...place,
          id: place.key,
          status: restingStatus(outline.state),
          stored: true,
        });
        this.revisions.set(place.key, revision);
      }
      for (const study of await this.archive.studies.values())
        if (study.version === 1) this.studies.set(study.key, study);
      for (const key of await this.archive.files.keys()) this.keptFiles.add(key);
      await this.takeFiles([...this.keptFiles]);
    }).catch(() => {});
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

  add(run: RunSpec & Omit<RunIdentity, "key"> & Pick<RunRecord, "passing">): string {
    const id = newKey();
    this.runs.set(id, { ...run, id, key: id, status: "paused", without: [], stored: false });
    return id;
  }

  change(id: string, changes: Partial<RunRecord>): void {
    const record = this.runs.get(id);
    if (record) this.runs.set(id, { ...record, ...changes });
    this.onChange();
  }

  /** A failure is reported, and the run stays in memory, where it can still be opened. */
  store(id: string, run: SavedRun): Promise<void> {
    if (!this.runs.has(id)) return Promise.resolve();
    this.unsaved.set(id, run);
    return this.writing(() => this.write(id));
  }

  read(id: string): Promise<SavedRun> {
    return this.inTurn(async () => {
      const key = this.runs.get(id)?.key;
      if (this.unsaved.has(id)) return this.unsaved.get(id)!;
      const [revision, run] = key ? [await this.archive.revisionOf(key), await this.archive.get(key)] : [];
      if (!run || revision === undefined)
        throw new LabError("bad-input", "That run is no longer stored. Another tab may have deleted it.");
      this.revisions.set(id, revision);
      return run;
    });
  }

  changeStudy(record: StudyRecord, { stored = false } = {}): void {
    this.studies.set(record.key, record);
    const { version, key, number, rows, own, study } = record;
    if (stored)
      void this.writing(() => this.archive.studies.set(key, { version, key, number, rows, own, study }));
    this.onChange();
  }

  /** Files go with the last run or study that uses them. Until the next deletion, `undo` brings it all back. */
  remove(ids: string[]): Promise<void> {
    const deleted: Deleted = {
      runs: ids.flatMap((id) => this.runs.get(id) ?? []),
      studies: ids.flatMap((key) => this.studies.get(key) ?? []),
      bodies: new Map(),
      files: new Map(),
    };
    const { runs, studies, bodies } = deleted;
    if (runs.length + studies.length === 0) return Promise.resolve();
    this.deleted = deleted;
    for (const id of ids) for (const records of [this.runs, this.studies]) records.delete(id);
    this.onChange();
    return this.writing(async () => {
      for (const { id, key } of runs) {
        const run = this.unsaved.get(id) ?? (await this.archive.get(key));
        if (run) bodies.set(id, run);
        this.unsaved.delete(id);
      }
      await this.archive.remove(runs.map(({ key }) => key));
      await this.archive.studies.delete(studies.map(({ key }) => key));
      deleted.files = await this.takeFiles(
        [...runs.map(({ userData }) => userData), ...studies.map(({ own }) => own)].flatMap(
          (each) => each?.filesKey ?? [],
        ),
      );
    });
  }

  undo(): Promise<void> {
    const { deleted } = this;
    if (!deleted) return Promise.resolve();
    this.deleted = undefined;
    for (const run of deleted.runs) this.runs.set(run.id, run);
    for (const study of deleted.studies) this.changeStudy(study, { stored: true });
    this.onChange();
    return this.writing(async () => {
      for (const [id, run] of deleted.bodies) if (!this.unsaved.has(id)) this.unsaved.set(id, run);
      for (const [key, files] of deleted.files) await this.putFiles(key, files);
      for (const id of deleted.bodies.keys()) await this.write(id);
    });
  }

  readFiles(key: string): Promise<StoredFile[] | undefined> {
    return this.inTurn(() => this.archive.files.get(key)).catch(() => undefined);
  }

  /** `read` is called in its turn, so that a later withdrawal cannot be overtaken. */
  keepFiles(key: string, read: () => Promise<StoredFile[]>): Promise<void> {
    return this.writing(async () => this.putFiles(key, await read()));
  }

  /** Takes the files out of storage, with any weights that hold rows of them. */
  withdrawFiles(key: string): Promise<void> {
    return this.writing(async () => {
      await this.archive.files.delete([key]);
      this.keptFiles.delete(key);
      this.deleted?.files.delete(key);
      for (const { id, userData, key: runKey } of this.runs.values()) {
        if (userData?.filesKey !== key || this.unsaved.has(id)) continue;
        const run = await this.archive.get(runKey);
        if (!run || !METHOD_NAMES.some((method) => METHODS[method].heldRows && run.fit.encoders[method]))
          continue;
        if (!this.unsaved.has(id)) this.unsaved.set(id, run);
        await this.write(id);
      }
    });
  }

  private async write(id: string): Promise<void> {
    const [run, record] = [this.unsaved.get(id), this.runs.get(id)];
    if (!run || !record) return;
    const { study, continues } = record;
    let { key, number } = record;
    // If another tab has carried this run on, that copy is left to it, and this one becomes a run of its own.
    const revision = await this.archive.revisionOf(key);
    if (revision !== undefined && revision !== this.revisions.get(id))
      [key, number] = [newKey(), await this.nextNumber("run")];

    const filesKey = run.userData?.filesKey ?? "";
    if (run.userData && !(await this.archive.files.keys()).includes(filesKey))
      this.keptFiles.delete(filesKey);
    const listing = await this.archive.put(
      { key, number, study, continues },
      this.keptFiles.has(filesKey) ? run : withoutRows(run),
    );
    this.revisions.set(id, listing.revision);
    if (this.unsaved.get(id) === run && this.runs.has(id)) this.unsaved.delete(id);
    this.change(id, { key, number, stored: true });
  }

  private async putFiles(key: string, files: StoredFile[]): Promise<void> {
    await this.archive.files.set(key, files);
    this.keptFiles.add(key);
  }

  /** Removes those of these files that nothing uses, and returns them. */
  private async takeFiles(keys: string[]): Promise<Map<string, StoredFile[]>> {
    const users = [
      ...(await this.archive.list()),
      ...(await this.archive.studies.values()),
      ...[...this.runs.values()].map(({ userData }) => ({ own: userData })),
    ];
    const taken = new Map<string, StoredFile[]>();
    for (const key of new Set(keys)) {
      const files = users.some(({ own }) => own?.filesKey === key)
        ? undefined
        : await this.archive.files.get(key);
      if (!files) continue;
      taken.set(key, files);
      await this.archive.files.delete([key]);
      this.keptFiles.delete(key);
    }
    return taken;
  }

  private writing(work: () => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      this.problem = await work().then(() => undefined, describeStorageFailure);
    });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work).finally(this.onChange);
    this.queue = result.catch(() => {});
    return result;
  }
}

function describeStorageFailure(error: unknown): string {
  if (error instanceof LabError) return error.message;
  const full = (error as Error)?.name === "QuotaExceededError";
  return `The browser's storage is ${full ? "full. Delete some stored runs" : "blocked"}. Training goes on, but a reload would lose what is not stored. To keep a run, use Export, Save run.`;
}
