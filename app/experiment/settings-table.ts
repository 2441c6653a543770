/** Every setting. The form, the link, the flags and docs/settings.md all come from this table. */
import { ACTIVATIONS, type Activation } from "../backend/operations";
import type { Pair } from "../common/pair";
import { DATA_SETTINGS, type DataSettings } from "./data-settings";
import { PRESET_NAMES, type PresetName } from "./presets";
import { type ValueType, choice, decimal, perView, whole, widths } from "./value-types";

const MOST_ROWS = 100_000_000;
export const WIDEST_LAYER = 8192;
export const MOST_HIDDEN_LAYERS = 12;

export interface Settings extends DataSettings {
  preset: PresetName | "none";
  dataset: "mnist" | "own";
  "train-rows": number;
  method: "cca" | "dcca";
  baselines: "cca" | "none";
  k: number;
  ridge: Pair<number>;
  hidden: Pair<number[]>;
  activation: Activation;
  "output-activation": Activation;
  optimizer: "lbfgs";
  iterations: number;
  patience: number;
  "weight-decay": number;
  "pretrain-iterations": number;
  "pretrain-rows": number;
  noise: Pair<number>;
  "pretrain-decay": Pair<number>;
  gain: number;
  seed: number;
  backend: "auto" | "webgpu" | "cpu";
}

export type SettingName = keyof Settings;

export interface Setting<T> {
  label: string;
  help: string;
  type: ValueType<T>;
  /** The default: its text, or a rule in words and in code. A rule may read the settings above its own. */
  fallback: string | { rule: string; value(earlier: Settings): T };
  /** A link cannot name a file. */
  commandOnly?: boolean;
}

export const SETTINGS: { [Name in SettingName]: Setting<Settings[Name]> } = {
  preset: {
    label: "Preset",
    help: "A recipe for MNIST. Any other setting overrides it.",
    type: choice([...PRESET_NAMES, "none"]),
    fallback: "none",
  },
  ...DATA_SETTINGS,
  dataset: {
    label: "Data set",
    help: "The left and right halves of 70,000 handwritten digits, or your own files.",
    type: choice(["mnist", "own"]),
    fallback: { rule: "own with x, else mnist", value: ({ x }) => (x ? "own" : "mnist") },
  },
  "train-rows": {
    label: "Training rows",
    help: "Use only this many of the training rows. Every method gets the same ones.",
    type: whole(3, MOST_ROWS),
    fallback: { rule: "all", value: () => MOST_ROWS },
  },
  method: {
    label: "Method",
    help: "Deep CCA or linear CCA.",
    type: choice(["cca", "dcca"]),
    fallback: "dcca",
  },
  baselines: {
    label: "Compare with",
    help: "What the page fits beside the method, on the same rows. The command fits only the method.",
    type: choice(["cca", "none"]),
    fallback: "cca",
  },
  k: {
    label: "Components (k)",
    help: "How many correlated pairs to find. The total correlation is at most this.",
    type: whole(1, 512),
    fallback: "50",
  },
  ridge: {
    label: "Ridge (r)",
    help: "Added to each view's variances, to damp chance correlations. Only linear CCA allows 0.",
    type: perView(decimal(0, 1e6)),
    fallback: "0.0001",
  },
  hidden: {
    label: "Hidden layers",
    help: "The width of each hidden layer, from the input up.",
    type: perView(widths(WIDEST_LAYER, MOST_HIDDEN_LAYERS)),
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
  optimizer: {
    label: "Optimiser",
    help: "L-BFGS on all training rows at once, as in the paper.",
    type: choice(["lbfgs"]),
    fallback: "lbfgs",
  },
  iterations: {
    label: "Iterations",
    help: "L-BFGS steps, each over all training rows. A run ends sooner if it converges.",
    type: whole(0, 100_000),
    fallback: "100",
  },
  patience: {
    label: "Patience",
    help: "Keep the weights that scored best on dev rows, and stop after this many iterations without a better score. 0 keeps the last weights.",
    type: whole(0, 100_000),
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
  seed: {
    label: "Seed",
    help: "The same seed, back end and device (or number of CPU threads) give the same result.",
    type: whole(0, 2 ** 32 - 1),
    fallback: "1",
  },
  backend: {
    label: "Back end",
    help: "Where the arithmetic runs. Automatic takes a hardware GPU if there is one, and otherwise the CPU.",
    type: choice(["auto", "webgpu", "cpu"]),
    fallback: "auto",
  },
};

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];
