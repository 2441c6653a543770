/** Sparse CCA: linear components that each use only a few of the features. pmd.ts has the numerics. */
import { joinedByAnd } from "../../common/format";
import { joinViews } from "../../common/views";
import { mention, say } from "../../common/wording";
import type { DataShape } from "../../data/dataset";
import { rowOf, sum } from "../../math/matrix";
import { FEW_ROWS, type Method } from "../method";
import { around, numeric } from "../search-space";
import { SPARSE_SETTINGS, type SparseDetails, type SparseSettings } from "./settings";

/** About how often a component, and the search, go through the rows. */
const [PASSES, SEARCHED_COMPONENTS] = [80, 60];
/** Plain JavaScript is this much slower than the host's products. */
const SLOWER = 6;

const cells = ({ rows, features, wholeFeatures = features }: DataShape) => rows.train * sum(wholeFeatures);

export const scca: Method<SparseSettings, SparseDetails> = {
  adjective: "Sparse",
  colour: "rose",
  summary: () => "Sparse CCA finds a few features of each view whose weighted sums agree most.",
  settings: SPARSE_SETTINGS,
  wholeFeatures: () => true,
  fields: () => ({ training: ["sparsity", "keep"] }),
  ineffective: ({ keep }) =>
    keep.every(Boolean) ? { sparsity: say`The number of features is set by ${mention("keep")}.` } : {},
  settled: (_, { sparse }) => ({ sparsity: joinViews(sparse.sparsity) }),

  defaults: async ({ shape: { rows, features, wholeFeatures }, classical }) => ({
    texts: {},
    recipes:
      rows.train < FEW_ROWS && !classical && sum(wholeFeatures ?? features) >= rows.train
        ? [{ method: "cca", texts: { baselines: "scca" }, unless: [] }]
        : [],
  }),

  choice: ({ sparse }) =>
    sparse?.trials?.length
      ? `Sparse CCA's sparsity, ${SPARSE_SETTINGS.sparsity.type.format(sparse.sparsity.slice(0, Object.keys(sparse.selected).length))}, was chosen by cross-validation, and its first component keeps ${joinedByAnd(Object.values(sparse.selected).map(([first = 0]) => String(first)))} features.`
      : undefined,

  selection: ([{ weights }]) =>
    Array.from({ length: weights.rows }, (_, j) =>
      [...rowOf(weights, j).entries()].flatMap(([place, weight]) => (weight ? place : [])),
    ),
  memory: (_, shape) => ({ bytes: 8 * cells(shape), advice: "fewer features" }),
  seconds: ({ k, sparsity }, shape, pace) =>
    (SLOWER *
      PASSES *
      cells(shape) *
      (k + (sparsity.includes("auto") ? SEARCHED_COMPONENTS * Math.min(1, 2000 / shape.rows.train) : 0))) /
    pace.host,
  load: () => import("./fit"),
  parts: {
    load: async () => (await import("./fit")).refitPart,
    work: (rows, features, k) => SLOWER * 25 * k * rows * sum(features),
  },
  folds: {
    load: async () => (await import("./fit")).fitFold,
    // It is worth the wait only where rows are few, so its cost is counted generously.
    work: ({ rows, features, k }) => SLOWER * PASSES * k * rows * (sum(features) + rows),
  },
  methodsText: async (settings, details) => (await import("./methods-text")).methodsText(settings, details),
  whyFewer: () => "the earlier components leave nothing of a view to explain.",
  search: ({ sparsity, keep }, details) => [
    keep.every(Boolean)
      ? numeric("keep", around(keep, 8), { round: Math.ceil })
      : numeric("sparsity", [0.01, 1], { automatic: details?.sparse?.sparsity ?? sparsity.map(() => 0.3) }),
  ],
  sweeps: () => ({ sparsity: { values: "0.1 0.2 0.4 0.8" }, keep: { values: "5 10 20 50" } }),
};
