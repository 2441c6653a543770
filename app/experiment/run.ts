import type { Backend, Workspace } from "../backend/backend";
import { LabError } from "../common/errors";
import { Gate } from "../common/gate";
import { type Pair, mapPair } from "../common/pair";
import { shapeOf } from "../data/dataset";
import type { Features } from "../data/features";
import { sum } from "../math/matrix";
import { type Layer, fromFeatures } from "../models/encoder";
import { linearCca } from "../models/linear";
import { type LayerShape, parameterCount } from "../models/network";
import { type DeepTraining, FullBatchTraining } from "./deep-training";
import { fitKernel } from "./kernel-method";
import { METHODS, type Method, lengthSetting, methodsOf } from "./methods";
import { MinibatchTraining } from "./minibatch-training";
import { type Plan, STREAMS, chunkShape, planRun, pretrainingWork } from "./plan";
import type { Report } from "./report";
import type { RunState, Snapshot } from "./run-state";
import type { Settings } from "./settings-table";
import { startingWeights } from "./starting-weights";
import { Stopwatch } from "./stopwatch";
import { fewerComponents } from "./warnings";

export interface RunOptions {
  /** Also fit the baselines that the settings name. */
  baselines?: boolean;
  /** Go on from here, with the optimiser's memory empty. */
  from?: RunState;
  gate?: Gate;
  onChange?: (report: Report) => void;
}

/** Each yield ends one `advance`, and gives the work done since the last, in multiply-adds. */
type Steps = AsyncGenerator<number, void>;

/** One experiment. It owns its weights and buffers until it is disposed of, and advances an iteration at a time. */
export class Run {
  readonly state: RunState;
  readonly report: Report;
  private readonly plan: Plan;
  private readonly gate: Gate;
  private readonly stopwatch = new Stopwatch();
  private workspace: Workspace | undefined;
  private steps: Steps;
  private readonly methods: Method[];
  private kernelOutcome: Promise<Error | void> | undefined;
  private kernelFailure: string | undefined;
  private scoreAsked = () => false;

  constructor(
    private readonly settings: Settings,
    private readonly features: Features,
    private backend: Backend,
    private readonly options: RunOptions = {},
  ) {
    this.gate = options.gate ?? new Gate();
    this.methods = options.baselines ? methodsOf(settings) : [settings.method];
    this.plan = planRun(settings, shapeOf(features.data));
    this.report = options.from?.report ?? {
      phase: "linear",
      iteration: 0,
      iterations: settings.method === "dcca" ? settings[lengthSetting(settings)] : 0,
      unit: settings.optimizer === "adam" ? "epoch" : "iteration",
      converged: false,
      pretraining: [],
      curve: [],
      warnings: [],
      progress: 0,
      seconds: 0,
      scoringSeconds: 0,
    };
    this.state = options.from ?? { report: this.report, encoders: {}, continuedAt: 0 };
    this.stopwatch.seconds = this.report.seconds;
    this.steps = this.allSteps();
  }

  get finished(): boolean {
    return this.report.phase === "finished";
  }

  /**
   * Does whatever comes before the next iteration, of pretraining or of training, and then that iteration.
   * `score` is asked at its end whether to score the dev rows even if that is not due. Scoring changes no weight.
   */
  async advance({ score = (): boolean => false } = {}): Promise<void> {
    this.scoreAsked = score;
    const start = this.gate.now();
    const { value: work } = await this.steps.next();
    this.stopwatch.add(this.gate.now() - start, work ?? 0);
    const { done, left } = this.workload();
    this.update({
      progress: this.finished ? 1 : done / (done + left),
      seconds: this.stopwatch.seconds,
      secondsLeft: this.stopwatch.secondsFor(left),
    });
  }

  /** Lets a finished run go on. With L-BFGS, it ends just as if it had been given all the iterations from the start. */
  extend(iterations: number): void {
    const { deep, iteration } = this.report;
    this.state.continuedAt = iteration;
    this.update({
      phase: "training",
      iterations: iteration + iterations,
      deep: deep && { ...deep, test: null },
    });
  }

