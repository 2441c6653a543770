import { decimal } from "../../settings/value-types";
import { rotationOf } from "../options";
import {
  syntheticData,
  type SyntheticOptions,
  syntheticRows,
  syntheticShape,
  trueCorrelations,
} from "../simulated/synthetic";
import type { BuiltIn } from "./built-in";

type SyntheticSettings = Pick<SyntheticOptions, "nonlinearity" | "data-noise">;

export const synthetic: BuiltIn<SyntheticSettings> = {
  title: "Synthetic pairs",
  settings: {
    nonlinearity: {
      label: "Nonlinearity",
      help: "For synthetic pairs. At 0 each cause lies along a line, and at 1 it is the radius of a ring.",
      type: decimal(0, 1),
      fallback: "0.75",
    },
    "data-noise": {
      label: "Noise",
      help: "For synthetic pairs: each view's noise, beside a cause of spread 1. It sets the true correlations.",
      type: decimal(0, 10),
      fallback: "0.35",
    },
  },
  mostRows: 1_000_000,
  defaults: { "train-rows": "5000", k: "3", hidden: "64", activation: "relu", "weight-decay": "0.001" },
  shape: syntheticShape,
  load: async (settings) => syntheticData(settings, Math.round(rotationOf(settings) * settings.folds)),
  ceiling: (settings, k) => trueCorrelations(settings["data-noise"], k),
  points: (settings, rows) => syntheticRows(settings, rows, []),
};
