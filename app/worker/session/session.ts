import { ANALYSES, type Analysis } from "../../analysis/analyses";
import type { FittedRun } from "../../analysis/fitted-run";
import { badInput } from "../../common/errors";
import type { UserFile } from "../../data/files/open-file";
import { sameRows } from "../../data/fingerprints";
import type { MethodName } from "../../methods/registry";
import type { Choices } from "../../run/choices";
import { specIn } from "../../run/run-spec";
import type { SavedRun } from "../../saving/saved-run";
import { Actions } from "./actions";
import type { Exported, ExportRequest } from "./exports";
import type { RowService } from "./loaded-data";
import { loadKeptFiles, openFile, openRun } from "./opening";
import { canExtend, EMPTY_VIEW, runShownWith, type LoadedView, type SessionView } from "./session-view";
import {
  extendRun,
  resumeStudy,
  startRun,
  startStudy,
  type StudyRequest,
  type TrainOptions,
} from "./starting";
import { changesBetween, holdingsIn, viewOf } from "./view-changes";
import { Workspace, type WorkspaceNeeds } from "./workspace";

/**
 * What the page can ask of its worker. A slow action first gathers what it needs, and then takes effect in one go,
 * unless a later one has overtaken it. So a refused file or a mistyped sweep leaves everything as it was.
 */
export class Session {
  private view = EMPTY_VIEW;
  private readonly space: Workspace;
  private readonly actions: Actions;
  private publishing = false;

  /** `send` is given the parts of the view that have changed. */
  constructor(
    needs: WorkspaceNeeds,
    private readonly send: (changes: Partial<SessionView>) => void,
  ) {
    this.space = new Workspace(needs, () => this.publish());
    this.actions = new Actions(this.space.store.load(), this.space.onChange, () => this.flush());
  }

  /** Opens what was under way before a reload. Otherwise it shows the `example`, if the user starts nothing first. */
  async restore({ run = "", study = "", files = "" }, example?: () => Promise<SavedRun>): Promise<void> {
    const { space, actions } = this;
    await actions.ready;
    const idle = () => !actions.doing && !space.open && !space.shownStudy;
    if (!idle()) return;
    if (space.store.runs.has(run)) await this.open(run);
    else if (space.store.studies.has(study)) await this.openStudy(study);
    else if (files) await actions.run("saved run", (signal) => loadKeptFiles(space, files, signal));
    else {
      // The example is a courtesy, so failing to fetch it is no cause for alarm.
      const saved = await example?.().catch(() => undefined);
      if (saved && idle())
        space.show(space.store.add({ ...specIn(saved), number: 0, passing: "example" }), saved);
    }
  }

  train(choices: Choices, options: TrainOptions = {}) {
    return this.actions.run("run", (signal) => startRun(this.space, choices, options, signal));
  }

  async extend(iterations: number) {
    const { open, driver } = this.space;
    if (!open || !canExtend(open.record) || driver?.running) return undefined;
    return this.actions.run("run", (signal) => extendRun(this.space, iterations, signal));
  }

  study(choices: Choices, request: StudyRequest) {
    return this.actions.run("study", (signal) => startStudy(this.space, choices, request, signal));
  }

  resumeStudy(key: string, singleStep = false) {
    return this.actions.run("study", (signal) => resumeStudy(this.space, key, singleStep, signal));
  }

  /** Resumes the open run, and the study that it was a part of. */
  async play(singleStep: boolean): Promise<void> {
    const { open, driver, store } = this.space;
    if (driver?.running) driver.held = singleStep;
    if (!open || open.record.lacksRows) return;
    const { key = "", step = 0 } = open.record.study ?? {};
    const study = store.studies.get(key)?.study;
    if (study && !driver?.running && step >= study.outcomes.length) await this.resumeStudy(key, singleStep);
    else open.job.play(singleStep);
  }

  pause(): void {
    if (this.space.driver) this.space.driver.held = true;
    this.space.open?.pause();
  }

  /** Stops whatever is under way, and clears the charts. What it had found is stored. */
  reset(): void {
    this.actions.overtake();
    this.space.stop();
  }

  /** Resolves to the run, unless it could not be opened or was overtaken. */
  open(id: string) {
    const { space } = this;
    return this.actions.run("saved run", async (signal) =>
      openRun(space, await space.active.read(id), signal, { id }),
    );
  }

