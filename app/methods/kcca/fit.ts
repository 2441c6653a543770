/** Kernel CCA from a run's settings: its landmarks, and the defaults that come from the data. */
import { warning } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { toTwoDigits } from "../../common/format";
import type { Views } from "../../common/views";
import { mention, say } from "../../common/wording";
import { at, plusIdentity, zeros, type Matrix } from "../../math/matrix";
import { timesTranspose } from "../../math/products";
import { Random } from "../../math/random";
import { STREAMS } from "../../math/streams";
import { withOutcomeValue } from "../../models/guidance";
import { kernelCca } from "../../models/kcca";
import { LandmarkKernel, landmarksOf } from "../../models/kernel";
import type { FitContext, Fitted } from "../fitting";
import { componentsFor } from "../method";
import type { KernelDetails, KernelSettings } from "./settings";

/** The default bandwidth, as a share of the median distance between rows. */
const MEDIAN_SHARE = 0.6;

/** As multiples of the kernel's typical value. */
const RIDGE_RANGE = [1e-12, 1e6];

/** Just enough to stay clear of float32's rounding. */
const OUTCOME_RIDGE = 1e-4;

const CAUTIONS = {
  rounding: warning(
    "kernel-rounding",
    {},
    say`Rounding has spoiled kernel CCA's fit, so better components may exist. Raise ${mention("kernel-ridge")}. With a polynomial kernel, lower the degree or drop outlying rows.`,
  ),
  ties: warning(
    "tied-components",
    {},
    say`Kernel CCA can fit the training rows almost equally well in many ways, and these components are only one of them. Raise ${mention("kernel-ridge")}, or use a smoother kernel.`,
  ),
};

/** Its features are the columns themselves. */
function linearKernel(cols: number): LandmarkKernel {
  return new LandmarkKernel({ name: "poly", degree: 1, offset: 0 }, [plusIdentity(zeros(cols, cols), 1)]);
}

function givenOr(given: Views<number | "auto">, usual: Views<number>): Views<number> {
  return usual.map((value, view) => (given[view] === "auto" ? value : given[view]));
}

function medianDistance(rows: Matrix): number {
  const products = timesTranspose(rows, rows);
  const squares = new Float64Array((rows.rows ** 2) >> 1);
  let count = 0;
  for (let i = 0; i < rows.rows; i++) {
    for (let j = 0; j < i; j++) {
      const lengths = at(products, i, i) + at(products, j, j);
      const square = lengths - 2 * at(products, i, j);
      if (square > 1e-12 * lengths) squares[count++] = square;
    }
  }
  return Math.sqrt(squares.subarray(0, count).sort()[count >> 1] ?? 1);
}

export async function fit(context: FitContext<KernelSettings>): Promise<Fitted<KernelDetails>> {
  const { settings, features, shape, outcome, backend, gate } = context;
  const rows = shape.rows.train;
  const count = Math.min(settings.landmarks, rows);
  const chosen = new Random(STREAMS.landmarks, settings.seed).permutation(rows).subarray(0, count);
  const landmarks = features.inputs.train.slice(0, outcome).map((input) => landmarksOf(input, chosen));
  const usualBandwidth = landmarks.map(([group]) => toTwoDigits(MEDIAN_SHARE * medianDistance(group)));
  const bandwidth = givenOr(settings.bandwidth, usualBandwidth);
  const { kernel: name, degree, offset } = settings;
  const kernels = landmarks.map(
    (landmarks, view) => new LandmarkKernel({ name, degree, offset, bandwidth: bandwidth[view] }, landmarks),
  );
  // Chance correlations grow with the features for each row, and the ridge is a variance over rows.
  const usualRidge = kernels.map(({ unit }) => toTwoDigits(unit * Math.max(1e-9, count / rows ** 2)));
  const ridge = givenOr(settings["kernel-ridge"], usualRidge);
  for (const view of kernels.keys()) {
    const [least, most] = RIDGE_RANGE.map((share) => toTwoDigits(share * kernels[view].unit));
    if (ridge[view] < least || ridge[view] > most)
      throw badInput(
        `With this kernel, view ${view + 1}'s ridge must be from ${least} to ${most}, or rounding would decide the result.`,
      );
  }
  const options = {
    k: componentsFor(settings, shape),
    kernels: outcome === undefined ? kernels : [...kernels, linearKernel(shape.features[outcome])],
    ridge: withOutcomeValue(ridge, outcome, OUTCOME_RIDGE),
    guided: outcome !== undefined,
  };
  const { scores, layers, doubt } = await kernelCca(features.inputs, options, backend, gate);
  const kernel = {
    landmarks: count,
    exact: count === rows,
    ...(name === "rbf" && { bandwidth }),
    ridge,
    automatic: { bandwidth: usualBandwidth, ridge: usualRidge },
  };
  return { scores, layers, details: { kernel }, cautions: doubt ? [CAUTIONS[doubt]] : [] };
}
