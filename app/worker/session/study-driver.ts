import { OutOfFold } from "../../analysis/out-of-fold";
import { describeFailure } from "../../common/errors";
import { Gate } from "../../common/gate";
import type { Choices } from "../../run/choices";
import type { CrossValidation } from "../../run/cross-validation";
import type { DataSummary } from "../../run/data-summary";
import type { SavedRun } from "../../saving/saved-run";
import type { Finished, Runner } from "../../study/run-study";
import { describeStep, hasFolds, type Outcome, type Step, type Study } from "../../study/study";
import type { RunStore } from "../storage/run-store";
import type { ActiveRun } from "./active-run";
import type { DataSource } from "./data-source";
import type { OpenRun } from "./open-run";
import type { StudyRecord } from "./session-view";
import { throttle } from "./throttle";

export const RUNS_ELSEWHERE =
  "This study is under way in another tab. To go on with it here, stop it there first.";

/** Carries out one study in the page, opening each of its runs in turn. */
export class StudyDriver implements Runner {
  /** Pause can be pressed just as one run gives way to the next. */
  held = false;
  private readonly gate = new Gate();
  private singleStep = false;

  constructor(
    readonly key: string,
    private readonly active: ActiveRun,
    private readonly store: RunStore,
    private readonly source: DataSource,
  ) {}

  get running(): boolean {
    return !this.gate.signal.aborted;
  }

  /** Goes on from whatever the study has done so far. */
  async drive(singleStep: boolean): Promise<void> {
    const { store, active } = this;
    this.singleStep = singleStep;
    this.change({ running: true, problem: undefined, place: "Starting" });
    // This claims the study, unless another tab got there first, and brings in whatever that tab has done.
    await store.sync();
    if (!this.running || this.record.study.complete) return this.stop();
    if (store.elsewhere.includes(this.key)) return this.stop(RUNS_ELSEWHERE);
    if (active.current && store.isBehind(active.current.id)) active.close();
    const { study } = this.record;
    const pool = hasFolds(study.plan) ? new OutOfFold(study.plan.folds.length) : undefined;
    const onChange = (next: Study) => {
      if (next.complete && pool) active.pool = { study: this.key, folds: Promise.resolve(pool) };
      this.change({ study: next });
    };
    const onProgress = throttle((share: number) => {
      if (this.running) this.change({ place: `Judging the folds together: ${Math.round(100 * share)}%` });
    }, 250);
    const problem = await import("../../study/run-study")
      .then(({ runStudy }) => runStudy(study, this, { gate: this.gate, pool, onChange, onProgress }))
      .then(
        () => undefined,
        (error) => describeFailure(error).message,
      );
    if (!this.running) return;
    if (active.current?.record.passing === "trial") active.close();
    this.stop(problem);
  }

  stop(problem?: string): void {
    if (!this.running) return;
    this.gate.abort();
    this.change({ running: false, place: undefined, problem });
  }

  summary(choices: Choices): Promise<DataSummary | undefined> {
    return this.source.summary(choices);
  }

  async run(
    choices: Choices,
    step: Step,
    index: number,
    crossValidation?: CrossValidation,
  ): Promise<Finished> {
    this.change({ place: describeStep(this.record.study, step, index) });
    const run = (await this.reopen(index)) ?? (await this.start(choices, step, index, crossValidation));
    this.gate.signal.throwIfAborted();
    if (!this.held) run.job.play(this.singleStep);
    [this.held, this.singleStep] = [this.held || this.singleStep, false];
    const saved = await run.ended();
    this.gate.signal.throwIfAborted();
    const { id, passing } = run.record;
    return { run: saved, features: this.active.featuresOf(saved), key: passing ? undefined : id };
  }

  recall(outcome: Outcome): Promise<Finished | undefined> {
    return this.active.recall(outcome);
  }

  private get record(): StudyRecord {
    return this.store.studies.get(this.key)!;
  }

  /** The run that was under way at this step when the study stopped. */
  private async reopen(index: number): Promise<OpenRun | undefined> {
    const record = [...this.store.runs.values()].find(
      ({ study }) => study?.key === this.key && study.step === index,
    );
    const { current } = this.active;
    if (!record) return undefined;
    if (current?.id === record.id && !record.lacksRows) return current;
    const run = await this.active.read(record.id).catch(() => undefined);
    this.gate.signal.throwIfAborted();
    return run && this.store.runs.has(record.id)
      ? this.active.show(record.id, this.withRows(run))
      : undefined;
  }

  private async start(
    choices: Choices,
    { role, label }: Step,
    index: number,
    crossValidation?: CrossValidation,
  ): Promise<OpenRun> {
    const spec = await this.source.spec(choices, crossValidation);
    const trial = role === "trial";
    const number = trial ? 0 : await this.store.nextNumber("run");
    this.gate.signal.throwIfAborted();
    const shape = trial ? { ...spec.shape, rows: { ...spec.shape.rows, test: 0 } } : spec.shape;
    const study = { key: this.key, step: index };
    return this.active.show(
      this.store.add({ ...spec, shape, label, number, study, passing: trial ? "trial" : undefined }),
    );
  }

  /** The study's rows are loaded, but the files may have other names than when the run began. */
  private withRows(run: SavedRun): SavedRun {
    return { ...run, userData: run.userData && { ...run.userData, ...this.source.loaded!.view.origin } };
  }

  private change(changes: Partial<StudyRecord>): void {
    if (this.store.studies.has(this.key)) this.store.changeStudy({ ...this.record, ...changes });
  }
}
