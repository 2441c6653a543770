import { ACTIVATIONS, type Activation } from "../../backend/operations";
import { isConvolution, type HiddenLayer } from "../../common/hidden-layers";
import type { ViewIndex, Views } from "../../common/views";
import type { DataShape } from "../../data/dataset";
import type { PixelGrid } from "../../math/patches";
import { OBJECTIVE_NAMES, type ObjectiveName } from "../../models/objectives/names";
import type { SettingsPart } from "../../settings/setting";
import { choice, decimal, hiddenLayers, orAuto, perView, whole } from "../../settings/value-types";
import type { CommonSettings } from "../common-settings";
import { MOST_HIDDEN_LAYERS, WIDEST_LAYER } from "../method";
import { MOST_ITERATIONS } from "../progress";

export interface DeepSettings {
  "deep-ridge": Views<number>;
  hidden: Views<HiddenLayer[]>;
  activation: Activation;
  "output-activation": Activation;
  objective: ObjectiveName;
  redundancy: number;
  temperature: number;
  clip: number;
  "input-noise": Views<number | "auto">;
  dropout: number | "auto";
  shift: number;
  optimizer: "lbfgs" | "adam";
  iterations: number;
  epochs: number;
  "batch-size": number;
  "learning-rate": number;
  patience: number;
  "weight-decay": number;
  "pretrain-iterations": number;
  "pretrain-rows": number;
  noise: Views<number>;
  "pretrain-decay": Views<number>;
  gain: number;
}

