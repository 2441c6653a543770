import type { Views } from "../../common/views";
import type { SettingsPart } from "../../settings/setting";
import { choice, decimal, orAuto, perView, whole } from "../../settings/value-types";

const MOST_LANDMARKS = 8192;

export interface KernelSettings {
  kernel: "rbf" | "poly";
  bandwidth: Views<number | "auto">;
  degree: number;
  offset: number;
  landmarks: number;
  "kernel-ridge": Views<number | "auto">;
}

export interface KernelDetails {
  /** What was used, with every automatic value worked out. */
  kernel: {
    landmarks: number;
    /** Whether every training row is a landmark. */
    exact: boolean;
    bandwidth?: Views<number>;
    ridge: Views<number>;
    /** What the data suggests, whether or not it was used. */
    automatic: { bandwidth: Views<number>; ridge: Views<number> };
  };
}

export const KERNEL_SETTINGS: SettingsPart<KernelSettings> = {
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
