/** The part of the settings table that belongs to kernel CCA and to Adam. */
import type { Pair } from "../common/pair";
import type { Setting } from "./settings-table";
import { choice, decimal, orAuto, perView, whole } from "./value-types";

const MOST_LANDMARKS = 8192;

export interface KernelSettings {
  kernel: "rbf" | "poly";
  bandwidth: Pair<number | "auto">;
  degree: number;
  offset: number;
  landmarks: number;
  "kernel-ridge": Pair<number | "auto">;
}

export const KERNEL_SETTINGS: { [Name in keyof KernelSettings]: Setting<KernelSettings[Name]> } = {
  kernel: {
    label: "Kernel",
    help: "How kernel CCA compares two rows: by their distance (RBF), or by a power of their inner product.",
    type: choice(["rbf", "poly"]),
    fallback: "rbf",
  },
  bandwidth: {
    label: "Bandwidth (σ)",
    help: "The distance over which the RBF kernel sees rows as alike. Automatic is 0.6 of the median distance.",
    type: perView(orAuto(decimal(1e-6, 1e9))),
    fallback: "auto",
  },
  degree: { label: "Degree (d)", help: "The polynomial kernel's power.", type: whole(1, 8), fallback: "2" },
  offset: {
    label: "Offset (c)",
    help: "Added to the inner product. More gives the lower powers more weight.",
    type: decimal(0, 1e9),
    fallback: "1",
  },
  landmarks: {
    label: "Landmarks",
    help: "Rows are compared with this many training rows. With all of them, kernel CCA is exact.",
    type: whole(2, MOST_LANDMARKS),
    fallback: "1024",
  },
  "kernel-ridge": {
    label: "Kernel ridge (r)",
    help: "Kernel CCA's ridge, in feature space. Automatic falls as the rows grow. With method kcca, ridge sets it too.",
    type: perView(orAuto(decimal(0, 1e100))),
    fallback: "auto",
  },
};

export interface AdamSettings {
  epochs: number;
  "batch-size": number;
  "learning-rate": number;
}

export const ADAM_SETTINGS: { [Name in keyof AdamSettings]: Setting<AdamSettings[Name]> } = {
  epochs: {
    label: "Epochs",
    help: "Adam's passes over the training rows.",
    type: whole(0, 100_000),
    fallback: "30",
  },
  "batch-size": {
    label: "Batch size",
    help: "The rows in each of Adam's steps. It must be more than twice k.",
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
};
