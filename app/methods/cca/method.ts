/** Linear CCA (§2): the directions in the two views that agree most. models/linear.ts has the numerics. */
import { toTwoDigits } from "../../common/format";
import { mapPair, type Pair } from "../../common/pair";
import { sum } from "../../math/matrix";
import type { WilksTest } from "../../models/wilks";
import { decimal, perView } from "../../settings/value-types";
import { FEW_ROWS, type Method, OVERHEAD } from "../method";
import { numeric } from "../search-space";

export interface LinearSettings {
  "linear-ridge": Pair<number>;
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

export const cca: Method<LinearSettings, LinearDetails> = {
  adjective: "Linear",
  colour: "slate",
  summary: () => "Linear CCA finds the directions in the two views that agree most.",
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
      ? await (await import("./choose-ridge")).chooseRidge(train, groups, k, gate)
      : mapPair(variances, (variance) => (classical ? 0 : toTwoDigits(1e-4 * variance)));
    const text = ridgeType.format(mapPair(ridge, (each) => Math.min(each, LARGEST_RIDGE)));
    return {
      texts: { "linear-ridge": text },
      searched: searches ? `Linear CCA's ridge, ${text}, scored best on held-out training rows.` : undefined,
    };
  },

  memory: (_, { rows, features }) => ({
    bytes: 4 * rows.train * sum(features) + 8 * SQUARE_MATRICES * sum(features.map((cols) => cols ** 2)),
    advice: "fewer features",
  }),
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
  refit: async (...args) => (await import("./refit")).refit(...args),
  whyFewer: () => "on the training rows, the views vary in no more directions than that.",

  search: () => [numeric("linear-ridge", [1e-8, 1e3])],
  sweeps: () => ({ "linear-ridge": { values: "0.0001 0.01 1" } }),
};
