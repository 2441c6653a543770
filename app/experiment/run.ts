import type { Backend, Workspace } from "../backend/backend";
import { LabError } from "../common/errors";
import { Gate } from "../common/gate";
import { type Pair, VIEWS, type ViewIndex, mapPair } from "../common/pair";
import { type BySplit, type Dataset, firstRows, mapSplits, shapeOf } from "../data/dataset";
import { type Input, fitScaling } from "../data/scaling";
import { sum } from "../math/matrix";
import { Random } from "../math/random";
import { linearCca } from "../models/linear";
import { type LayerShape, type Parameters, parameterCount, randomLayer } from "../models/network";
import { pretrainLayer } from "../models/pretrain";
import { type DeepTraining, FullBatchTraining, type Snapshot } from "./deep-training";
import { fitKernel } from "./kernel-method";
import { METHODS, type Method, lengthSetting, methodsOf } from "./methods";
import { MinibatchTraining } from "./minibatch-training";
import { type Plan, STREAMS, chunkShape, planRun, pretrainingWork } from "./plan";
import type { PretrainingCurve, Report } from "./report";
import type { Settings } from "./settings-table";
import { Stopwatch } from "./stopwatch";
import { fewerComponents } from "./warnings";

export interface RunOptions {
  /** Also fit the baselines that the settings name. */
  baselines?: boolean;
  gate?: Gate;
  onChange?: (report: Report) => void;
}

/** Each yield ends one `advance`, and gives the work done since the last, in multiply-adds. */
type Steps = AsyncGenerator<number, void>;

/** One experiment. It owns its weights and buffers until it is disposed of, and advances an iteration at a time. */
export class Run {
  readonly report: Report;
  /** The last weights that were scored. They are on the host, so they outlive a failed device. */
  kept: { iteration: number; weights: Parameters } | undefined;
  private readonly plan: Plan;
  private readonly inputs: BySplit<Pair<Input>>;
  private readonly gate: Gate;
  private readonly stopwatch = new Stopwatch();
  private workspace: Workspace | undefined;
  private steps: Steps;
  private readonly methods: Method[];
  private kernelOutcome: Promise<Error | void> | undefined;
  private kernelFailure: string | undefined;
  private best: (Snapshot & { total: number }) | undefined;
  /** The iteration at which the run was last continued. Adam's rate rises and falls again from there. */
  private continuedAt = 0;
  /** Patience runs out this many iterations after the best score, or after the run was last continued. */
  private patienceFrom = 0;
  private scoreAsked = () => false;

