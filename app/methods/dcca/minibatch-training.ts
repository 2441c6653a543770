import type { Batches, BatchSource, NoisePools, Workspace } from "../../backend/backend";
import { hostBatches } from "../../backend/host-batches";
import { mapInTurn, type ViewIndex, type Views } from "../../common/views";
import type { Input } from "../../data/scaling";
import type { BySplit, SplitName } from "../../data/views";
import { Random } from "../../math/random";
import { STREAMS } from "../../math/streams";
import { hasBlownUp } from "../../models/covariances";
import type { DccaOptions } from "../../models/dcca";
import type { ViewCovariances } from "../../models/multiset";
import { asTheyAre, fillChosen, type RowWriter, type UploadedViews } from "../../models/upload";
import { Adam, rateShare } from "../../optimize/adam";
import type { Snapshot } from "../progress";
import { blewUp, DeepTraining } from "./deep-training";
import { noisePools, picksOfEpoch, type InputNoise } from "./input-noise";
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
  private sample!: UploadedViews;
  private measureSample!: () => Promise<ViewCovariances>;
  private measureBatch: (() => Promise<ViewCovariances>) | undefined;
  private noise!: Views<NoisePools>;
  private batches!: Views<Batches>;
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
    training.batches = await mapInTurn(batch.tables, (table, view) =>
      workspace.batches(table, batch.rows, training.sourceOf(view, asTheyAre(inputs.train))),
    );
    training.epoch = from.iteration;

    const { rows } = inputs.train[0].view;
    const sample = (training.sample = emptyRows(workspace, inputs.train, Math.min(rows, CURVE_ROWS)));
    const evenly = Int32Array.from({ length: sample.rows }, (_, i) => (i * rows) / sample.rows);
    await fillChosen(workspace, sample, evenly, asTheyAre(inputs.train));
    training.measureSample = training.model.watch(sample);
    training.adopt(training.fitTo(await training.measureSample()), from.directions);
    return training;
  }

  /** Unless the epoch is `scored`, the final CCA is left as it was. */
  async step({ index, count }: { index: number; count: number }, scored = true): Promise<boolean> {
    const [{ batchRows, peakRate, seed }, { rows }] = [this.options, this.inputs.train[0].view];
    const views = index < SHIFTED_SHARE * count ? this.shifted() : this.batches;
    picksOfEpoch(
      { rows, batchRows, views: views.length, noisy: this.noise.length },
      seed,
      this.epoch++,
    ).forEach((picks, view) => views[view].plan(picks));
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

  /** A shifted picture takes pixels from the other views, so the host gathers those. */
  private shifted(): Views<Batches> {
    const [{ shifts, seed }, { tables, rows }] = [this.options, this.rows];
    const write = shifts?.(new Random(STREAMS.shifts, seed, this.epoch));
    return write
      ? tables.map((table, view) => hostBatches(this.workspace, table, rows, this.sourceOf(view, write)))
      : this.batches;
  }

  private sourceOf(view: ViewIndex, write: RowWriter): BatchSource {
    return {
      rows: this.inputs.train[view].view.rows,
      write: (row, out) => write(view, row, out),
      noise: this.noise[view],
    };
  }
}
