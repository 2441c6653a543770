import type { FittedRun } from "../../analysis/fitted-run";
import { OutOfFold } from "../../analysis/out-of-fold";
import type { Backend } from "../../backend/backend";
import { entryOf } from "../../common/entry";
import { LabError } from "../../common/errors";
import { Gate } from "../../common/gate";
import type { Views } from "../../common/views";
import type { Dataset } from "../../data/dataset";
import { Features } from "../../data/features";
import type { Preprocessor } from "../../data/preprocessing/preprocessor";
import { clamp } from "../../math/statistics";
import { featuresFor } from "../../run/features-for";
import { checkRun } from "../../run/preflight";
import { specIn } from "../../run/run-spec";
import { copyOfFit, hasScores, restingStatus } from "../../run/run-state";
import { lackingWeights, type SavedRun } from "../../saving/saved-run";
import type { RunStore } from "../storage/run-store";
import { Job, type JobNeeds } from "./job";
import type { RunRecord } from "./session-view";
import { throttle } from "./throttle";

export interface OpenRunNeeds {
  store: RunStore;
  memoryLimit: number;
  data(): Promise<Dataset>;
  /** A few of the rows, which serve every question but the verdict. */
  glimpse?(): Promise<Dataset>;
  backend(): Promise<Backend>;
  folds(): Promise<OutOfFold | undefined> | undefined;
}

/** Drawing shares the processor with training, so the page hears of progress only this often. */
const UPDATE_MS = 250;
/** Storing a run as it trains may take this share of the time, within these bounds on the gap. */
const CHECKPOINTS = { share: 0.03, leastMs: 2000, mostMs: 10_000 };

/** The run that the page shows: its job, its rows and its weights. It keeps its record in the store up to date. */
export class OpenRun {
  readonly job: Job;
  /** Pausing the training must not hold up a plot, so questions have a gate of their own. */
  readonly gate = new Gate();
  private preprocessors: Views<Preprocessor> | undefined;
  private loading: Promise<Features> | undefined;
  private caches = new WeakMap<Features, FittedRun["cache"]>();
  private glimpsing: Features | undefined;
  private nextCheckpoint = 0;
  /** Whether it has changed since it was last stored. */
  private changed = false;
  private onEnd: (() => void) | undefined;

  private readonly showJudging = throttle((judging: number) => {
    if (!this.gate.signal.aborted) this.needs.store.change(this.id, { judging });
  }, UPDATE_MS);

  constructor(
    public id: string,
    private readonly needs: OpenRunNeeds,
    from?: SavedRun,
  ) {
    const { settings, shape, crossValidation } = this.record;
    const publish = throttle<void>(() => this.publish(), UPDATE_MS);
    this.preprocessors = from?.preprocessors;
    const jobNeeds: JobNeeds = {
      check: () => checkRun(settings, shape, needs.memoryLimit),
      features: () => this.features(),
      backend: needs.backend,
      crossValidation,
      onChange: (urgent) => {
        this.changed ||= !urgent;
        publish(undefined, urgent);
      },
      onStep: (resting) => this.afterStep(resting),
    };
    this.job = new Job(settings, jobNeeds, from && copyOfFit(from.fit));
  }

  get record(): RunRecord {
    return this.needs.store.runs.get(this.id)!;
  }

  features(): Promise<Features> {
    const { settings } = this.record;
    return (this.loading ??= this.needs.data().then(
      (data) => {
        const features = featuresFor(data, settings);
        this.preprocessors ??= features.preprocessors;
        return features;
      },
      (error) => {
        this.loading = undefined;
        throw error;
      },
    ));
  }

  /** The run as analyses take it. A `glance` needs only a few rows, if those are all that is at hand. */
  async fitted({ glance = false } = {}): Promise<FittedRun | undefined> {
    const [{ glimpse, folds }, { gate, showJudging: onProgress }] = [this.needs, this];
    if (!this.job.fit) return undefined;
    const features =
      glimpse && glance ? (this.glimpsing ?? (await this.glimpse(glimpse))) : await this.features();
    const cache = entryOf(this.caches, features, () => new WeakMap());
    return {
      features,
      settings: this.record.settings,
      fit: this.job.fit,
      folds: await folds(),
      crossValidation: this.record.crossValidation,
      gate,
      cache,
      onProgress,
    };
  }

  /** A copy of the run as it stands. Undefined until it has a score. */
  saved(): SavedRun | undefined {
    const [{ preprocessors }, fit] = [this, this.job.fit];
    if (!fit || !preprocessors || !hasScores(fit.state)) return undefined;
    return { ...specIn(this.record), preprocessors, fit: copyOfFit(fit) };
  }

  async store(): Promise<void> {
    const run = this.gate.signal.aborted || this.record.passing ? undefined : this.saved();
    if (!run) return;
    this.changed = false;
    await this.needs.store.save(this.id, run);
  }

  pause(): void {
    this.job.pause();
    if (this.changed) void this.store();
  }

  /** Hands the weights and the optimiser over to another record. The finished one stays as it is. */
  continueAs(id: string, iterations: number): void {
    this.needs.store.change(this.id, { backend: undefined });
    [this.id, this.caches] = [id, new WeakMap()];
    this.job.extend(iterations);
    void this.store();
    this.job.play(false);
  }

  /** Rejects if the run fails or is closed first. */
  async ended(): Promise<SavedRun> {
    for (;;) {
      this.gate.signal.throwIfAborted();
      const { status, failure } = this.job.jobState;
      if (failure) throw new LabError(failure.kind, failure.wording ?? failure.message);
      if (status === "finished") return this.saved()!;
      await new Promise<void>((resolve) => (this.onEnd = resolve));
    }
  }

  /** Stores what it has, and leaves its record at rest. One with no score leaves none. Resolves once its memory is free. */
  close(): Promise<void> {
    const { store } = this.needs;
    const state = structuredClone(this.job.fit?.state);
    if (this.changed) void this.store();
    if (this.record.passing || !hasScores(state)) store.runs.delete(this.id);
    this.gate.abort();
    this.onEnd?.();
    const resting = { backend: undefined, failure: undefined, lacksRows: undefined, judging: undefined };
    store.change(this.id, { ...resting, state, status: restingStatus(state) });
    return this.job.dispose();
  }

  publish(): void {
    if (this.gate.signal.aborted) return;
    const { jobState, fit } = this.job;
    const state = structuredClone(fit?.state);
    const without = fit ? lackingWeights(fit) : [];
    this.needs.store.change(this.id, { ...jobState, state, without });
    this.onEnd?.();
  }

  private async glimpse(load: () => Promise<Dataset>): Promise<Features> {
    const data = await load();
    return (this.glimpsing ??= new Features(data, this.preprocessors));
  }

  private async afterStep(resting: boolean): Promise<void> {
    const start = performance.now();
    if (!resting && start < this.nextCheckpoint) return;
    await this.store();
    const [end, { share, leastMs, mostMs }] = [performance.now(), CHECKPOINTS];
    this.nextCheckpoint = end + clamp((end - start) / share, leastMs, mostMs);
  }
}
