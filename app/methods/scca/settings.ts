import type { Pair } from "../../common/pair";
import type { SettingsPart } from "../../settings/setting";
import { decimal, orAuto, perView } from "../../settings/value-types";

export interface SparseSettings {
  sparsity: Pair<number | "auto">;
}

export interface SparseDetails {
  sparse: {
    sparsity: Pair<number>;
    /** How many features each component keeps. */
    selected: { x: number[]; y: number[] };
    /** If the sparsity was left to the lab: the mean held-out correlation of each that was tried, and its standard error. */
    trials?: { sparsity: Pair<number>; score: number; error: number }[];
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
