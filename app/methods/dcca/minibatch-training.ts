import type { Workspace } from "../../backend/backend";
import type { Views } from "../../common/views";
import type { Input } from "../../data/scaling";
import type { BySplit, SplitName } from "../../data/views";
import { Random } from "../../math/random";
import { STREAMS } from "../../math/streams";
import type { DccaOptions } from "../../models/dcca";
import type { ViewCovariances } from "../../models/multiset";
import { asTheyAre, fillChosen, type UploadedViews } from "../../models/upload";
import { Adam, rateShare } from "../../optimize/adam";
import type { Snapshot } from "../progress";
import { blewUp, DeepTraining } from "./deep-training";
import { noiseAdder, type InputNoise } from "./input-noise";
import { CURVE_ROWS } from "./plan";
import { SHIFTED_SHARE, shifter } from "./shifts";

export interface MinibatchOptions extends DccaOptions {
  batchRows: number;
  peakRate: number;
  seed: number;
  inputNoise: InputNoise;
  shifts?: ReturnType<typeof shifter>;
}

function emptyRows(workspace: Workspace, inputs: Views<Input>, rows: number): UploadedViews {
  return { rows, tables: inputs.map(({ view }) => workspace.table(rows, view.cols)) };
}

/** Adam on the objective within each batch. An iteration is an epoch. */
export class MinibatchTraining extends DeepTraining<MinibatchOptions> {
  private readonly adam = new Adam(this.model, (vectors, factors) => this.workspace.adam(vectors, factors));
  private measureSample!: () => Promise<ViewCovariances>;
  private sample!: UploadedViews;
  private noise: ReturnType<typeof noiseAdder>;
  private epoch = 0;

  static async start(
    workspace: Workspace,
    inputs: BySplit<Views<Input>>,
    options: MinibatchOptions,
    from: Snapshot,
  ) {
    const batch = emptyRows(workspace, inputs.train, options.batchRows);
    const training = new MinibatchTraining(workspace, inputs, batch, options, from);
    const widest = Math.max(...batch.tables.map(({ cols }) => cols));
    training.noise = noiseAdder(options.inputNoise, widest, options.seed);
    training.epoch = from.iteration;

    const { rows } = inputs.train[0].view;
    const sample = emptyRows(workspace, inputs.train, Math.min(rows, CURVE_ROWS));
    const evenly = Int32Array.from({ length: sample.rows }, (_, i) => (i * rows) / sample.rows);
    await fillChosen(workspace, sample, evenly, asTheyAre(inputs.train));
    training.sample = sample;
    training.measureSample = training.model.watch(sample);
    training.adopt(training.fitTo(await training.measureSample()), from.directions);
    return training;
  }

  /** Rows that do not fill a last batch sit this epoch out. Unless it is `scored`, the final CCA is left as it was. */
  async step({ index, count }: { index: number; count: number }, scored = true): Promise<boolean> {
    const { batchRows, peakRate, seed, shifts } = this.options;
    const write =
      shifts && index < SHIFTED_SHARE * count
        ? shifts(new Random(STREAMS.shifts, seed, this.epoch))
        : asTheyAre(this.inputs.train);
    const disturb = this.noise?.(new Random(STREAMS.inputNoise, seed, this.epoch));
    const order = new Random(STREAMS.batches, seed, this.epoch++).permutation(this.inputs.train[0].view.rows);
    const batches = Math.floor(order.length / batchRows);
    for (let batch = 0; batch < batches; batch++) {
      const chosen = order.subarray(batch * batchRows);
      await fillChosen(this.workspace, this.rows, chosen, (view, row, out) => {
        write(view, row, out);
        disturb?.(out, view);
      });
      if (!Number.isFinite((await this.model.evaluate()).loss)) throw blewUp();
      this.adam.step(peakRate * rateShare((index + (batch + 0.5) / batches) / count));
    }
    if (scored) this.adopt(this.fitTo(await this.measureSample()));
    return true;
  }

  protected override async upload(split: SplitName): Promise<UploadedViews> {
    return split === "train" && this.sample.rows === this.inputs.train[0].view.rows
      ? this.sample
      : super.upload(split);
  }
}
