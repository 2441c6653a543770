/** Deep CCA (§3): a network for each view, trained together so that their outputs agree. models/dcca.ts has the numerics. */
import { formatCount, numberWord } from "../../common/format";
import { widthOf } from "../../common/hidden-layers";
import { joinViews } from "../../common/views";
import { mention, say } from "../../common/wording";
import { measuredOf } from "../../data/dataset";
import { gridSize } from "../../math/patches";
import { mapsOf } from "../../models/network";
import { PENALISE_REDUNDANCY } from "../../models/objectives/names";
import type { Dimension, Method } from "../method";
import { numeric } from "../search-space";
import { checkNetworks } from "./checks";
import { describeNoise } from "./input-noise";
import { CURVE_ROWS, planNetworks, trainingSeconds } from "./plan";
import { DEEP_SETTINGS, gridInUse, lengthSetting, needsAdam, type DeepSettings } from "./settings";
import type { DeepDetails } from "./trainer";
import { DEPTH_SWEEP, widthDimension, widthSweep } from "./widths";

/** If one value of a sweep needs Adam, all get it, or the sweep would compare the optimisers. */
const onAdam = (optimizer: DeepSettings["optimizer"]) => (optimizer === "adam" ? {} : { optimizer: "adam" });

export const dcca: Method<DeepSettings, DeepDetails> = {
  adjective: "Deep",
  colour: "violet",
  curved: true,
  summary: (view, count) =>
    `In Deep CCA, ${numberWord(count)} networks, one for each ${view}, learn to make their outputs agree.`,

  settings: DEEP_SETTINGS,
  ridge: "deep-ridge",
  fields: (settings, pictures) => ({
    model: ["hidden", "activation"],
    training: [
      "optimizer",
      lengthSetting(settings),
      ...(settings.optimizer === "adam" ? (["batch-size", "learning-rate"] as const) : []),
    ],
    folded: [
      "objective",
      ...(settings.objective === "infonce" ? (["temperature"] as const) : []),
      ...(PENALISE_REDUNDANCY.includes(settings.objective) ? (["redundancy"] as const) : []),
      ...(settings.optimizer === "adam" || needsAdam(settings) ? (["input-noise", "dropout"] as const) : []),
      ...(settings.optimizer === "adam" && (pictures || settings.shift > 0) ? (["shift"] as const) : []),
      "clip",
      "deep-ridge",
      "weight-decay",
      "patience",
      "pretrain-iterations",
      ...(settings["pretrain-iterations"] > 0 ? (["noise", "pretrain-decay", "pretrain-rows"] as const) : []),
      "output-activation",
      "gain",
    ],
  }),
  defaults: async (data) => (await import("./defaults")).deepDefaults(data),

  choice: ({ inputNoise }) =>
    inputNoise &&
    (inputNoise.trials
      ? `Deep CCA trained with ${describeNoise(inputNoise)}, the best of ${inputNoise.trials.length} levels on dev rows.`
      : `With no trial on dev rows to go by, Deep CCA took ${describeNoise(inputNoise)}.`),

  settled: (settings, { inputNoise }, { bestIteration, iteration }) => ({
    ...(inputNoise && { "input-noise": joinViews(inputNoise.spread), dropout: String(inputNoise.dropout) }),
    [lengthSetting(settings)]: String(bestIteration ?? iteration),
    patience: "0",
  }),
  alignedOutputs: ({ objective }) =>
    objective === "trace-norm" ? undefined : objective === "infonce" ? "as they are" : "centred",

  wholeFeatures: (settings, shape, view) => Boolean(gridInUse(settings, shape, view)),

  network(settings, shape) {
    const { networks, weights } = planNetworks(settings, shape);
    const inputs = measuredOf(shape.features, shape).map(
      (count, view) => gridInUse(settings, shape, view) ?? { height: 1, width: 1, channels: count },
    );
    return {
      widths: inputs.map((grid, view) => [gridSize(grid), ...settings.hidden[view], settings.k]),
      maps: networks.map((layers) => layers.map(mapsOf)),
      activation: settings.activation,
      weights,
    };
  },

  ineffective(settings, leftToData) {
    if (leftToData("optimizer") && leftToData("iterations")) return {};
    const forAdam = say`It is for Adam, and this run trains with L-BFGS, whose length is set by ${mention("iterations")}.`;
    if (settings.optimizer === "lbfgs")
      return { epochs: forAdam, "batch-size": forAdam, "learning-rate": forAdam };
    const why = needsAdam(settings) ? "InfoNCE, input noise, dropout and shifts train" : "This run trains";
    return { iterations: say`${why} with Adam, whose length is set by ${mention("epochs")}.` };
  },
  check: checkNetworks,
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
  methodsText: async (...args) => (await import("./methods-text")).methodsText(...args),
  whyFewer({ hidden }, found) {
    const advice =
      Math.min(...hidden.flat().map(widthOf)) <= found
        ? "Widen the narrowest hidden layer to get more."
        : "If the networks have collapsed, try a smaller ridge, less weight decay, fewer or wider layers, or another initial gain.";
    return `on the training rows, the networks' outputs vary in no more directions than that. ${advice}`;
  },

  search(settings, details) {
    // Tuning's JSON has this one as `ridge`.
    const dimensions: Dimension<DeepSettings>[] = [
      { ...numeric("deep-ridge", [1e-7, 10]), name: "ridge" },
      numeric("weight-decay", [1e-6, 1]),
    ];
    if (settings.hidden.flat().length > 0) dimensions.push(widthDimension(settings));
    if (settings["pretrain-iterations"] > 0)
      dimensions.push(numeric("noise", [1e-4, 1]), numeric("pretrain-decay", [1e-7, 0.1]));
    if (settings.optimizer === "adam") dimensions.push(numeric("learning-rate", [1e-4, 0.1]));
    if (settings.objective === "infonce") dimensions.push(numeric("temperature", [0.02, 1]));
    if (PENALISE_REDUNDANCY.includes(settings.objective)) dimensions.push(numeric("redundancy", [0.003, 10]));
    const { spread = settings.hidden.map(() => 0.2), dropout = 0.2 } = details?.inputNoise ?? {};
    if (settings["input-noise"].some(Boolean))
      dimensions.push(numeric("input-noise", [0.01, 2], { automatic: spread }));
    if (settings.dropout) dimensions.push(numeric("dropout", [0.01, 0.6], { automatic: [dropout] }));
    return dimensions;
  },
  sweeps: ({ hidden, optimizer, dropout }) => ({
    depth: DEPTH_SWEEP,
    activation: { values: "cube-root tanh sigmoid relu" },
    "pretrain-iterations": { values: "0 20" },
    optimizer: { values: "lbfgs adam" },
    objective: {
      values: "trace-norm eckart-young barlow-twins vicreg infonce",
      shared: (values) => (values.includes("infonce") ? onAdam(optimizer) : {}),
    },
    "input-noise": {
      values: "0 0.1 0.3 0.7",
      shared: () => ({ ...onAdam(optimizer), ...(dropout === "auto" && { dropout: "0" }) }),
    },
    dropout: { values: "0 0.1 0.3", shared: () => onAdam(optimizer) },
    hidden: { values: widthSweep(hidden) },
    "weight-decay": { values: "0.0001 0.001 0.01" },
  }),
};
