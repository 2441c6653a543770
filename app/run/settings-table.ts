/** Every setting. The form, the link, the flags and docs/settings.md all come from this table. */
import type { Views } from "../common/views";
import { DATA_VERSION } from "../data/options";
import {
  BUILT_IN,
  BUILT_IN_NAMES,
  BUILT_IN_SETTINGS,
  type BuiltInName,
  type BuiltInSettings,
  USUAL_SET,
} from "../data/sets/registry";
import { DATA_SETTINGS, type DataSettings } from "../data/settings";
import type { CommonSettings } from "../methods/common-settings";
import {
  type Baselines,
  COMPARABLE_NAMES,
  METHOD_NAMES,
  METHOD_SETTINGS,
  type MethodName,
  type MethodSettings,
  USUAL_METHOD,
  usualBaselines,
} from "../methods/registry";
import type { SettingsPart } from "../settings/setting";
import { choice, decimal, perView, whole } from "../settings/value-types";
import { RESAMPLES } from "../statistics/re-pairing";
import { PRESET_NAMES, type PresetName, presetFamily } from "./presets";

export const MOST_ROWS = 100_000_000;

export interface Settings extends DataSettings, BuiltInSettings, MethodSettings, CommonSettings {
  preset: PresetName | "none";
  dataset: BuiltInName | "own";
  "data-version": number;
  folds: number;
  fold: number;
  permutations: number;
  "shuffle-pairs": "no" | "yes";
  method: MethodName;
  baselines: Baselines;
  backend: "auto" | "webgpu" | "cpu";
}

/** `ridge` is no value of its own: it is another name for the ridge of the method that is named with it. */
export type SettingValues = Settings & { ridge: Views<number> };
export type SettingName = keyof SettingValues;

export const SETTINGS: SettingsPart<SettingValues, Settings> = {
  preset: {
    label: "Preset",
    help: "A recipe for MNIST or for speech. Any other setting overrides it.",
    type: choice([...PRESET_NAMES, "none"]),
    fallback: "none",
  },
  ...DATA_SETTINGS,
  dataset: {
    label: "Data set",
    help: "Halves or quarters of handwritten digits, turned and noisy digits, pairs with known correlations, simulated speech, or your own files.",
    type: choice([...BUILT_IN_NAMES, "own"]),
    fallback: {
      rule: "own with x or view, the preset's own data with a preset, else mnist",
      value: ({ x, view, preset }) => usualDataset(x !== "" || view.length > 0, preset),
    },
  },
  ...BUILT_IN_SETTINGS,
  "data-version": {
    label: "Data version",
    help: "The version of the rules for reading, splitting and preparing your files. A saved run keeps its own, so that it gets the same rows again.",
    type: whole(1, DATA_VERSION),
    fallback: String(DATA_VERSION),
    formerly: "1",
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
  permutations: {
    label: "Permutations",
    help: "The re-pairings of the test against chance. The smallest p-value is 1 over one more than this.",
    type: whole(19, 99_999),
    fallback: String(RESAMPLES),
  },
  "shuffle-pairs": {
    label: "Shuffle pairs",
    help: "Break the pairs within each split. Whatever the model then finds is overfitting.",
    type: choice(["no", "yes"]),
    fallback: "no",
  },
  method: {
    label: "Method",
    help: "Linear, sparse, kernel or Deep CCA.",
    type: choice(METHOD_NAMES),
    fallback: USUAL_METHOD,
  },
  baselines: {
    label: "Compare with",
    help: "What the page fits beside the method, on the same rows. The command fits only the method.",
    type: choice<Baselines>(["both", ...COMPARABLE_NAMES, "none"]),
    fallback: { rule: "the simpler methods", value: ({ method }) => usualBaselines(method) },
  },
  k: {
    label: "Components (k)",
    help: "How many correlated pairs to find. The total correlation is at most this.",
    type: whole(1, 512),
    fallback: "50",
  },
  ridge: {
    label: "Ridge (r)",
    help: "Sets the ridge of the method that is named with it. A ridge is added to each view's variances, to damp chance correlations. Only linear CCA allows 0.",
    type: perView(decimal(0, 1e6)),
    fallback: { rule: "the method's own", value: () => [0] },
  },
  ...METHOD_SETTINGS,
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

export function usualDataset(hasFiles: boolean, preset: string): Settings["dataset"] {
  const family = presetFamily(preset);
  return hasFiles
    ? "own"
    : (BUILT_IN_NAMES.find((name) => family && BUILT_IN[name].presets === family) ?? USUAL_SET);
}

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];
