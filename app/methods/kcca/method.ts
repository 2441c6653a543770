/** Kernel CCA (§2.1): linear CCA on each row's likeness to some landmark rows. models/kcca.ts has the numerics. */
import { badInput } from "../../common/errors";
import { formatCount, numberWord } from "../../common/format";
import { sum } from "../../math/matrix";
import { kernelWeights } from "../../models/kernel-size";
import { type Dimension, type Method, OVERHEAD } from "../method";
import { around, numeric } from "../search-space";
import { KERNEL_SETTINGS, type KernelDetails, type KernelSettings } from "./settings";

/** Its matrices are on the back end, in its threads, and in float64 on the host. */
const COPIES = 8;

export const kcca: Method<KernelSettings, KernelDetails> = {
  adjective: "Kernel",
  colour: "teal",
  curved: true,
  summary: (_, count) =>
    `Kernel CCA finds the smooth functions of the ${numberWord(count)} views that agree most.`,
  baseline: "beside",
  heldRows: "landmarks",

  settings: KERNEL_SETTINGS,
  ridge: "kernel-ridge",
  fields: ({ kernel }) => ({
    training:
      kernel === "rbf"
        ? ["kernel", "bandwidth", "landmarks", "kernel-ridge"]
        : ["kernel", "degree", "offset", "landmarks", "kernel-ridge"],
  }),
  // Its work grows with the square of all the views' landmarks together.
  defaults: async ({ shape }) => ({ texts: shape.features.length > 3 ? { landmarks: "512" } : {} }),
  size: ({ landmarks, "train-rows": rows }) =>
    landmarks >= rows ? "exact" : `${formatCount(landmarks)} landmarks`,

  check(settings) {
    if (settings["kernel-ridge"].includes(0))
      throw badInput(
        "Kernel CCA needs a ridge above 0, or any data would correlate perfectly. Only linear CCA allows 0.",
      );
  },
  memory({ landmarks }, { rows, features }) {
    const weights = kernelWeights(Math.min(landmarks, rows.train), sum(features), features.length);
    return { bytes: 4 * (rows.train * sum(features) + COPIES * weights), advice: "fewer landmarks" };
  },
  seconds(settings, { rows: { train: rows }, features }, pace) {
    const landmarks = Math.min(settings.landmarks, rows);
    // Its matrices, against the three of two views.
    const size = (features.length * (features.length + 1)) / 6;
    const onRows =
      (2.5 * rows * landmarks * sum(features)) / pace.inputs +
      (3.2 * size * rows * landmarks ** 2) / pace.dense;
    return onRows + (OVERHEAD * size * ((0.7 * landmarks + 5000) * landmarks ** 2)) / pace.host;
  },
  load: () => import("./fit"),
  methodsText: async (settings, details) => (await import("./methods-text")).methodsText(settings, details),
  whyFewer: () =>
    "the kernel finds no more correlated directions. Try more landmarks, a narrower bandwidth or a higher degree.",

  search({ kernel, bandwidth: given }, details) {
    const { ridge, bandwidth } = details?.kernel.automatic ?? {
      ridge: given.map(() => 1e-4),
      bandwidth: given.map(() => 4),
    };
    const shape: Dimension<KernelSettings>[] =
      kernel === "rbf"
        ? [numeric("bandwidth", around(bandwidth, 16), { automatic: bandwidth })]
        : [numeric("degree", [1.5, 4.4], { round: Math.round }), numeric("offset", [0.1, 1e4])];
    return [numeric("kernel-ridge", around(ridge, 1e4), { automatic: ridge }), ...shape];
  },
  sweeps: ({ kernel }) => ({
    landmarks: { values: "64 256 1024" },
    kernel: { values: "rbf poly" },
    [kernel === "rbf" ? "bandwidth" : "degree"]: { values: kernel === "rbf" ? "1 4 16" : "1 2 3" },
  }),
};
