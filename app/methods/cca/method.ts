/** Linear CCA (§2): the directions in the views that agree most. models/linear.ts has the numerics. */
import { numberWord, toTwoDigits } from "../../common/format";
import type { Views } from "../../common/views";
import { measuredOf } from "../../data/dataset";
import { sum } from "../../math/matrix";
import type { WilksTest } from "../../models/wilks";
import { decimal, perView } from "../../settings/value-types";
import { FOLDS, type SampleSize } from "../fitting";
import { FEW_ROWS, OVERHEAD, type Method } from "../method";
import { numeric } from "../search-space";

export interface LinearSettings {
  "linear-ridge": Views<number>;
}

export interface LinearDetails {
  /** With no ridge. */
  wilks?: WilksTest[];
}

/** With this many rows for each feature, a token ridge is enough. */
const AMPLE_ROWS_PER_FEATURE = 20;
const LARGEST_RIDGE = 1e6;
/** The covariances, their whiteners and the SVD's work, each as large as a covariance. */
const SQUARE_MATRICES = 4;
const ridgeType = perView(decimal(0, LARGEST_RIDGE));

/** With at least this many rows for each feature, the test needs no ridge, and takes the components one by one. */
export const ROWS_PER_FEATURE = 3;
/** A wide view is tested in its strongest directions, which the ridge favours anyway. */
export const MOST_DIRECTIONS = 40;
/** Moving one number in plain JavaScript, and an SVD for each cube of its size, in multiply-adds of the host's products. */
const [MOVE, SVD] = [30, 8];

function foldWork({ rows, features }: SampleSize): number {
  const size = sum(features.map((cols) => Math.min(cols, rows)));
  return rows * size * (size + MOVE) + size ** 3;
}

function refitWork(size: SampleSize): number {
  const { rows, features, permutations, adjusted } = size;
  const stepwise = ROWS_PER_FEATURE * sum(features) <= rows;
  const [p, q] = features.map((cols) => (stepwise ? cols : Math.min(cols, MOST_DIRECTIONS)));
  const each =
    rows * q * (p + MOVE) * (adjusted || !stepwise ? 2 : 1) +
    MOVE * 4 * rows +
    2 * SVD * p * q * Math.min(p, q);
  const once =
    rows * sum(features) * (10 * MOVE + Math.min(rows, sum(features))) +
    (stepwise ? 1 : FOLDS + SVD) * foldWork(size);
  return (adjusted ? 2 : 1) * (permutations * each + once);
}

export const cca: Method<LinearSettings, LinearDetails> = {
  adjective: "Linear",
  colour: "slate",
  summary: (_, count) => `Linear CCA finds the directions in the ${numberWord(count)} views that agree most.`,
  baseline: "before",

  settings: {
    "linear-ridge": {
      label: "Linear ridge (r)",
      help: "Linear CCA's ridge, which may be 0. With method cca, ridge sets it too.",
      type: ridgeType,
      fallback: "0.0001",
    },
  },
  ridge: "linear-ridge",
  fields: () => ({ training: ["linear-ridge"] }),

  async defaults({ shape, train, groups, variances, k, classical, gate }, maySearch) {
    const ample = shape.rows.train >= Math.max(FEW_ROWS, AMPLE_ROWS_PER_FEATURE * sum(shape.features));
    const searches = maySearch && !classical && !ample;
    const ridge = searches
      ? await (
          await import("./choose-ridge")
        ).chooseRidge(train, groups, k, gate, shape.outcome && train.length - 1)
      : measuredOf(variances, shape).map((variance) => (classical ? 0 : toTwoDigits(1e-4 * variance)));
    const text = ridgeType.format(ridge.map((each) => Math.min(each, LARGEST_RIDGE)));
    return {
      texts: { "linear-ridge": text },
      searched: searches
        ? `Linear CCA's ridge, ${text}, ${shape.outcome ? "predicted" : "scored"} best on held-out training rows.`
        : undefined,
    };
  },

  memory(_, { rows, features }) {
    // Two views need only their cross-covariance, and more need one matrix of all the features.
    const square = features.length > 2 ? sum(features) ** 2 : sum(features.map((cols) => cols ** 2));
    return { bytes: 4 * rows.train * sum(features) + 8 * SQUARE_MATRICES * square, advice: "fewer features" };
  },
  seconds(_, { rows, features }, pace) {
    const inputs = sum(features);
    return OVERHEAD * ((rows.train * inputs ** 2) / pace.inputs + (4 * inputs ** 3) / pace.host);
  },
  load: () => import("./fit"),
  methodsText: async (settings) => (await import("./methods-text")).methodsText(settings),
  parts: {
    load: async () => (await import("./refit")).refitPart,
    work(rows, features, k) {
      const size = sum(features.map((cols) => Math.min(cols, rows)));
      return rows * (size ** 2 + k * sum(features)) + 2 * size ** 3;
    },
  },
  folds: { load: async () => (await import("./refit")).fitFold, work: foldWork },
  refitTest: { load: async () => (await import("./refit-test")).refitTest, work: refitWork },
  whyFewer: () => "on the training rows, the views vary in no more directions than that.",

  search: () => [numeric("linear-ridge", [1e-8, 1e3])],
  sweeps: () => ({ "linear-ridge": { values: "0.0001 0.01 1" } }),
};