  /** After a failure, goes on from the kept weights. The optimiser's memory is lost, and starts again. */
  recover(backend: Backend): void {
    this.dispose();
    if (backend !== this.backend || this.report.phase === "kernel") this.kernelOutcome = undefined;
    this.backend = backend;
    this.steps = this.allSteps();
  }

  dispose(): void {
    this.workspace?.dispose();
    this.workspace = undefined;
  }

  private async *allSteps(): Steps {
    const { settings, state, report } = this;
    if (this.methods.includes("cca") && !state.encoders.cca) await this.fitLinear();
    if (settings.method !== "dcca") {
      await this.awaitKernel();
      return this.finish();
    }
    if (!state.kept) {
      if (settings["pretrain-iterations"] > 0) this.update({ phase: "pretraining", pretraining: [] });
      const open = (layers: LayerShape[]) => this.openWorkspace(layers);
      const weights = yield* startingWeights(
        this.features.inputs.train,
        settings,
        this.plan,
        report.pretraining,
        open,
      );
      state.kept = { iteration: 0, weights };
    }
    yield* this.train(state.kept);
  }

  private async fitLinear(): Promise<void> {
    const { inputs, preparations } = this.features;
    const options = { k: this.plan.k, ridge: this.settings["linear-ridge"] };
    this.update({ phase: "linear" });
    const { scores, layers, classical } = await linearCca(inputs, options, this.backend, this.gate);
    this.keepEncoders("cca", layers);
    // Each covariate term has used up a row's worth of freedom.
    const rows = inputs.train[0].view.rows - (preparations[0].covariates?.terms.length ?? 0);
    const wilks =
      classical &&
      (await import("../models/wilks"))
        .wilksTests(classical.correlations, classical.ranks, rows)
        ?.slice(0, scores.train.length);
    this.update({ linear: scores, wilks });
  }

  private keepEncoders(method: Method, layers: Pair<Layer[]>): void {
    const { details } = this.features.data;
    this.state.encoders[method] = mapPair(layers, (own, view) =>
      fromFeatures(own, details?.views[view].basis),
    );
  }

  /** Starts kernel CCA, if it is wanted. It works in a workspace of its own, beside the training. */
  private startKernel(): void {
    if (this.state.encoders.kcca || !this.methods.includes("kcca")) return;
    this.kernelOutcome ??= fitKernel(
      this.features.inputs,
      this.settings,
      this.plan,
      this.backend,
      this.gate,
    ).then(
      ({ layers, ...found }) => {
        this.keepEncoders("kcca", layers);
        this.update(found);
      },
      (error: Error) => error,
    );
  }

  private async awaitKernel(): Promise<void> {
    this.startKernel();
    if (this.kernelOutcome && !this.state.encoders.kcca) this.update({ phase: "kernel" });
    const error = await this.kernelOutcome;
    if (!error) return;
    if (this.settings.method === "kcca" || !(error instanceof LabError) || this.backend.hasFailed())
      throw error;
    // A baseline that cannot be fitted is no reason to lose the run.
    this.kernelFailure = `Kernel CCA is left out. ${error.message}`;
  }

  private async *train(from: Snapshot): Steps {
    const { settings, plan, report, state } = this;
    const { scoreEvery } = plan;
    this.update({ phase: "training", iteration: from.iteration, keptIteration: from.iteration });
    const training = await this.startTraining(from);
    await this.record(training, true, true);

    // The evaluation at the starting weights counts towards the first iteration's work.
    for (let evaluations = settings.optimizer === "lbfgs" ? 2 : 1; ; evaluations = 1) {
      if (report.iteration < report.iterations) {
        const stretch = {
          index: report.iteration - this.state.continuedAt,
          count: report.iterations - this.state.continuedAt,
        };
        if (await training.step(stretch)) report.iteration++;
        else report.converged = true;
      }
      const atEnd = report.converged || report.iteration === report.iterations;
      // The curve bends most at the start, so the first few iterations are all scored.
      const due = report.iteration < scoreEvery || report.iteration % scoreEvery === 0;
      // A score that Step asked for is only shown, so that stepping cannot change which weights are kept.
      await this.record(training, atEnd || due || this.scoreAsked(), atEnd || due);
      const { best, continuedAt } = state;
      const stalled =
        best && due && report.iteration - Math.max(best.iteration, continuedAt) >= settings.patience;
      this.startKernel();
      if (atEnd || stalled) {
        await this.awaitKernel();
        const { scores, layers } = await training.final(best);
        this.keepEncoders("dcca", layers);
        report.deep = scores;
        this.finish();
      }
      yield evaluations * plan.evaluationWork;
    }
  }

