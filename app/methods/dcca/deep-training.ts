import type { Workspace } from "../../backend/backend";
import type { Vector } from "../../backend/operations";
import { LabError } from "../../common/errors";
import { mapPair, type Pair } from "../../common/pair";
import type { Input } from "../../data/scaling";
import type { BySplit, SplitName } from "../../data/views";
import { columnDots, type Matrix, scaleColumns, withColumns } from "../../math/matrix";
import { times } from "../../math/products";
import {
  canonicalPairs,
  type CanonicalPairs,
  componentLimit,
  correlationsOf,
  type Covariances,
} from "../../models/cca";
import { hasBlownUp } from "../../models/covariances";
import { Dcca, type DccaEvaluation, type DccaOptions } from "../../models/dcca";
import { encoderOf, type Layer, projection } from "../../models/encoder";
import type { Scores } from "../../models/linear";
import type { Parameters } from "../../models/network";
import { type UploadedPair, uploadPair } from "../../models/upload";
import { Lbfgs } from "../../optimize/lbfgs";
import type { Snapshot } from "../progress";

/** The final linear CCA (§4) on the networks' outputs. */
export interface NetworkFit {
  pairs: CanonicalPairs;
  covariances: Covariances;
}

/** Deep CCA in the course of training: the model on its back end, its optimiser, and its scores. */
export abstract class DeepTraining<Options extends DccaOptions = DccaOptions> {
  /** At the present weights. With Adam, it may be fitted on a sample of the rows. */
  private fit!: NetworkFit;
  /** What was read at the present weights while the last step waited anyway. */
  protected ahead: { weights: Parameters; dev?: Covariances } | undefined;
  /** The time by which that reading held up the last step. */
  aheadMs = 0;
  private readonly watched = new Map<SplitName, () => Promise<Covariances>>();
  protected readonly model: Dcca;

  /** Each evaluation is on `rows`. */
  constructor(
    protected readonly workspace: Workspace,
    protected readonly inputs: BySplit<Pair<Input>>,
    protected readonly rows: UploadedPair,
    protected readonly options: Options,
    from: Snapshot,
  ) {
    this.model = new Dcca(workspace, rows, options);
    this.model.parameters.write(from.weights);
  }

  /** Does iteration `index`, counted from 0, of a stretch of `count`. `scored` says if dev scores will follow. False once training has converged. */
  abstract step(stretch: { index: number; count: number }, scored: boolean): Promise<boolean>;

  trainScores(): number[] {
    return score(this.fit, this.fit.covariances);
  }

  async devScores(): Promise<number[] | null> {
    return this.ahead?.dev ? score(this.fit, this.ahead.dev) : this.heldOutScores("dev", this.fit);
  }

  async snapshot(iteration: number): Promise<Snapshot> {
    return {
      iteration,
      directions: this.fit.pairs.a1,
      weights: this.ahead?.weights ?? (await this.model.parameters.read()),
    };
  }

  /** Each view's network and its final projection. */
  layersOf(weights: Parameters, { pairs, covariances }: NetworkFit = this.fit): Pair<Layer[]> {
    const { networks } = this.options;
    const count = componentLimit(covariances);
    return mapPair([pairs.a1, pairs.a2], (a, view) => {
      const ofView = weights.slice(view * 2 * networks[0].length);
      const [first, ...later] = encoderOf(networks[view], ofView);
      const leading = withColumns(a, Math.min(count, a.cols));
      return [
        { ...first, limits: this.inputs.train[view].limits },
        ...later,
        projection(leading, covariances, view),
      ];
    });
  }

  /** Fits and scores earlier weights, or else the present ones, on all the rows. The training is left as it was. */
  async final(earlier?: Snapshot): Promise<{ scores: Scores; layers: Pair<Layer[]> }> {
    const present = await this.snapshot(0);
    const { weights, directions } = earlier ?? present;
    this.model.parameters.write(weights);
    const fit = following(this.fitTo(await this.measure("train")), directions);
    const [dev, test] = [await this.heldOutScores("dev", fit), await this.heldOutScores("test", fit)];
    this.model.parameters.write(present.weights);
    return { scores: { train: score(fit, fit.covariances), dev, test }, layers: this.layersOf(weights, fit) };
  }

  protected adopt(fit: NetworkFit, directions = this.fit?.pairs.a1): void {
    this.fit = following(fit, directions);
  }

  protected fitTo(covariances: Covariances): NetworkFit {
    if (hasBlownUp(covariances)) throw blewUp();
    return { covariances, pairs: canonicalPairs(covariances, this.options.ridge) };
  }

  protected upload(split: SplitName): Promise<UploadedPair> {
    return uploadPair(this.workspace, this.inputs[split]!);
  }

  protected async measure(split: SplitName): Promise<Covariances> {
    const measure = this.watched.get(split) ?? this.model.watch(await this.upload(split));
    this.watched.set(split, measure);
    return measure();
  }

  private async heldOutScores(split: "dev" | "test", fit: NetworkFit): Promise<number[] | null> {
    return this.inputs[split] && score(fit, await this.measure(split));
  }
}

function score(fit: NetworkFit, covariances: Covariances): number[] {
  return correlationsOf(fit.pairs, covariances).slice(0, componentLimit(fit.covariances));
}

/** Negates any pair that opposes its earlier self, so that plots hold still as the weights move. */
function following({ pairs, covariances }: NetworkFit, earlier?: Matrix): NetworkFit {
  if (!earlier) return { pairs, covariances };
  const shared = withColumns(earlier, pairs.a1.cols);
  const signs = columnDots(pairs.a1, times(covariances.first, shared)).map((each) => (each < 0 ? -1 : 1));
  return {
    covariances,
    pairs: { ...pairs, a1: scaleColumns(pairs.a1, signs), a2: scaleColumns(pairs.a2, signs) },
  };
}

export function blewUp(): LabError {
  return new LabError(
    "non-finite",
    "The networks' outputs overflowed. Lower the learning rate or the initial gain.",
  );
}

/** The paper's training: L-BFGS on all the rows at once. */
export class FullBatchTraining extends DeepTraining {
  private optimiser!: Lbfgs<Vector, DccaEvaluation>;

  static async start(
    workspace: Workspace,
    inputs: BySplit<Pair<Input>>,
    options: DccaOptions,
    from: Snapshot,
  ) {
    const rows = await uploadPair(workspace, inputs.train);
    const training = new FullBatchTraining(workspace, inputs, rows, options, from);
    training.optimiser = await Lbfgs.start(training.model);
    training.adopt(training.accepted, from.directions);
    return training;
  }

  async step(_: unknown, scored: boolean): Promise<boolean> {
    [this.ahead, this.aheadMs] = [undefined, 0];
    const moved = await this.optimiser.step(async (slope) => {
      const [weights, dev, since] = await Promise.all([
        this.model.parameters.read(),
        scored && this.inputs.dev ? this.measure("dev") : undefined,
        slope.then(() => performance.now()),
      ]);
      this.aheadMs = performance.now() - since;
      return () => (this.ahead = { weights, dev });
    });
    this.adopt(this.accepted);
    return moved;
  }

  protected override async upload(split: SplitName): Promise<UploadedPair> {
    return split === "train" ? this.rows : super.upload(split);
  }

  /** The evaluation that the optimiser accepted has measured the covariances, and for the paper's objective has done the final CCA too. */
  private get accepted(): NetworkFit {
    const { covariances, pairs } = this.optimiser.current.measured ?? {};
    if (!covariances) throw new Error("The optimiser accepted a step whose loss is not finite.");
    return pairs ? { covariances, pairs } : this.fitTo(covariances);
  }
}
