/** Takes Deep CCA from its starting weights to its end: when to score, which weights to keep, and when to stop. */
import type { Workspace } from "../../backend/backend";
import type { Views } from "../../common/views";
import type { Input } from "../../data/scaling";
import type { BySplit } from "../../data/views";
import { sum } from "../../math/matrix";
import type { DccaOptions } from "../../models/dcca";
import { withOutcomeValue } from "../../models/guidance";
import { multiplyAdds, parameterCount, type LayerShape } from "../../models/network";
import { devScore, scoresAmong } from "../../models/scores";
import type { Advance, FitContext, Fitted, Training, TrainingLog } from "../fitting";
import type { Snapshot } from "../progress";
import { FullBatchTraining, type DeepTraining } from "./deep-training";
import { candidates, type InputNoise } from "./input-noise";
import { MinibatchTraining } from "./minibatch-training";
import { chooseNoise, type NoiseChoice } from "./noise-trials";
import { chunkShape, planNetworks, pretrainingWork, type Plan } from "./plan";
import { gridInUse, type DeepSettings } from "./settings";
import { shifter } from "./shifts";
import { startingWeights } from "./starting-weights";

export function train(
  context: FitContext<DeepSettings>,
  log: TrainingLog<DeepDetails>,
): Training<DeepDetails> {
  return new Trainer(context, log);
}

export interface DeepDetails {
  /** If it was left to the lab. */
  inputNoise?: NoiseChoice;
}

/** The outcome's outputs span fewer directions than k, so they cannot do without one. */
const OUTCOME_RIDGE = 1e-4;

type Steps = AsyncGenerator<Advance, never>;

class Trainer implements Training<DeepDetails> {
  private readonly plan: Plan;
  private readonly inputs: BySplit<Views<Input>>;
  private readonly steps: Steps;
  private workspace: Workspace | undefined;
  private training!: DeepTraining;
  private scoreAsked = () => false;
  private chosen: NoiseChoice | undefined;
  private triedEpochs = 0;

  constructor(
    private readonly context: FitContext<DeepSettings>,
    private readonly log: TrainingLog<DeepDetails>,
  ) {
    this.plan = planNetworks(context.settings, context.shape);
    const { settings, shape, features } = context;
    this.inputs = features.clipped(settings.clip, (view) => Boolean(gridInUse(settings, shape, view)));
    this.chosen = log.details?.inputNoise;
    this.steps = this.allSteps();
  }

  async advance(score: () => boolean) {
    this.scoreAsked = score;
    return (await this.steps.next()).value;
  }

  final(): Promise<Fitted> {
    return this.training.final(this.log.checkpoint.best);
  }

  workload(): { done: number; left: number } {
    const [{ plan }, { progress }] = [this, this.log];
    const each = this.context.settings["pretrain-iterations"];
    const trials = plan.trials.count * plan.trials.epochs;
    const tried = this.chosen ? trials : this.triedEpochs;
    const work = {
      done: (tried + progress.iteration) * plan.evaluationWork,
      left: (trials - tried + progress.iterations - progress.iteration) * plan.evaluationWork,
    };
    plan.networks.flat().forEach((layer, index) => {
      const underWay = progress.phase === "pretraining" && index >= progress.pretraining.length - 1;
      const done = underWay ? (progress.pretraining.at(index)?.losses.length ?? 1) - 1 : each;
      work.done += done * pretrainingWork(plan, layer);
      work.left += (each - done) * pretrainingWork(plan, layer);
    });
    return work;
  }

  dispose(): void {
    this.workspace?.dispose();
    this.workspace = undefined;
  }

  private async *allSteps(): Steps {
    const [{ settings }, { plan, log }] = [this.context, this];
    if (!log.checkpoint.kept) {
      if (settings["pretrain-iterations"] > 0) log.update({ phase: "pretraining", pretraining: [] });
      const opening = (layers: LayerShape[]) => this.openWorkspace(layers, plan.pretrainRows);
      const steps = startingWeights(this.inputs.train, settings, plan, log.progress.pretraining, opening);
      log.checkpoint.kept = { iteration: 0, weights: yield* steps };
    }
    const { kept } = log.checkpoint;
    if (!this.chosen && candidates(settings).length > 1) {
      const start = (noise: InputNoise) => this.startAdam(kept, noise);
      this.chosen = yield* chooseNoise(this.context, plan, start, (doing) => {
        this.triedEpochs++;
        log.update({ doing });
      });
    }
    return yield* this.iterations(kept);
  }