export const DEEP_SETTINGS: SettingsPart<DeepSettings, DeepSettings & CommonSettings> = {
  "deep-ridge": {
    label: "Deep ridge (r)",
    help: "Added to the variances of the networks' outputs, to damp chance correlations. With method dcca, ridge sets it too.",
    type: perView(decimal(0, 1e6)),
    fallback: "0.0001",
  },
  hidden: {
    label: "Hidden layers",
    help: "The width of each hidden layer, from the input up. For pictures, c16 is a convolution with 16 channels.",
    type: perView(hiddenLayers(WIDEST_LAYER, MOST_HIDDEN_LAYERS)),
    fallback: "256",
  },
  activation: {
    label: "Activation",
    help: "The function that each hidden unit applies. The paper's cube root never saturates.",
    type: choice(ACTIVATIONS),
    fallback: "cube-root",
  },
  "output-activation": {
    label: "Output activation",
    help: "The function on the last layer. The paper uses the hidden layers' function there too.",
    type: choice(ACTIVATIONS),
    fallback: {
      rule: "as activation, but linear with relu",
      value: ({ activation }) => (activation === "relu" ? "linear" : activation),
    },
  },
  objective: {
    label: "Objective",
    help: "What the networks minimise. The trace norm is the paper's. Whichever it is, a final linear CCA gives the components and the score.",
    type: choice(OBJECTIVE_NAMES),
    fallback: "trace-norm",
  },
  redundancy: {
    label: "Redundancy (λ)",
    help: "For Barlow Twins and VICReg: the penalty on two outputs that say the same thing.",
    type: decimal(0, 1000),
    fallback: "1",
  },
  temperature: {
    label: "Temperature (τ)",
    help: "For InfoNCE. A lower one makes the nearest wrong partners count for more.",
    type: decimal(0.005, 100),
    fallback: "0.1",
  },
  clip: {
    label: "Clip inputs",
    help: "Holds the networks' inputs within this many training standard deviations, so that one far-out row cannot decide a score. 0 turns it off. For your own tables, when they are scaled, it is 4.",
    type: decimal(0, 1000),
    fallback: "0",
    formerly: "0",
  },
  "input-noise": {
    label: "Input noise",
    help: "The standard deviation of noise that is added to the scaled inputs, afresh at each of Adam's steps. Automatic tries a few levels on dev rows first.",
    type: perView(orAuto(decimal(0, 1000))),
    fallback: "0",
  },
  dropout: {
    label: "Dropout",
    help: "The share of the inputs that each of Adam's steps hides. Automatic tries a few shares on dev rows first.",
    type: orAuto(decimal(0, 0.9)),
    fallback: "0",
  },
  shift: {
    label: "Shift",
    help: "Adam moves each training picture at random by up to this many pixels, except in the last quarter of the epochs. The parts of one picture move together.",
    type: whole(0, 32),
    fallback: "0",
  },
  optimizer: {
    label: "Optimiser",
    help: "L-BFGS on all training rows at once, as in the paper, or Adam on batches of them.",
    type: choice(["lbfgs", "adam"]),
    fallback: {
      rule: "adam with infonce, input noise, dropout or shift, else lbfgs",
      value: (earlier) => (needsAdam(earlier) ? "adam" : "lbfgs"),
    },
  },
  iterations: {
    label: "Iterations",
    help: "L-BFGS steps, each over all training rows. A run ends sooner if it converges.",
    type: whole(0, MOST_ITERATIONS),
    fallback: "100",
  },
  epochs: {
    label: "Epochs",
    help: "Adam's passes over the training rows.",
    type: whole(0, MOST_ITERATIONS),
    fallback: "30",
  },
  "batch-size": {
    label: "Batch size",
    help: "The rows in each of Adam's steps. For the trace norm, it must be more than twice k.",
    type: whole(3, 100_000),
    fallback: {
      rule: "a tenth of the training rows, from 100 to 1,000, and at least 10 k",
      value: ({ k, "train-rows": rows }) => Math.max(10 * k, 100, Math.min(1000, Math.floor(rows / 10))),
    },
  },
  "learning-rate": {
    label: "Learning rate",
    help: "Adam's peak rate. It rises over the first 15% of the steps, and then falls to nothing.",
    type: decimal(1e-8, 10),
    fallback: "0.01",
  },
  patience: {
    label: "Patience",
    help: "Keep the weights that scored best on dev rows, and stop after this many iterations or epochs without a better score. 0 keeps the last weights.",
    type: whole(0, MOST_ITERATIONS),
    fallback: "0",
  },
  "weight-decay": {
    label: "Weight decay (λb)",
    help: "The penalty on the sum of squared weights and biases. More gives smoother networks.",
    type: decimal(0, 1000),
    fallback: "0.001",
  },
  "pretrain-iterations": {
    label: "Pretraining iterations",
    help: "Steps for each layer as a denoising autoencoder, before training. 0 turns pretraining off.",
    type: whole(0, 10_000),
    fallback: "0",
  },
  "pretrain-rows": {
    label: "Pretraining rows",
    help: "Pretrain on at most this many of the training rows.",
    type: whole(3, 10_000_000),
    fallback: "10000",
  },
  noise: {
    label: "Pretraining noise (σa²)",
    help: "The variance of the noise that each layer learns to remove.",
    type: perView(decimal(0, 1000)),
    fallback: "0.01",
  },
  "pretrain-decay": {
    label: "Pretraining decay (λa)",
    help: "The autoencoder's weight penalty, for each row.",
    type: perView(decimal(0, 1000)),
    fallback: "0.0001",
  },
  gain: {
    label: "Initial gain",
    help: "Scales the first random weights. Small weights leave a cube-root network nearly linear.",
    type: decimal(0.001, 1000),
    fallback: {
      rule: "4 with sigmoid, 3 with cube-root and no pretraining, else 1",
      value({ activation, "pretrain-iterations": pretraining }) {
        // A sigmoid's slope is at most a quarter, so with less gain each layer shrinks what it is given.
        if (activation === "sigmoid") return 4;
        return activation === "cube-root" && pretraining === 0 ? 3 : 1;
      },
    },
  },
};

/** The setting that says how long the networks train. */
export function lengthSetting({ optimizer }: DeepSettings): "epochs" | "iterations" {
  return optimizer === "adam" ? "epochs" : "iterations";
}

/** L-BFGS needs the same loss at every evaluation, and on all the rows. */
export function needsAdam(settings: DeepSettings): boolean {
  return (
    settings.objective === "infonce" ||
    [...settings["input-noise"], settings.dropout, settings.shift].some((each) => each !== 0)
  );
}

/** The view's grid, if its network or a shift needs each pixel in its place. */
export function gridInUse(
  { hidden, shift }: DeepSettings,
  { grids }: DataShape,
  view: ViewIndex,
): PixelGrid | undefined {
  return shift > 0 || hidden[view]?.some(isConvolution) ? (grids?.[view] ?? undefined) : undefined;
}
