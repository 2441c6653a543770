/** Every setting. The form, the link, the flags and docs/settings.md all come from this table. */
import { ACTIVATIONS, type Activation } from "../backend/operations";
import type { Pair } from "../common/pair";
import { BUILT_IN_NAMES } from "./built-in";
import { DATA_SETTINGS, type DataSettings } from "./data-settings";
import { METHOD_NAMES, type Method } from "./methods";
import { ADAM_SETTINGS, type AdamSettings, KERNEL_SETTINGS, type KernelSettings } from "./model-settings";
import { PRESET_NAMES, type PresetName, isSpeechPreset } from "./presets";
import { type ValueType, choice, decimal, perView, whole, widths } from "./value-types";

export const MOST_ROWS = 100_000_000;
export const WIDEST_LAYER = 8192;
export const MOST_HIDDEN_LAYERS = 12;

export interface Settings extends DataSettings, KernelSettings, AdamSettings {
  preset: PresetName | "none";
  dataset: (typeof BUILT_IN_NAMES)[number] | "own";
  nonlinearity: number;
  "data-noise": number;
  "train-rows": number;
  folds: number;
  fold: number;
  "shuffle-pairs": "no" | "yes";
  method: Method;
  baselines: "both" | "cca" | "kcca" | "none";
  k: number;
  ridge: Pair<number>;
  "linear-ridge": Pair<number>;
  hidden: Pair<number[]>;
  activation: Activation;
  "output-activation": Activation;
  optimizer: "lbfgs" | "adam";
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
    help: "A recipe for MNIST or for speech. Any other setting overrides it.",
    type: choice([...PRESET_NAMES, "none"]),
    fallback: "none",
  },
  ...DATA_SETTINGS,
  dataset: {
    label: "Data set",
    help: "Halves of handwritten digits, turned and noisy digits, pairs with known correlations, simulated speech, or your own files.",
    type: choice([...BUILT_IN_NAMES, "own"]),
    fallback: {
      rule: "own with x, simulated-speech with a speech preset, else mnist",
      value: ({ x, preset }) => usualDataset(x, preset),
    },
  },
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
  "train-rows": {
    label: "Training rows",
    help: "Use only this many of the training rows. Every method gets the same ones.",
    type: whole(3, MOST_ROWS),
    fallback: { rule: "all", value: () => MOST_ROWS },
  },
  folds: {
    label: "Folds",
    help: "Repeat the run over this many rotations of the split. It is the sound way to score few rows.",
    type: whole(1, 20),
    fallback: "1",
  },
  fold: {
    label: "Fold",
    help: "Run only this one of the folds. 0 runs them all.",
    type: whole(0, 20),
    fallback: "0",
  },
  "shuffle-pairs": {
    label: "Shuffle pairs",
    help: "Break the pairs within each split. Whatever the model then finds is overfitting.",
    type: choice(["no", "yes"]),
    fallback: "no",
  },
  method: {
    label: "Method",
    help: "Linear, kernel or Deep CCA.",
    type: choice(METHOD_NAMES),
    fallback: "dcca",
  },
  baselines: {
    label: "Compare with",
    help: "What the page fits beside the method, on the same rows. The command fits only the method.",
    type: choice(["both", "cca", "kcca", "none"]),
    fallback: {
      rule: "the simpler methods",
      value: ({ method }) => (({ cca: "none", kcca: "cca", dcca: "both" }) as const)[method],
    },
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
  "linear-ridge": {
    label: "Linear ridge (r)",
    help: "Linear CCA's ridge, which may be 0. With method cca, ridge sets it too.",
    type: perView(decimal(0, 1e6)),
    fallback: "0.0001",
  },
  ...KERNEL_SETTINGS,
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
    help: "L-BFGS on all training rows at once, as in the paper, or Adam on batches of them.",
    type: choice(["lbfgs", "adam"]),
    fallback: "lbfgs",
  },
  iterations: {
    label: "Iterations",
    help: "L-BFGS steps, each over all training rows. A run ends sooner if it converges.",
    type: whole(0, 100_000),
    fallback: "100",
  },
  ...ADAM_SETTINGS,
  patience: {
    label: "Patience",
    help: "Keep the weights that scored best on dev rows, and stop after this many iterations or epochs without a better score. 0 keeps the last weights.",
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

export function usualDataset(x: string | undefined, preset: string): Settings["dataset"] {
  return x ? "own" : isSpeechPreset(preset) ? "simulated-speech" : "mnist";
}

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];
