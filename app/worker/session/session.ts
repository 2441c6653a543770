import type { Explorer } from "../../analysis/explorer";
import type { UserFile } from "../../data/files/open-file";
import { badData } from "../../data/options";
import type { UtterancePreview } from "../../data/speech/preview";
import { METHOD_NAMES, type MethodName } from "../../methods/registry";
import { type Choices, sameSettings } from "../../run/choices";
import { type RunSpec, dataOf, specIn } from "../../run/run-spec";
import { mostRowsFor, scheduleOf } from "../../run/preflight";
import { sameFingerprint } from "../../run/data-summary";
import type { RunState } from "../../run/run-state";
import { readRunFile } from "../../saving/run-file";
import type { SavedRun } from "../../saving/saved-run";
import { planComparison, planFolds, planSweep, planTuning } from "../../study/plans";
import { type StudyPlan, type Variation, hasFolds } from "../../study/study";
import { Actions } from "./actions";
import { Archive, newKey } from "../storage/archive";
import { DataSource, rowChoices } from "./data-source";
import type { ExportRequest, Exported } from "./exports";
import type { OpenStore } from "../storage/key-values";
import type { RowService } from "./loaded-data";
import type { OpenRun } from "./open-run";
import {
  EMPTY_VIEW,
  type LoadedView,
  type RunRecord,
  type SessionView,
  type StudyRecord,
  dataOfStudy,
} from "./session-view";
import { RunStore } from "../storage/run-store";
import { ActiveRun, type ActiveRunNeeds } from "./active-run";
import { StudyDriver } from "./study-driver";
import { changesBetween, viewOfSession } from "./view-changes";

export interface SessionNeeds extends ActiveRunNeeds {
  openStore: OpenStore;
  startImporter(): RowService;
  /** Is given the parts of the view that have changed. */
  onChange(changes: Partial<SessionView>): void;
}

export type StudyRequest =
  | { kind: "tuning"; trials: number; method: MethodName }
  | { kind: "sweep"; name: string; values: string }
  | { kind: "comparison"; variations: Variation[] };

export type Query = keyof Explorer;

/**
 * Owns the page's runs. The page asks for things here, and shows the view that comes back.
 *
 * A slow action first gathers what it needs, and changes nothing. Then it takes effect in one go, unless a later
 * action has overtaken it. So a refused file or a mistyped sweep leaves everything as it was.
 */
export class Session {
  view = EMPTY_VIEW;
  private readonly store: RunStore;
  private readonly source: DataSource;
  private readonly active: ActiveRun;
  private readonly loading: Promise<void>;
  private readonly actions: Actions;
  private driver: StudyDriver | undefined;
  private shownStudy: string | undefined;
  private publishing = false;

  constructor(private readonly needs: SessionNeeds) {
    const onChange = () => this.publish();
    this.store = new RunStore(new Archive(needs.openStore), onChange);
    this.source = new DataSource(needs, this.store, onChange);
    this.active = new ActiveRun(needs, this.store, this.source);
    this.loading = this.store.load();
    this.actions = new Actions(this.loading, onChange, () => this.flush());
  }

  /** Opens what was under way before a reload. Otherwise it shows the `example`, if the user starts nothing first. */
  async restore(
    underWay: { run?: string; study?: string },
    example?: () => Promise<SavedRun>,
  ): Promise<void> {
    await this.loading;
    const idle = () => !this.actions.doing && !this.active.current && !this.shownStudy;
    if (!idle()) return;
    if (this.store.runs.has(underWay.run ?? "")) await this.open(underWay.run!);
    else if (this.store.studies.has(underWay.study ?? "")) await this.openStudy(underWay.study!);
    else {
      // The example is a courtesy, so failing to fetch it is no cause for alarm.
      const run = await example?.().catch(() => undefined);
      if (run && idle())
        this.active.show(this.store.add({ ...specIn(run), number: 0, passing: "example" }), run);
    }
  }

  /** One run, or each of its folds. Each fold can fit one more model `beside` the chosen one. */
  train(choices: Choices, { singleStep = false, beside = undefined as Variation | undefined } = {}) {
    return this.actions.run("run", "Preparing", async (signal) => {
      const spec = await this.source.spec(choices);
      const plan = planFolds(spec, beside);
      if (hasFolds(plan)) return this.beginStudy(spec, plan, signal, singleStep);
      const number = await this.store.nextNumber("run");
      signal.throwIfAborted();
      this.put(this.store.add({ ...spec, number })).job.play(singleStep);
    });
  }

  study(choices: Choices, request: StudyRequest) {
    return this.actions.run("study", "Preparing", async (signal) => {
      const spec = await this.source.spec(choices);
      const plan =
        request.kind === "tuning"
          ? planTuning(spec, { ...request, runsBest: false })
          : request.kind === "sweep"
            ? planSweep(
                spec,
                request.name,
                request.values,
                mostRowsFor(choices, await this.source.summary(choices)),
              )
            : planComparison(spec, request.variations);
      await this.beginStudy(spec, plan, signal, false);
    });
  }

