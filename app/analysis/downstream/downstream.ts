/** What the components are good for, on held-out rows. */
import { mapPair, type Pair } from "../../common/pair";
import type { Views } from "../../common/views";
import type { SplitName } from "../../data/views";
import { centred } from "../../math/matrix";
import { METHODS } from "../../methods/registry";
import { componentsOf } from "../../run/components";
import { GALLERY_ROWS, galleryOf } from "../clouds";
import { cached, remember } from "../fitted-run";
import { accuracy, distanceFor, majority, recalls, type Distance, type Recall } from "./neighbours";

const KNOWN_ROWS = 2000;
/** With more values than this, a label is a measurement, and not a class. */
const MOST_CLASSES = 30;

export interface Retrieval {
  gallery: number;
  distance: Distance;
  /** From each view to the shared score of the others. Of two views, that is from view 1 to view 2, and back. */
  components: Views<Recall>;
  /** By the cosine of the views' own values, if they are equally wide. */
  raw?: Views<Recall>;
  /** By the cosine of the networks' own outputs, before the final CCA, if the objective aligns those. */
  outputs?: Views<Recall>;
  chance: Recall;
}

export interface Classification {
  rows: number;
  /** Accuracies, for each view. */
  components: number[];
  raw: number[];
  /** Of always guessing the commonest training label. */
  commonest: number;
}

export const retrievalOf = cached(async (fitted): Promise<Retrieval | undefined> => {
  const { method, layers, features, settings, split, gate } = fitted;
  if (split === "train" || features.measured.length < 2) return undefined;
  const { rows, components } = await galleryOf(fitted);
  const raw = await remember(fitted, features, `raw ${split}`, async () => {
    const widths = new Set(features.preprocessors.map(({ names }) => names.length));
    if (widths.size > 1) return undefined;
    return recalls(
      features.views.map((view) => features.unscaled(view, features.rows(split, view, rows))),
      "cosine",
      gate,
    );
  });
  const [gallery, distance] = [rows.length, distanceFor(components[0])];
  const chance = { at1: 1 / gallery, at10: Math.min(1, 10 / gallery) };
  const retrieval = { gallery, distance, components: await recalls(components, distance, gate), raw, chance };
  const kind = METHODS[method].alignedOutputs?.(settings);
  if (!kind) return retrieval;
  const networks = layers.map((encoder) => encoder.slice(0, -1));
  const outputs = await componentsOf(networks, features, split, rows, gate);
  const compared = kind === "centred" ? outputs.map(centred) : outputs;
  return { ...retrieval, outputs: await recalls(compared, "cosine", gate) };
});

export const classificationOf = cached(async ({ layers, features, split, gate }) => {
  if (features.outcome) return undefined;
  const splits: Pair<SplitName> = ["train", split];
  const labelAt = (part: SplitName, row: number) => features.data.details?.rows[part]?.labels?.[row];
  const rows = mapPair(splits, (part, held) =>
    features.sample(part, held ? GALLERY_ROWS : KNOWN_ROWS).filter((row) => labelAt(part, row) !== undefined),
  );
  const labels = mapPair(splits, (part, held) => rows[held].map((row) => labelAt(part, row)!));
  const classes = new Set(labels[0]).size;
  const areClasses = classes >= 2 && classes <= Math.min(MOST_CLASSES, rows[0].length / 2);
  if (split === "train" || rows[1].length === 0 || !areClasses) return undefined;

  const known = await componentsOf(layers, features, "train", rows[0], gate);
  const held = await componentsOf(layers, features, split, rows[1], gate);
  const guess = majority(labels[0]);
  const result: Classification = {
    rows: rows[1].length,
    components: [],
    raw: [],
    commonest: labels[1].filter((label) => label === guess).length / rows[1].length,
  };
  for (const view of features.views) {
    result.components.push(await accuracy([known[view], held[view]], labels, gate));
    const raw = mapPair(splits, (part, index) => features.rows(part, view, rows[index]));
    result.raw.push(await accuracy(raw, labels, gate));
  }
  return result;
});
