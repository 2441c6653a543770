import type { Workspace } from "../backend/backend";
import type { Vector } from "../backend/operations";
import type { Pair } from "../common/pair";
import type { BySplit, SplitName } from "../data/dataset";
import type { Input } from "../data/scaling";
import { type Covariances, componentLimit, correlationsOf } from "../models/cca";
import type { Correlation } from "../models/correlation";
import { Dcca, type DccaEvaluation, type DccaOptions } from "../models/dcca";
import type { Scores } from "../models/linear";
import type { Parameters } from "../models/network";
import { uploadPair } from "../models/upload";
import { Lbfgs } from "../optimize/lbfgs";

/** The final linear CCA (§4) on the networks' outputs. */
export type Fit = Pick<Correlation, "pairs" | "covariances">;

export interface Snapshot {
  weights: Parameters;
  fit: Fit;
}

/** Deep CCA in the course of training: the model on its back end, its optimiser, and its scores. */
export abstract class DeepTraining {
  private readonly watched = new Map<SplitName, () => Promise<Covariances>>();

  constructor(
    protected readonly workspace: Workspace,
    protected readonly inputs: BySplit<Pair<Input>>,
    protected readonly model: Dcca,
  ) {}

  /** Does iteration `index`, counted from 0, of a stretch of `count`. False once training has converged. */
  abstract step(stretch: { index: number; count: number }): Promise<boolean>;

  /** At the present weights. */
  protected abstract get fit(): Fit;

  /** The fit to all training rows, at the weights in place, given the one that their curve was drawn with. */
  protected abstract wholeFit(drawn: Fit): Promise<Fit>;

  weights(): Promise<Parameters> {
    return this.model.parameters.read();
  }

  trainScores(): number[] {
    return score(this.fit, this.fit.covariances);
  }

  devScores(): Promise<number[] | null> {
    return this.heldOutScores("dev", this.fit);
  }

  /** The present weights with their final CCA: all that it takes to score them later. */
  async snapshot(): Promise<Snapshot> {
    return { weights: await this.weights(), fit: this.fit };
  }

  /** Scores earlier weights or else the present ones on every split, and leaves the training as it was. */
  async finalScores(earlier?: Snapshot): Promise<Scores> {
    const present = await this.snapshot();
    const { weights, fit: drawn } = earlier ?? present;
    this.model.parameters.write(weights);
    const fit = await this.wholeFit(drawn);
    const [dev, test] = [await this.heldOutScores("dev", fit), await this.heldOutScores("test", fit)];
    this.model.parameters.write(present.weights);
    return { train: score(fit, fit.covariances), dev, test };
  }

  protected async measure(split: SplitName, rows: Pair<Input>): Promise<Covariances> {
    const measure = this.watched.get(split) ?? this.model.watch(await uploadPair(this.workspace, rows));
    this.watched.set(split, measure);
    return measure();
  }

  private async heldOutScores(split: "dev" | "test", fit: Fit): Promise<number[] | null> {
    const rows = this.inputs[split];
    return rows && score(fit, await this.measure(split, rows));
  }
}

function score(fit: Fit, covariances: Covariances): number[] {
  return correlationsOf(fit.pairs, covariances).slice(0, componentLimit(fit.covariances));
}

/** The paper's training: L-BFGS on all the rows at once. */
export class FullBatchTraining extends DeepTraining {
  static async start(
    workspace: Workspace,
    inputs: BySplit<Pair<Input>>,
    options: DccaOptions,
    weights: Parameters,
  ) {
    const model = new Dcca(workspace, await uploadPair(workspace, inputs.train), options);
    model.parameters.write(weights);
    return new FullBatchTraining(workspace, inputs, model, await Lbfgs.start(model));
  }

  private constructor(
    workspace: Workspace,
    inputs: BySplit<Pair<Input>>,
    model: Dcca,
    private readonly optimiser: Lbfgs<Vector, DccaEvaluation>,
  ) {
    super(workspace, inputs, model);
  }

  step(): Promise<boolean> {
    return this.optimiser.step();
  }

  /** The evaluation that the optimiser accepted has already done the final CCA. */
  protected get fit(): Fit {
    const { correlation } = this.optimiser.current;
    if (!correlation) throw new Error("The optimiser accepted a step whose loss is not finite.");
    return correlation;
  }

  protected async wholeFit(drawn: Fit): Promise<Fit> {
    return drawn;
  }
}