  /** Resumes the open run, and the study that it was a part of. */
  async play(singleStep: boolean): Promise<void> {
    const { current } = this.active;
    if (this.driver?.running) this.driver.held = singleStep;
    if (!current || current.record.lacksRows) return;
    const { key = "", step = 0 } = current.record.study ?? {};
    const study = this.store.studies.get(key)?.study;
    if (study && !this.driver?.running && step >= study.outcomes.length)
      await this.resumeStudy(key, singleStep);
    else current.job.play(singleStep);
  }

  pause(): void {
    if (this.driver) this.driver.held = true;
    this.active.current?.pause();
  }

  /** Trains a finished run further, as a new run. The finished one keeps its scores. Resolves to the new one. */
  extend(iterations: number): Promise<RunRecord | undefined> {
    const run = this.active.current;
    const schedule = run && scheduleOf(run.record.settings);
    if (
      !schedule ||
      run.job.jobState.status !== "finished" ||
      run.record.lacksRows ||
      run.record.passing ||
      this.driver?.running
    )
      return Promise.resolve(undefined);
    return this.actions.run("run", "Preparing", async (signal) => {
      const number = await this.store.nextNumber("run");
      signal.throwIfAborted();
      if (this.active.current !== run) return undefined;
      const { settings, choices, shape, userData, state, number: continues } = run.record;
      const total = state!.iteration + iterations;
      const spec = {
        settings: { ...settings, [schedule.length]: total },
        choices: { ...choices, [schedule.length]: String(total) },
      };
      run.continueAs(this.store.add({ ...spec, shape, userData, number, continues }), iterations);
      return run.record;
    });
  }

  /** Stops whatever is under way, and clears the charts. What it had found is stored. */
  reset(): void {
    this.actions.overtake();
    this.driver?.stop();
    this.active.close();
  }

  /** Resolves to the run, unless it could not be opened or was overtaken. */
  open(id: string): Promise<RunRecord | undefined> {
    return this.actions.run("saved run", "Opening", async (signal) =>
      this.reopen(await this.active.read(id), signal, id),
    );
  }

  openFile(file: UserFile): Promise<RunRecord | undefined> {
    return this.actions.run("saved run", "Opening", async (signal) => {
      const run = await readRunFile(file);
      const marks = ({ scores, seconds, iteration }: Partial<RunState> = {}) =>
        JSON.stringify([METHOD_NAMES.map((method) => scores?.[method]), seconds, iteration]);
      const same = [...this.store.runs.values()].find(
        (each) =>
          !each.passing &&
          marks(each.state) === marks(run.fit.state) &&
          sameSettings(each.settings, run.settings),
      );
      // A file knows nothing of what this browser keeps, and the run that is here may.
      const userData = same?.userData && !run.files ? same.userData : run.userData;
      return this.reopen({ ...run, userData }, signal, same?.id, true);
    });
  }

  /** Shows a study's table, with its last run. */
  async openStudy(key: string): Promise<StudyRecord | undefined> {
    const record = this.store.studies.get(key);
    if (!record) return undefined;
    const last = [...this.store.runs.values()].findLast(({ study }) => study?.key === key);
    if (last && !record.running) return (await this.open(last.id)) && record;
    this.shownStudy = key;
    this.publish();
    return record;
  }

  resumeStudy(key: string, singleStep = false): Promise<void | undefined> {
    return this.actions.run("study", "Preparing", async (signal) => {
      const { own, rows, study, running } = this.store.studies.get(key) ?? {};
      if (!rows || !study || study.complete || running) return;
      const found =
        own && (await this.source.find({ userData: own, rows, choices: study.plan.choices }, signal));
      if (own && !found) throw badData(`This study needs its rows. Drop ${own.name} on the page again.`);
      signal.throwIfAborted();
      if (!this.store.studies.has(key)) return;
      this.driver?.stop();
      if (this.active.current?.record.study?.key !== key || (found && found.data !== this.source.loaded))
        this.active.close();
      if (found) this.source.adopt(found);
      this.drive(key, singleStep);
    });
  }

  closeStudy(): void {
    if (this.driver?.running && this.driver.key === this.shownStudy) this.reset();
    this.shownStudy = undefined;
    this.dismiss();
  }

  /** Takes the ids of runs and the keys of studies. */
  remove(ids: string[]): Promise<void> {
    const { current } = this.active;
    if (this.driver?.running && ids.includes(this.driver.key)) this.reset();
    else if (current && ids.includes(current.id)) this.reset();
    return this.store.remove(ids);
  }

  undo(): Promise<void> {
    return this.store.undo();
  }

  /** Clears the last problem, and gives up the chance to undo. */
  dismiss({ deletion = false } = {}): void {
    if (deletion) this.store.deleted = undefined;
    else this.actions.problem = undefined;
    this.publish();
  }

  /** Takes a user's files as the loaded data. If the open run lacked its rows and these are they, it gets them. */
  async load(importer: RowService, view: LoadedView): Promise<void> {
    const { current } = this.active;
    const waiting = current?.record.lacksRows ? { id: current.id, run: current.saved()! } : undefined;
    this.reset();
    this.source.load(importer, view);
    if (waiting && sameFingerprint(waiting.run.userData!.fingerprint, view.summary!.fingerprint))
      await this.actions.run("saved run", "Opening", (signal) =>
        this.reopen(waiting.run, signal, waiting.id),
      );
  }

