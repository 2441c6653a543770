/** Deep CCA (§3): two networks, trained together so that their outputs agree. models/dcca.ts has the numerics. */
import { formatCount, toTwoDigits } from "../../common/format";
import { mapPair } from "../../common/pair";
import { clamp } from "../../math/statistics";
import type { Dimension, Method } from "../method";
import { numeric } from "../search-space";
import { checkNetworks, CURVE_ROWS, planNetworks, trainingSeconds } from "./plan";
import { DEEP_SETTINGS, type DeepSettings, lengthSetting } from "./settings";
import { DEPTH_SWEEP, widthDimension, widthSweep } from "./widths";

export const dcca: Method<DeepSettings> = {
  adjective: "Deep",
  colour: "violet",
  summary: (view) => `In Deep CCA, two networks, one for each ${view}, learn to make their outputs agree.`,

  settings: DEEP_SETTINGS,
  ridge: "deep-ridge",
  fields: (settings) => ({
    model: ["hidden", "activation"],
    training: [
      "optimizer",
      lengthSetting(settings),
      ...(settings.optimizer === "adam" ? (["batch-size", "learning-rate"] as const) : []),
      "pretrain-iterations",
    ],
    folded: [
      "deep-ridge",
      "weight-decay",
      "patience",
      ...(settings["pretrain-iterations"] > 0 ? (["noise", "pretrain-decay", "pretrain-rows"] as const) : []),
      "output-activation",
      "gain",
    ],
  }),
  defaults: async ({ shape: { rows }, variances }) => ({
    texts: {
      hidden: rows.train < 2000 ? "32" : rows.train < 20_000 ? "128" : "256",
      "deep-ridge": "0.001",
      "weight-decay": String(toTwoDigits(clamp(20 / rows.train, 1e-4, 0.1))),
      gain: String(toTwoDigits(clamp(1 / Math.sqrt(Math.max(...variances)), 0.001, 3))),
      iterations: "200",
      patience: "30",
    },
  }),
  network: ({ hidden, k, activation }, { features }) => ({
    widths: mapPair(features, (inputs, view) => [inputs, ...hidden[view], k]),
    activation,
  }),

  check: (settings, shape) => checkNetworks(planNetworks(settings, shape), settings),
  memory: (settings, shape) => ({
    bytes: planNetworks(settings, shape).bytes,
    advice: "narrower hidden layers",
  }),
  seconds: trainingSeconds,
  schedule(settings) {
    const adam = settings.optimizer === "adam";
    const fitted =
      settings["train-rows"] > CURVE_ROWS
        ? `${formatCount(CURVE_ROWS)} of the training rows`
        : "all training rows";
    return {
      length: lengthSetting(settings),
      unit: adam ? "epoch" : "iteration",
      axis: adam ? "Adam epoch" : "L-BFGS iteration",
      note: adam
        ? `Each point is scored after an epoch, with a final CCA on ${fitted}, not on a batch.`
        : undefined,
      pretraining: settings["pretrain-iterations"],
      continuesExactly: !adam && settings.patience === 0,
    };
  },
  load: () => import("./trainer"),
  whyFewer({ hidden }, found) {
    const advice =
      Math.min(...hidden.flat()) <= found
        ? "Widen the narrowest hidden layer to get more."
        : "If the networks have collapsed, try a smaller ridge, less weight decay, fewer or wider layers, or another initial gain.";
    return `on the training rows, the networks' outputs vary in no more directions than that. ${advice}`;
  },

  search(settings) {
    // Tuning's JSON has this one as `ridge`.
    const dimensions: Dimension<DeepSettings>[] = [
      { ...numeric("deep-ridge", [1e-7, 10]), name: "ridge" },
      numeric("weight-decay", [1e-6, 1]),
    ];
    if (settings.hidden.flat().length > 0) dimensions.push(widthDimension(settings));
    if (settings["pretrain-iterations"] > 0)
      dimensions.push(numeric("noise", [1e-4, 1]), numeric("pretrain-decay", [1e-7, 0.1]));
    if (settings.optimizer === "adam") dimensions.push(numeric("learning-rate", [1e-4, 0.1]));
    return dimensions;
  },
  sweeps: ({ hidden }) => ({
    depth: DEPTH_SWEEP,
    activation: { values: "cube-root tanh sigmoid relu" },
    "pretrain-iterations": { values: "0 20" },
    optimizer: { values: "lbfgs adam" },
    hidden: { values: widthSweep(hidden) },
    "weight-decay": { values: "0.0001 0.001 0.01" },
  }),
};