  openFile(file: UserFile) {
    return this.actions.run("saved run", (signal) => openFile(this.space, file, signal));
  }

  /** Shows a study's table, with its last run. */
  async openStudy(key: string) {
    const { studies, runs } = this.space.store;
    const record = studies.get(key);
    const last = record && runShownWith(record, [...runs.values()]);
    if (last) return (await this.open(last.id)) && record;
    if (record) this.space.shownStudy = key;
    this.publish();
    return record;
  }

  closeStudy(): void {
    this.space.release(this.space.shownStudy ?? "");
    this.space.shownStudy = undefined;
    this.dismiss();
  }

  /** Takes the ids of runs and the keys of studies. Without them, it deletes every one. */
  remove(keys?: string[]): Promise<void> {
    return this.space.store.remove(keys);
  }

  undo(): Promise<void> {
    return this.space.store.undo();
  }

  /** Clears the last problem, or gives up the chance to undo. */
  dismiss({ deletion = false } = {}): void {
    if (deletion) this.space.store.deleted = undefined;
    else this.actions.problem = undefined;
    this.publish();
  }

  /** Takes a user's files as the loaded data. If the open run lacked its rows and these are they, it gets them. */
  async load(importer: RowService, view: LoadedView): Promise<void> {
    const { open, source } = this.space;
    const waiting = open?.record.lacksRows ? { id: open.id, run: open.saved()! } : undefined;
    this.reset();
    source.load(importer, view);
    if (waiting && sameRows(waiting.run.userData!, view.summary!))
      await this.actions.run("saved run", (signal) => openRun(this.space, waiting.run, signal, waiting));
  }

  /** Prepares the loaded data as the form now asks. */
  async follow(choices: Choices): Promise<void> {
    await this.space.source.loaded?.follow(choices);
  }

  /** Has the browser keep the loaded files, for every run on them, or takes them out again. */
  async keepFiles(keep: boolean): Promise<void> {
    const { store, open, filesKey, source } = this.space;
    const { loaded } = source;
    if (!loaded || !filesKey) return;
    if (!keep) return store.withdrawFiles(filesKey);
    const kept = store.keepFiles(filesKey, () => loaded.usedFiles());
    await Promise.all([kept, open?.record.userData?.filesKey === filesKey && open.store()]);
  }

  async utterance(name?: string) {
    return this.space.source.loaded?.importer.utterance(name);
  }

  /** Undefined while the run has no answer, and once it is no longer the open one. */
  async analyse(id: string, name: Analysis, args: unknown[]): Promise<unknown> {
    const run = this.space.open;
    if (run?.id !== id || run.record.lacksRows) return undefined;
    try {
      const [fitted, analyse] = [
        await run.fitted({ glance: name !== "verdict" && name !== "wantVerdict" }),
        ANALYSES[name],
      ];
      return fitted && (await (analyse as (run: FittedRun, ...args: unknown[]) => unknown)(fitted, ...args));
    } catch (error) {
      if (!run.gate.signal.aborted) throw error;
    }
  }

  async exportFile(id: string, method: MethodName, request: ExportRequest): Promise<Exported> {
    const [run, { loaded }] = [this.space.open, this.space.source];
    const saved = run?.id === id ? run.saved() : undefined;
    if (!run || !saved) throw badInput("That run is no longer open, or has nothing to export yet.");
    const files = run.record.lacksRows ? undefined : loaded && (() => loaded.usedFiles());
    return (await import("./exports")).exportFrom({ run, saved, files }, method, request);
  }

  /** Resolves once storage has caught up. */
  settled(): Promise<void> {
    return this.space.store.settled();
  }

  /** Changes that are made together reach the page together. */
  private publish(): void {
    if (!this.publishing) queueMicrotask(() => this.flush());
    this.publishing = true;
  }

  private flush(): void {
    this.publishing = false;
    const [before, view] = [this.view, viewOf(this.space, this.actions)];
    this.view = view;
    if (holdingsIn(view) !== holdingsIn(before)) void this.space.store.sync();
    const changes = changesBetween(before, view);
    if (Object.keys(changes).length > 0) this.send(changes);
  }
}