  private async *iterations(from: Snapshot): Steps {
    const [{ settings }, { progress, checkpoint }] = [this.context, this.log];
    const { scoreEvery, evaluationWork } = this.plan;
    // The curve bends most at the start, so the first few iterations are all scored.
    const isDue = (iteration: number) => iteration < scoreEvery || iteration % scoreEvery === 0;
    this.log.update({
      phase: "training",
      doing: undefined,
      iteration: from.iteration,
      keptIteration: from.iteration,
    });
    this.training = await this.start(from);
    await this.record(true, from.iteration === 0);

    // The evaluation at the starting weights counts towards the first iteration's work.
    for (let evaluations = settings.optimizer === "lbfgs" ? 2 : 1; ; evaluations = 1) {
      if (progress.iteration < progress.iterations) {
        const { continuedAt } = checkpoint;
        const stretch = { index: progress.iteration - continuedAt, count: progress.iterations - continuedAt };
        const next = progress.iteration + 1;
        const moved = await this.training.step(stretch, isDue(next) || next === progress.iterations);
        this.log.update(moved ? { iteration: progress.iteration + 1 } : { converged: true });
      }
      const atEnd = progress.converged || progress.iteration === progress.iterations;
      const due = isDue(progress.iteration);
      // A score that Step asked for is only shown, so that stepping cannot change which weights are kept.
      await this.record(atEnd || due || this.scoreAsked(), atEnd || due);
      const { best, continuedAt } = checkpoint;
      const stalled =
        best && due && progress.iteration - Math.max(best.iteration, continuedAt) >= settings.patience;
      yield { work: evaluations * evaluationWork, over: atEnd || Boolean(stalled) };
    }
  }

  private start(from: Snapshot): Promise<DeepTraining> {
    const { settings } = this.context;
    if (settings.optimizer === "adam") return this.startAdam(from, this.chosen ?? candidates(settings)[0]);
    const workspace = this.openWorkspace(this.plan.networks.flat());
    return FullBatchTraining.start(workspace, this.inputs, this.options, from);
  }

  private startAdam(from: Snapshot, inputNoise: InputNoise): Promise<MinibatchTraining> {
    const [{ settings }, { networks, batchRows }] = [this.context, this.plan];
    const { seed, "learning-rate": peakRate } = settings;
    const spread = inputNoise.spread.slice(0, this.context.outcome);
    const options = {
      ...this.options,
      batchRows,
      peakRate,
      seed,
      inputNoise: { ...inputNoise, spread },
      shifts: this.shifts,
    };
    return MinibatchTraining.start(this.openWorkspace(networks.flat()), this.inputs, options, from);
  }

  private get shifts() {
    const { settings, shape, features } = this.context;
    const tiles = features.preprocessors.map((scaling, view) => {
      const grid = gridInUse(settings, shape, view);
      return grid && { ...grid, scaling, tiling: features.data.details!.views[view].picture!.tiling };
    });
    return settings.shift > 0 ? shifter(tiles, this.inputs.train, settings.shift) : undefined;
  }

  private get options(): DccaOptions {
    const [{ settings, outcome }, { networks, keepHidden }] = [this.context, this.plan];
    const { objective, redundancy, temperature, "deep-ridge": ridge, "weight-decay": weightDecay } = settings;
    return {
      networks,
      keepHidden,
      objective,
      redundancy,
      temperature,
      weightDecay,
      ridge: withOutcomeValue(ridge, outcome, OUTCOME_RIDGE),
      guided: outcome !== undefined,
    };
  }

  /** Adds this iteration to the curve, and keeps its weights. When it is `scored`, also scores the dev rows. */
  private async record(scored: boolean, mayBeBest: boolean): Promise<void> {
    const [{ training, log }, { gate, settings, shape }] = [this, this.context];
    const { iteration, curve, scoringSeconds } = log.progress;
    const start = gate.now();
    const [scores, kept] = await Promise.all([training.scoresSoFar(scored), this.keep(iteration)]);
    const [{ train, dev }, total] = [
      scoresAmong(scores, settings.hidden.length, shape.features.length),
      devScore(scores) ?? -Infinity,
    ];
    if (scored) {
      if (mayBeBest && settings.patience > 0 && total > (log.checkpoint.best?.total ?? -Infinity))
        log.checkpoint.best = { ...kept, total };
      log.show({
        scores,
        layers: training.layersOf(kept.weights),
        details: this.chosen && { inputNoise: this.chosen },
      });
    }
    log.update({
      curve: [...curve.slice(0, iteration), { iteration, train: sum(train), ...(dev && { dev: sum(dev) }) }],
      ...(scored && { scoredIteration: iteration, bestIteration: log.checkpoint.best?.iteration }),
      scoringSeconds: scoringSeconds + gate.now() - start + training.aheadMs / 1000,
    });
  }

  private async keep(iteration: number): Promise<Snapshot> {
    const snapshot = await this.training.snapshot(iteration);
    if (iteration >= this.log.checkpoint.kept!.iteration) {
      this.log.checkpoint.kept = snapshot;
      this.log.update({ keptIteration: iteration });
    }
    return snapshot;
  }

  /** One stage's storage is freed before the next stage's is allocated. */
  private openWorkspace(layers: LayerShape[], rows = this.plan.batchRows): Workspace {
    const { backend, gate, shape, settings } = this.context;
    this.dispose();
    const chunkRows = backend.chunkRows({
      ...chunkShape(layers),
      rows: shape.rows.train,
      batchRows: settings.optimizer === "adam" ? this.plan.batchRows : undefined,
    });
    const work = 3 * multiplyAdds(layers) * rows;
    return (this.workspace = backend.open(chunkRows, gate, { weights: parameterCount(layers), work }));
  }
}
