/** Kernel CCA from a run's settings: its landmarks, and the defaults that come from the data. */
import type { Backend } from "../backend/backend";
import { toTwoDigits } from "../common/format";
import type { Gate } from "../common/gate";
import { LabError } from "../common/errors";
import { type Pair, VIEWS, mapPair } from "../common/pair";
import type { BySplit } from "../data/dataset";
import type { Input } from "../data/scaling";
import { type Matrix, at, timesTranspose } from "../math/matrix";
import { Random } from "../math/random";
import type { Layer } from "../models/encoder";
import { kernelCca } from "../models/kcca";
import { LandmarkKernel, landmarksOf } from "../models/kernel";
import type { Scores } from "../models/linear";
import { type Plan, STREAMS } from "./plan";
import type { Settings } from "./settings-table";

/** What kernel CCA used, with every automatic value worked out. */
export interface KernelChoice {
  landmarks: number;
  /** Whether every training row is a landmark. */
  exact: boolean;
  bandwidth?: Pair<number>;
  ridge: Pair<number>;
  /** What the data suggests, whether or not it was used. */
  automatic: { bandwidth: Pair<number>; ridge: Pair<number> };
}

/** The default bandwidth, as a share of the median distance between rows. */
const MEDIAN_SHARE = 0.6;

/** As multiples of the kernel's typical value. */
const RIDGE_RANGE = [1e-12, 1e6];

function givenOr(given: Pair<number | "auto">, usual: Pair<number>): Pair<number> {
  return mapPair(given, (value, view) => (value === "auto" ? usual[view] : value));
}

function medianDistance(rows: Matrix): number {
  const products = timesTranspose(rows, rows);
  const squares: number[] = [];
  for (let i = 0; i < rows.rows; i++) {
    for (let j = 0; j < i; j++) {
      const lengths = at(products, i, i) + at(products, j, j);
      const square = lengths - 2 * at(products, i, j);
      if (square > 1e-12 * lengths) squares.push(square);
    }
  }
  return Math.sqrt(Float64Array.from(squares).sort()[squares.length >> 1] ?? 1);
}

export async function fitKernel(
  inputs: BySplit<Pair<Input>>,
  settings: Settings,
  plan: Plan,
  backend: Backend,
  gate: Gate,
): Promise<{ kernel: Scores; kernelChoice: KernelChoice; layers: Pair<Layer[]> }> {
  const { rows } = inputs.train[0].view;
  const chosen = new Random(STREAMS.landmarks, settings.seed).permutation(rows).subarray(0, plan.landmarks);
  const landmarks = mapPair(inputs.train, (input) => landmarksOf(input, chosen));
  const usualBandwidth = mapPair(landmarks, ([group]) => toTwoDigits(MEDIAN_SHARE * medianDistance(group)));
  const bandwidth = givenOr(settings.bandwidth, usualBandwidth);
  const { kernel: name, degree, offset } = settings;
  const kernels = mapPair(
    landmarks,
    (own, view) => new LandmarkKernel({ name, degree, offset, bandwidth: bandwidth[view] }, own),
  );
  // Chance correlations grow with the features for each row, and the ridge is a variance over rows.
  const usualRidge = mapPair(kernels, ({ unit }) =>
    toTwoDigits(unit * Math.max(1e-9, plan.landmarks / rows ** 2)),
  );
  const ridge = givenOr(settings["kernel-ridge"], usualRidge);
  for (const view of VIEWS) {
    const [least, most] = RIDGE_RANGE.map((share) => toTwoDigits(share * kernels[view].unit));
    if (ridge[view] < least || ridge[view] > most)
      throw new LabError(
        "bad-input",
        `With this kernel, view ${view + 1}'s ridge must be from ${least} to ${most}, or rounding would decide the result.`,
      );
  }
  const { scores, layers } = await kernelCca(inputs, { k: plan.k, kernels, ridge }, backend, gate);
  return {
    kernel: scores,
    layers,
    kernelChoice: {
      landmarks: plan.landmarks,
      exact: plan.landmarks === rows,
      ...(name === "rbf" && { bandwidth }),
      ridge,
      automatic: { bandwidth: usualBandwidth, ridge: usualRidge },
    },
  };
}
