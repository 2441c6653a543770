import type { Workspace } from "../backend/backend";
import type { Vector } from "../backend/operations";
import { LabError } from "../common/errors";
import { type Pair, mapPair } from "../common/pair";
import type { BySplit } from "../data/dataset";
import type { Input } from "../data/scaling";
import { allFinite } from "../math/matrix";
import { Random } from "../math/random";
import { type Covariances, canonicalPairs } from "../models/cca";
import { Dcca, type DccaOptions } from "../models/dcca";
import type { Parameters } from "../models/network";
import { type Rows, fillChosen } from "../models/upload";
import { Adam, rateShare } from "../optimize/adam";
import { DeepTraining, type Fit } from "./deep-training";
import { CURVE_ROWS } from "./plan";

export interface MinibatchOptions extends DccaOptions {
  batchRows: number;
  peakRate: number;
  /** The keys of the random stream that shuffles the rows. */
  keys: number[];
  /** The epochs already done. */
  epoch: number;
}

function blewUp(): LabError {
  return new LabError(
    "non-finite",
    "The networks' outputs overflowed. Lower the learning rate or the initial gain.",
  );
}

function emptyRows(workspace: Workspace, inputs: Pair<Input>, rows: number): Rows {
  return { rows, tables: mapPair(inputs, ({ view }) => workspace.table(rows, view.cols)) };
}

/** Adam on the correlation within each batch. An iteration is an epoch. */
export class MinibatchTraining extends DeepTraining {
  protected fit!: Fit;
  private readonly adam: Adam<Vector>;
  private measureSample!: () => Promise<Covariances>;
  private epoch: number;

  static async start(
    workspace: Workspace,
    inputs: BySplit<Pair<Input>>,
    options: MinibatchOptions,
    weights: Parameters,
  ) {
    const batch = emptyRows(workspace, inputs.train, options.batchRows);
    const training = new MinibatchTraining(workspace, inputs, batch, options);
    training.model.parameters.write(weights);

    const { rows } = inputs.train[0].view;
    const sample = emptyRows(workspace, inputs.train, Math.min(rows, CURVE_ROWS));
    const evenly = Int32Array.from({ length: sample.rows }, (_, i) => (i * rows) / sample.rows);
    await fillChosen(workspace, sample, inputs.train, evenly);
    training.measureSample = training.model.watch(sample);
    training.fit = training.fitTo(await training.measureSample());
    return training;
  }

  private constructor(
    workspace: Workspace,
    inputs: BySplit<Pair<Input>>,
    private readonly batch: Rows,
    private readonly options: MinibatchOptions,
  ) {
    super(workspace, inputs, new Dcca(workspace, batch, options));
    this.adam = new Adam(this.model, (vectors, factors) => workspace.adam(vectors, factors));
    this.epoch = options.epoch;
  }

  /** Rows that do not fill a last batch sit this epoch out. */
  async step({ index, count }: { index: number; count: number }): Promise<boolean> {
    const { batchRows, peakRate, keys } = this.options;
    const order = new Random(...keys, this.epoch++).permutation(this.inputs.train[0].view.rows);
    const batches = Math.floor(order.length / batchRows);
    for (let batch = 0; batch < batches; batch++) {
      await fillChosen(this.workspace, this.batch, this.inputs.train, order.subarray(batch * batchRows));
      if (!Number.isFinite((await this.model.evaluate()).loss)) throw blewUp();
      this.adam.step(peakRate * rateShare((index + (batch + 0.5) / batches) / count));
    }
    this.fit = this.fitTo(await this.measureSample());
    return true;
  }

  protected async wholeFit(drawn: Fit): Promise<Fit> {
    const { train } = this.inputs;
    return train[0].view.rows <= CURVE_ROWS ? drawn : this.fitTo(await this.measure("train", train));
  }

  private fitTo(covariances: Covariances): Fit {
    if (![covariances.first, covariances.second].every(allFinite)) throw blewUp();
    return { covariances, pairs: canonicalPairs(covariances, this.options.ridge) };
  }
}
