import type { Batches, BatchSource, NoisePools, Workspace } from "../../backend/backend";
import { mapInTurn, type Views } from "../../common/views";
import { writeScaled, type Input } from "../../data/scaling";
import type { BySplit, SplitName } from "../../data/views";
import { Random } from "../../math/random";
import { STREAMS } from "../../math/streams";
import { hasBlownUp } from "../../models/covariances";
import type { DccaOptions } from "../../models/dcca";
import type { ViewCovariances } from "../../models/multiset";
import { fillChosen, type UploadedViews } from "../../models/upload";
import { Adam, rateShare } from "../../optimize/adam";
import type { Snapshot } from "../progress";
import { blewUp, DeepTraining } from "./deep-training";
import { noisePools, picksOfEpoch, type InputNoise } from "./input-noise";
import { CURVE_ROWS } from "./plan";
import { SHIFTED_SHARE, type Shifter } from "./shifts";

export interface MinibatchOptions extends DccaOptions {
  batchRows: number;
  peakRate: number;
  seed: number;
  inputNoise: InputNoise;
  shifts?: Shifter;
}

function emptyRows(workspace: Workspace, inputs: Views<Input>, rows: number): UploadedViews {
  return { rows, tables: inputs.map(({ view }) => workspace.table(rows, view.cols)) };
}

function unshifted(input: Input): BatchSource {
  const { rows, cols } = input.view;
  return { rows, cols, write: (row, out) => writeScaled(input, row, 1, out, 0) };
}

/** Adam on the objective within each batch. An iteration is an epoch. */
export class MinibatchTraining extends DeepTraining<MinibatchOptions> {
  private readonly adam = new Adam(this.model, (vectors, factors) => this.workspace.adam(vectors, factors));
  private sample!: UploadedViews;
  private measureSample!: () => Promise<ViewCovariances>;
  private measureBatch: (() => Promise<ViewCovariances>) | undefined;
  private noise!: Views<NoisePools>;
  private kept: { shifts?: Shifter; views: Views<Batches> } | undefined;
  private epoch = 0;

  static async start(
    workspace: Workspace,
    inputs: BySplit<Views<Input>>,
    options: MinibatchOptions,
    from: Snapshot,
  ) {
    const batch = emptyRows(workspace, inputs.train, options.batchRows);
    const training = new MinibatchTraining(
      workspace,
      inputs,
      batch,
      { ...options, gradientOnly: true },
      from,
    );
    const widest = Math.max(...batch.tables.map(({ cols }) => cols));
    training.noise = noisePools(options.inputNoise, widest, options.seed);
    training.epoch = from.iteration;

    const { rows } = inputs.train[0].view;
    const sample = (training.sample = emptyRows(workspace, inputs.train, Math.min(rows, CURVE_ROWS)));
    const evenly = Int32Array.from({ length: sample.rows }, (_, i) => (i * rows) / sample.rows);
    await fillChosen(workspace, sample, evenly, inputs.train);
    training.measureSample = training.model.watch(sample);
    training.adopt(training.fitTo(await training.measureSample()), from.directions);
    return training;
  }

  /** Unless the epoch is `scored`, the final CCA is left as it was. */
  async step({ index, count }: { index: number; count: number }, scored = true): Promise<boolean> {
    const [{ batchRows, peakRate, seed }, { rows }] = [this.options, this.inputs.train[0].view];
    const shifts = index < SHIFTED_SHARE * count ? this.options.shifts : undefined;
    const [views, epoch] = [await this.batchesWith(shifts), this.epoch++];
    const picks = picksOfEpoch(
      { rows, batchRows, views: views.length, noisy: this.noise.length },
      seed,
      epoch,
    );
    shifts?.draw(picks, new Random(STREAMS.shifts, seed, epoch));
    views.forEach((each, view) => each.plan(picks[view]));
    const batches = Math.floor(rows / batchRows);
    for (let batch = 0; batch < batches; batch++) {
      await Promise.all(views.map((each) => each.load(batch)));
      if (!(await this.model.findGradient())) throw blewUp();
      this.adam.step(peakRate * rateShare((index + (batch + 0.5) / batches) / count));
    }
    // Some objectives read nothing back, so a blow-up may show only here.
    if (scored) this.adopt(this.fitTo(await this.measureSample()));
    else if (hasBlownUp(await (this.measureBatch ??= this.model.watch(this.rows))())) throw blewUp();
    return true;
  }

  protected override async upload(split: SplitName): Promise<UploadedViews> {
    return split === "train" && this.sample.rows === this.inputs.train[0].view.rows
      ? this.sample
      : super.upload(split);
  }

  /** Shifted epochs need the rows in another form, and only one form is kept at a time. */
  private async batchesWith(shifts: Shifter | undefined): Promise<Views<Batches>> {
    if (this.kept && this.kept.shifts === shifts) return this.kept.views;
    this.kept?.views.forEach((each) => each.release());
    const views = await mapInTurn(this.rows.tables, (table, view) =>
      this.workspace.batches(table, this.rows.rows, {
        ...(shifts?.sources[view] ?? unshifted(this.inputs.train[view])),
        noise: this.noise[view],
      }),
    );
    this.kept = { shifts, views };
    return views;
  }
}