  /** Prepares the loaded data as the form now asks. */
  async follow(choices: Choices): Promise<void> {
    await this.source.loaded?.follow(choices);
  }

  /** Has the browser keep the loaded files, for every run on them, or takes them out again. */
  async keepFiles(keep: boolean): Promise<void> {
    const { loaded } = this.source;
    const key = loaded?.view.origin.filesKey;
    if (!key) return;
    if (!keep) return this.store.withdrawFiles(key);
    const kept = this.store.keepFiles(key, () => loaded.usedFiles());
    if (this.active.current?.record.userData?.filesKey === key) await this.active.current.store();
    await kept;
  }

  async utterance(name?: string): Promise<UtterancePreview | undefined> {
    return this.source.loaded?.importer.utterance(name);
  }

  /** Undefined while the run has no answer, and once it is no longer the open one. */
  async ask<Name extends Query>(
    id: string,
    name: Name,
    ...args: Parameters<Explorer[Name]>
  ): Promise<unknown> {
    const run = this.active.current;
    if (run?.id !== id || run.record.lacksRows) return undefined;
    try {
      const explorer = await run.explorer(name);
      return explorer && (await Reflect.apply(explorer[name], explorer, args));
    } catch (error) {
      if (!run.gate.signal.aborted) throw error;
    }
  }

  async exportFile(id: string, method: MethodName, request: ExportRequest): Promise<Exported> {
    const [run, { loaded }] = [this.active.current, this.source];
    const saved = run?.id === id ? run.saved() : undefined;
    if (!run || !saved) throw badData("That run is no longer open, or has nothing to export yet.");
    const files = run.record.lacksRows ? undefined : loaded && (() => loaded.usedFiles());
    return (await import("./exports")).exportFrom({ run, saved, files }, method, request);
  }

  /** Resolves once storage has caught up. */
  settled(): Promise<void> {
    return this.store.settled();
  }

  /** Without an `id`, the run is new to this browser. */
  private async reopen(
    run: SavedRun,
    signal: AbortSignal,
    id?: string,
    fromFile = false,
  ): Promise<RunRecord> {
    const { userData, settings, choices, files } = run;
    const found =
      userData && (await this.source.find({ userData, rows: rowChoices(settings), choices, files }, signal));
    const number = id ? 0 : await this.store.nextNumber("run");
    signal.throwIfAborted();
    if (id && !this.store.runs.has(id)) throw badData("That run has been deleted.");
    // A run that is open may have moved on meanwhile.
    const latest = (!fromFile && this.active.current?.id === id && this.active.current?.saved()) || run;
    const joined = { ...latest, userData: userData && { ...userData, ...found?.origin } };
    const opened = this.put(
      id ?? this.store.add({ ...specIn(joined), number }),
      joined,
      Boolean(userData && !found),
    );
    if (found) this.source.adopt(found);
    if (fromFile || joined.userData?.filesKey !== userData?.filesKey) void opened.store();
    return opened.record;
  }

  /** Puts a run on the stage, in place of whatever was under way. */
  private put(id: string, from?: SavedRun, lacksRows = false): OpenRun {
    this.driver?.stop();
    const run = this.active.show(id, from, { lacksRows });
    const shown = this.store.studies.get(this.shownStudy ?? "");
    const stays = shown && !hasFolds(shown.study.plan) && dataOfStudy(shown) === dataOf(run.record);
    this.shownStudy = run.record.study?.key ?? (stays ? shown.key : undefined);
    return run;
  }

  private async beginStudy(
    { settings, userData }: RunSpec,
    plan: StudyPlan,
    signal: AbortSignal,
    singleStep: boolean,
  ): Promise<void> {
    const number = await this.store.nextNumber("study");
    signal.throwIfAborted();
    this.driver?.stop();
    this.active.close();
    const [key, study] = [newKey(), { plan, outcomes: [], complete: false }];
    this.store.changeStudy(
      { version: 1, key, number, rows: rowChoices(settings), own: userData, study },
      { stored: true },
    );
    this.drive(key, singleStep);
  }

  private drive(key: string, singleStep: boolean): void {
    this.shownStudy = key;
    this.driver = new StudyDriver(key, this.active, this.store, this.source);
    void this.driver.drive(singleStep);
  }

  /** Changes that are made together reach the page together. */
  private publish(): void {
    if (!this.publishing) queueMicrotask(() => this.flush());
    this.publishing = true;
  }

  private flush(): void {
    this.publishing = false;
    const { store, source, active, actions, shownStudy } = this;
    const view = viewOfSession({
      store,
      loaded: source.loaded?.view,
      openId: active.current?.id,
      shownStudy,
      busy: actions.doing,
      problem: actions.problem,
    });
    const changes = changesBetween(this.view, view);
    this.view = { ...this.view, ...changes };
    if (Object.keys(changes).length > 0) this.needs.onChange(changes);
  }
}