  constructor(
    private readonly settings: Settings,
    data: Dataset,
    private backend: Backend,
    private readonly options: RunOptions = {},
  ) {
    this.gate = options.gate ?? new Gate();
    this.methods = options.baselines ? methodsOf(settings) : [settings.method];
    this.plan = planRun(settings, shapeOf(data));
    const scalings = mapPair(data.train, fitScaling);
    this.inputs = mapSplits(data, (views) => mapPair(views, (view, v) => ({ view, scaling: scalings[v] })));
    this.report = {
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
    this.patienceFrom = this.continuedAt = iteration;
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
    const { settings, plan } = this;
    if (this.methods.includes("cca") && !this.report.linear) {
      this.update({ phase: "linear" });
      const options = { k: plan.k, ridge: settings["linear-ridge"] };
      this.update({ linear: await linearCca(this.inputs, options, this.backend, this.gate) });
    }
    if (settings.method !== "dcca") {
      await this.awaitKernel();
      return this.finish();
    }
    this.kept ??= { iteration: 0, weights: yield* this.startingWeights() };
    yield* this.train(this.kept.weights, this.kept.iteration);
  }

  /** Starts kernel CCA, if it is wanted. It works in a workspace of its own, beside the training. */
  private startKernel(): void {
    if (this.report.kernel || !this.methods.includes("kcca")) return;
    this.kernelOutcome ??= fitKernel(this.inputs, this.settings, this.plan, this.backend, this.gate).then(
      (found) => this.update(found),
      (error: Error) => error,
    );
  }

  private async awaitKernel(): Promise<void> {
    this.startKernel();
    if (this.kernelOutcome && !this.report.kernel) this.update({ phase: "kernel" });
    const error = await this.kernelOutcome;
    if (!error) return;
    if (this.settings.method === "kcca" || !(error instanceof LabError) || this.backend.hasFailed())
      throw error;
    // A baseline that cannot be fitted is no reason to lose the run.
    this.kernelFailure = `Kernel CCA is left out. ${error.message}`;
  }

  private async *startingWeights(): AsyncGenerator<number, Parameters> {
    if (this.settings["pretrain-iterations"] === 0) {
      return VIEWS.flatMap((view) => this.plan.networks[view].flatMap((_, l) => this.randomLayer(view, l)));
    }
    this.update({ phase: "pretraining", pretraining: [] });
    return [...(yield* this.pretrain(0)), ...(yield* this.pretrain(1))];
  }

  private randomLayer(view: ViewIndex, l: number): Parameters {
    const { gain, seed, "pretrain-iterations": pretraining } = this.settings;
    return randomLayer(
      this.plan.networks[view][l],
      gain,
      new Random(STREAMS.weights, seed, view, l),
      pretraining > 0,
    );
  }

  private async *pretrain(view: ViewIndex): AsyncGenerator<number, Parameters> {
    const { settings, plan } = this;
    const all = this.inputs.train[view];
    let input: Input = { ...all, view: firstRows(all.view, plan.pretrainRows) };
    const weights: Parameters = [];

    for (const [l, layer] of plan.networks[view].entries()) {
      const curve: PretrainingCurve = { view, layer: l, losses: [] };
      this.report.pretraining.push(curve);
      const steps = pretrainLayer(this.openWorkspace([layer]), input, layer, this.randomLayer(view, l), {
        iterations: settings["pretrain-iterations"],
        noise: settings.noise[view],
        decay: settings["pretrain-decay"][view],
        keys: [STREAMS.noise, settings.seed, view, l],
      });
      let step = await steps.next();
      for (; !step.done; step = await steps.next()) {
        curve.losses.push(step.value);
        if (curve.losses.length > 1) yield pretrainingWork(plan, layer);
      }
      weights.push(...step.value.parameters);
      input = step.value.output;
    }
    return weights;
  }

  private async *train(weights: Parameters, from: number): Steps {
    const { settings, plan, report } = this;
    const { scoreEvery } = plan;
    this.update({ phase: "training", iteration: from, keptIteration: from });
    const training = await this.startTraining(weights, from);
    await this.record(training, true, true);

    // The evaluation at the starting weights counts towards the first iteration's work.
    for (let evaluations = settings.optimizer === "lbfgs" ? 2 : 1; ; evaluations = 1) {
      if (report.iteration < report.iterations) {
        const stretch = {
          index: report.iteration - this.continuedAt,
          count: report.iterations - this.continuedAt,
        };
        if (await training.step(stretch)) report.iteration++;
        else report.converged = true;
      }
      const atEnd = report.converged || report.iteration === report.iterations;
      // The curve bends most at the start, so the first few iterations are all scored.
      const due = report.iteration < scoreEvery || report.iteration % scoreEvery === 0;
      // A score that Step asked for is only shown, so that stepping cannot change which weights are kept.
      await this.record(training, atEnd || due || this.scoreAsked(), atEnd || due);
      const { best } = this;
      const stalled = best && due && report.iteration - this.patienceFrom >= settings.patience;
      this.startKernel();
      if (atEnd || stalled) {
        await this.awaitKernel();
        report.deep = await training.finalScores(best);
        this.finish();
      }
      yield evaluations * plan.evaluationWork;
    }
  }

  private startTraining(weights: Parameters, epoch: number): Promise<DeepTraining> {
    const { settings, inputs } = this;
    const { networks, keepHidden, batchRows } = this.plan;
    const workspace = this.openWorkspace(networks.flat());
    const options = { networks, keepHidden, ridge: settings.ridge, weightDecay: settings["weight-decay"] };
    if (settings.optimizer === "lbfgs") return FullBatchTraining.start(workspace, inputs, options, weights);
    const batches = {
      batchRows,
      epoch,
      peakRate: settings["learning-rate"],
      keys: [STREAMS.batches, settings.seed],
    };
    return MinibatchTraining.start(workspace, inputs, { ...options, ...batches }, weights);
  }

  /** Adds this iteration to the curve. When it is `scored`, also scores the dev rows and keeps the weights. */
  private async record(training: DeepTraining, scored: boolean, mayBeBest: boolean): Promise<void> {
    const { iteration } = this.report;
    const start = this.gate.now();
    const train = training.trainScores();
    const dev = scored ? await training.devScores() : null;
    if (scored) {
      this.kept = { iteration, weights: await training.weights() };
      Object.assign(this.report, { deep: { train, dev, test: null }, keptIteration: iteration });
    }
    if (dev && mayBeBest && this.settings.patience > 0 && sum(dev) > (this.best?.total ?? -Infinity)) {
      this.best = { ...(await training.snapshot()), total: sum(dev) };
      this.patienceFrom = this.report.bestIteration = iteration;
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
    const chunkRows = this.backend.chunkRows({ ...chunkShape(layers), rows: this.inputs.train[0].view.rows });
    return (this.workspace = this.backend.open(chunkRows, this.gate, parameterCount(layers)));
  }

  private update(changes: Partial<Report>): void {
    Object.assign(this.report, changes);
    this.options.onChange?.(this.report);
  }
}