  private startTraining(from: Snapshot): Promise<DeepTraining> {
    const [{ settings }, { inputs }] = [this, this.features];
    const { networks, keepHidden, batchRows } = this.plan;
    const workspace = this.openWorkspace(networks.flat());
    const options = { networks, keepHidden, ridge: settings.ridge, weightDecay: settings["weight-decay"] };
    if (settings.optimizer === "lbfgs") return FullBatchTraining.start(workspace, inputs, options, from);
    const batches = {
      batchRows,
      peakRate: settings["learning-rate"],
      keys: [STREAMS.batches, settings.seed],
    };
    return MinibatchTraining.start(workspace, inputs, { ...options, ...batches }, from);
  }

  /** Adds this iteration to the curve. When it is `scored`, also scores the dev rows and keeps the weights. */
  private async record(training: DeepTraining, scored: boolean, mayBeBest: boolean): Promise<void> {
    const { iteration } = this.report;
    const start = this.gate.now();
    const train = training.trainScores();
    const dev = scored ? await training.devScores() : null;
    if (scored) {
      const kept = (this.state.kept = await training.snapshot(iteration));
      this.keepEncoders("dcca", training.layersOf(kept.weights));
      Object.assign(this.report, { deep: { train, dev, test: null }, keptIteration: iteration });
      if (
        dev &&
        mayBeBest &&
        this.settings.patience > 0 &&
        sum(dev) > (this.state.best?.total ?? -Infinity)
      ) {
        this.state.best = { ...kept, total: sum(dev) };
        this.report.bestIteration = iteration;
      }
    }
    const point = { iteration, train: sum(train), ...(dev && { dev: sum(dev) }) };
    this.update({
      curve: [...this.report.curve.slice(0, iteration), point],
      scoringSeconds: this.report.scoringSeconds + this.gate.now() - start,
    });
  }

  private finish(): void {
    const { k, method } = this.settings;
    const found = this.report[METHODS[method].kind]?.train.length ?? 0;
    const warnings = found < k ? [fewerComponents(found, this.settings, this.plan)] : [];
    Object.assign(this.report, { phase: "finished", warnings: warnings.concat(this.kernelFailure ?? []) });
  }

  private workload(): { done: number; left: number } {
    const { plan, report } = this;
    const each = this.settings["pretrain-iterations"];
    const work = {
      done: report.iteration * plan.evaluationWork,
      left: (report.iterations - report.iteration) * plan.evaluationWork,
    };
    plan.networks.flat().forEach((layer, index) => {
      const underWay = report.phase === "pretraining" && index >= report.pretraining.length - 1;
      const done = underWay ? (report.pretraining.at(index)?.losses.length ?? 1) - 1 : each;
      work.done += done * pretrainingWork(plan, layer);
      work.left += (each - done) * pretrainingWork(plan, layer);
    });
    return work;
  }

  /** One stage's storage is freed before the next stage's is allocated. */
  private openWorkspace(layers: LayerShape[]): Workspace {
    this.dispose();
    const chunkRows = this.backend.chunkRows({
      ...chunkShape(layers),
      rows: this.features.inputs.train[0].view.rows,
    });
    return (this.workspace = this.backend.open(chunkRows, this.gate, parameterCount(layers)));
  }

  private update(changes: Partial<Report>): void {
    Object.assign(this.report, changes);
    this.options.onChange?.(this.report);
  }
}
