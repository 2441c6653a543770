import type { Views } from "../../common/views";
import type { SettingsPart } from "../../settings/setting";
import { decimal, orAuto, perView, whole } from "../../settings/value-types";

export interface SparseSettings {
  sparsity: Views<number | "auto">;
  /** 0 leaves a view to its sparsity. */
  keep: Views<number>;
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
  keep: {
    label: "Features to keep",
    help: "How many features each component keeps, in place of the sparsity. 0 leaves that to the sparsity.",
    type: perView(whole(0, 1_000_000)),
    fallback: "0",
  },
};
