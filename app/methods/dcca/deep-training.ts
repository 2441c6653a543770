import type { Workspace } from "../../backend/backend";
import type { Vector } from "../../backend/operations";
import { LabError } from "../../common/errors";
import type { Views } from "../../common/views";
import type { Input } from "../../data/scaling";
import type { BySplit, SplitName } from "../../data/views";
import { scaleColumns, stacked, withColumns, type Matrix } from "../../math/matrix";
import { times } from "../../math/products";
import { atOnce } from "../../math/steps";
import { rankOf } from "../../math/whiten";
import { hasBlownUp } from "../../models/covariances";
import { Dcca, type DccaEvaluation, type DccaOptions } from "../../models/dcca";
import { encoderOf, projection, type Layer } from "../../models/encoder";
import {
  componentLimit,
  componentsInSteps,
  pairCorrelations,
  type Components,
  type PairCorrelations,
  type ViewCovariances,
} from "../../models/multiset";
import { parametersOf, type Parameters } from "../../models/network";
import { predictionScore } from "../../models/prediction-score";
import { scoresOf, type Scores } from "../../models/scores";
import { signingViews, signsFollowing } from "../../models/signs";
import { uploadViews, type UploadedViews } from "../../models/upload";
import { Lbfgs } from "../../optimize/lbfgs";
import type { Snapshot } from "../progress";

/** The final linear CCA (§4) on the networks' outputs. */
export interface NetworkFit {
  components: Components;
  covariances: ViewCovariances;
}

/** Deep CCA in the course of training: the model on its back end, its optimiser, and its scores. */
export abstract class DeepTraining<Options extends DccaOptions = DccaOptions> {
  /** At the present weights. With Adam, it may be fitted on a sample of the rows. */
  private fit!: NetworkFit;
  /** What was read at the present weights while the last step waited anyway. */
  protected ahead: { weights: Parameters; dev?: ViewCovariances } | undefined;
  /** The time by which that reading held up the last step. */
  aheadMs = 0;
  private readonly watched = new Map<SplitName, () => Promise<ViewCovariances>>();
  protected readonly model: Dcca;

  /** Each evaluation is on `rows`. */
  constructor(
    protected readonly workspace: Workspace,
    protected readonly inputs: BySplit<Views<Input>>,
    protected readonly rows: UploadedViews,
    protected readonly options: Options,
    from: Snapshot,
  ) {
    this.model = new Dcca(workspace, rows, options);
    this.model.parameters.write(from.weights);
  }

  /** Does iteration `index`, counted from 0, of a stretch of `count`. `scored` says if dev scores will follow. False once training has converged. */
  abstract step(stretch: { index: number; count: number }, scored: boolean): Promise<boolean>;

  /** At the present weights. Test rows are never scored here. */
  async scoresSoFar(withDev: boolean): Promise<Scores> {
    const { fit } = this;
    const dev = withDev && this.inputs.dev ? (this.ahead?.dev ?? (await this.measure("dev"))) : null;
    const scores = scoresOf({ train: score(fit, fit.covariances), dev: dev && score(fit, dev), test: null });
    return dev && this.options.guided
      ? { ...scores, predicted: predictionScore(fit.components.weights, fit.covariances, dev) }
      : scores;
  }

  async snapshot(iteration: number): Promise<Snapshot> {
    return {
      iteration,
      directions: directionsOf(this.fit),
      weights: this.ahead?.weights ?? (await this.model.parameters.read()),
    };
  }

  /** Each view's network and its final projection. */
  layersOf(weights: Parameters, { components, covariances }: NetworkFit = this.fit): Views<Layer[]> {
    const { networks } = this.options;
    const count = varying(covariances);
    return components.weights.map((a, view) => {
      const [first, ...later] = encoderOf(networks[view], parametersOf(networks, weights, view));
      const leading = withColumns(a, Math.min(count, a.cols));
      return [
        { ...first, limits: this.inputs.train[view].limits },
        ...later,
        projection(leading, covariances, view),
      ];
    });
  }

  /** Fits and scores earlier weights, or else the present ones, on all the rows. The training is left as it was. */
  async final(earlier?: Snapshot): Promise<{ scores: Scores; layers: Views<Layer[]> }> {
    const present = await this.snapshot(0);
    const { weights, directions } = earlier ?? present;
    this.model.parameters.write(weights);
    const fit = following(this.fitTo(await this.measure("train")), directions);
    const [dev, test] = [await this.heldOutScores("dev", fit), await this.heldOutScores("test", fit)];
    this.model.parameters.write(present.weights);
    return {
      scores: scoresOf({ train: score(fit, fit.covariances), dev, test }),
      layers: this.layersOf(weights, fit),
    };
  }

  protected adopt(fit: NetworkFit, directions = this.fit && directionsOf(this.fit)): void {
    this.fit = following(fit, directions);
  }

  protected fitTo(covariances: ViewCovariances): NetworkFit {
    if (hasBlownUp(covariances)) throw blewUp();
    const k = covariances.within[0].rows;
    return {
      covariances,
      components: atOnce(componentsInSteps(covariances, this.options.ridge, k, this.options.guided)),
    };
  }

  protected upload(split: SplitName): Promise<UploadedViews> {
    return uploadViews(this.workspace, this.inputs[split]!);
  }

  protected async measure(split: SplitName): Promise<ViewCovariances> {
    const measure = this.watched.get(split) ?? this.model.watch(await this.upload(split));
    this.watched.set(split, measure);
    return measure();
  }

  private async heldOutScores(split: "dev" | "test", fit: NetworkFit): Promise<PairCorrelations | null> {
    return this.inputs[split] && score(fit, await this.measure(split));
  }
}

/** The components that the outputs can hold. */
function varying({ within, noise }: ViewCovariances): number {
  return componentLimit(within.map((each) => rankOf(each, noise)));
}

function score(fit: NetworkFit, covariances: ViewCovariances): PairCorrelations {
  const count = varying(fit.covariances);
  return pairCorrelations(fit.components.weights, covariances).map((each) => each.slice(0, count));
}

const directionsOf = ({ components }: NetworkFit) => stacked(signingViews(components.weights));

/** Negates any component that opposes its earlier self, so that plots hold still as the weights move. */
function following(fit: NetworkFit, earlier?: Matrix): NetworkFit {
  if (!earlier) return fit;
  const { components, covariances } = fit;
  const pulled = signingViews(components.weights).map((a, view) => times(covariances.within[view], a));
  const signs = signsFollowing(earlier, stacked(pulled));
  return {
    covariances,
    components: { ...components, weights: components.weights.map((a) => scaleColumns(a, signs)) },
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
    inputs: BySplit<Views<Input>>,
    options: DccaOptions,
    from: Snapshot,
  ) {
    const rows = await uploadViews(workspace, inputs.train);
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

  protected override async upload(split: SplitName): Promise<UploadedViews> {
    return split === "train" ? this.rows : super.upload(split);
  }

  /** The evaluation that the optimiser accepted has measured the covariances, and for the paper's objective has done the final CCA too. */
  private get accepted(): NetworkFit {
    const { covariances, components } = this.optimiser.current.measured ?? {};
    if (!covariances) throw new Error("The optimiser accepted a step whose loss is not finite.");
    return components ? { covariances, components } : this.fitTo(covariances);
  }
}
