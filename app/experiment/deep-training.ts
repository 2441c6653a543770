import type { Workspace } from "../backend/backend";
import type { Vector } from "../backend/operations";
import type { Pair } from "../common/pair";
import type { BySplit } from "../data/dataset";
import type { Input } from "../data/scaling";
import { type Covariances, componentLimit, correlationsOf } from "../models/cca";
import type { Correlation } from "../models/correlation";
import { Dcca, type DccaEvaluation, type DccaOptions } from "../models/dcca";
import type { Parameters } from "../models/network";
import { uploadPair } from "../models/upload";
import { Lbfgs } from "../optimize/lbfgs";

type HeldOut = "dev" | "test";

export interface Snapshot {
  weights: Parameters;
  fit: Correlation;
}

/** Deep CCA in the course of training: the model on its back end, its optimiser, and its scores. */
export class DeepTraining {
  private readonly heldOut = new Map<HeldOut, () => Promise<Covariances>>();

  static async start(
    workspace: Workspace,
    inputs: BySplit<Pair<Input>>,
    options: DccaOptions,
    weights: Parameters,
  ): Promise<DeepTraining> {
    const model = new Dcca(workspace, await uploadPair(workspace, inputs.train), options);
    model.parameters.write(weights);
    return new DeepTraining(workspace, inputs, model, await Lbfgs.start(model));
  }

  private constructor(
    private readonly workspace: Workspace,
    private readonly inputs: BySplit<Pair<Input>>,
    private readonly model: Dcca,
    private readonly optimiser: Lbfgs<Vector, DccaEvaluation>,
  ) {}

  /** False once training has converged. */
  step(): Promise<boolean> {
    return this.optimiser.step();
  }

  weights(): Promise<Parameters> {
    return this.model.parameters.read();
  }

  /** The evaluation that the optimiser accepted has already done the final CCA (§4) on the training rows. */
  trainScores(): number[] {
    return this.score(this.fit.covariances);
  }

  /** The present weights with their final CCA: all that it takes to score them later. */
  async snapshot(): Promise<Snapshot> {
    return { weights: await this.weights(), fit: this.fit };
  }

  /** Scores earlier weights, and leaves the training as it was. */
  async heldOutScoresAt({ weights, fit }: Snapshot, split: HeldOut): Promise<number[] | null> {
    const present = await this.weights();
    this.model.parameters.write(weights);
    const scores = await this.heldOutScores(split, fit);
    this.model.parameters.write(present);
    return scores;
  }

  async heldOutScores(split: HeldOut, fit = this.fit): Promise<number[] | null> {
    const rows = this.inputs[split];
    if (!rows) return null;
    const measure = this.heldOut.get(split) ?? this.model.watch(await uploadPair(this.workspace, rows));
    this.heldOut.set(split, measure);
    return this.score(await measure(), fit);
  }

  private score(covariances: Covariances, fit = this.fit): number[] {
    return correlationsOf(fit.pairs, covariances).slice(0, componentLimit(fit.covariances));
  }

  private get fit() {
    const { correlation } = this.optimiser.current;
    if (!correlation) throw new Error("The optimiser accepted a step whose loss is not finite.");
    return correlation;
  }
}
