import type { Views } from "../../common/views";
import type { SettingsPart } from "../../settings/setting";
import { decimal, orAuto, perView } from "../../settings/value-types";

export interface SparseSettings {
  sparsity: Views<number | "auto">;
}

export interface SparsityTrial {
  sparsity: Views<number>;
  /** The mean over the folds of the held-out correlation, and its standard error. */
  score: number;
  error: number;
}

export interface SparseDetails {
  sparse: {
    sparsity: Views<number>;
    /** Under each view's key: how many features each component keeps. */
    selected: Record<string, number[]>;
    /** If the sparsity was left to the lab. */
    trials?: SparsityTrial[];
  };
}

export const SPARSE_SETTINGS: SettingsPart<SparseSettings> = {
  sparsity: {
    label: "Sparsity",
    help: "The L1 bound on the weights, as a share of √features. Less keeps fewer features, and 1 keeps all. Automatic chooses by cross-validation within the training rows.",
    type: perView(orAuto(decimal(0.0001, 1))),
    fallback: "auto",
  },
};
