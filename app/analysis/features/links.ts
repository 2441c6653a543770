/** The correlations among the features that a method kept, across all the views. */
import { pairsOf, type ViewIndex, type Views } from "../../common/views";
import { at, rowOf, sideBySide, unitColumns } from "../../math/matrix";
import { transposeTimes } from "../../math/products";
import { clamp } from "../../math/statistics";
import { METHODS } from "../../methods/registry";
import { cached } from "../fitted-run";
import { takingTurns, trainingColumns } from "./leading-features";

export interface Links {
  viewNames: Views<string>;
  features: { view: ViewIndex; name: string }[];
  /** Between features of different views, by their places in that list. The strongest come last. */
  links: { from: number; to: number; correlation: number }[];
  /** No link that is shown is weaker than this, and so many kept features are not shown. */
  least: number;
  omitted: number;
  rows: number;
}

const [MOST_FEATURES, MOST_LINKS, MOST_ROWS, WEAKEST] = [60, 120, 2000, 0.3];

/** Where the `components` keep too many features to draw, they take turns to name those of the largest weights. */
export const linksOf = cached(async (fitted, components: number[]): Promise<Links | undefined> => {
  const { method, layers, features } = fitted;
  const [{ selection }, views] = [METHODS[method], features.measured];
  if (!selection || views.length < 2) return undefined;
  const kept = views.map((view) => {
    const ranked = components.map((j) => {
      const weights = rowOf(layers[view][0].weights, j);
      return selection(layers[view])[j].toSorted((a, b) => Math.abs(weights[b]) - Math.abs(weights[a]));
    });
    return takingTurns(ranked);
  });
  const shown = kept.map((places) => places.slice(0, Math.floor(MOST_FEATURES / views.length)));
  const rows = features.sample("train", MOST_ROWS);
  const picked = shown.map((places, view) => trainingColumns(features, view, rows, places));
  const columns = unitColumns(sideBySide(picked));
  const correlations = transposeTimes(columns, columns);
  const listed = shown.flatMap((places, view) =>
    places.map((place) => ({ view, name: features.preprocessors[view].names[place] })),
  );
  const all = pairsOf(listed.length)
    .filter(([from, to]) => listed[from].view !== listed[to].view)
    .map(([from, to]) => ({ from, to, correlation: at(correlations, from, to) }))
    .sort((a, b) => Math.abs(a.correlation) - Math.abs(b.correlation));
  const least = clamp(Math.ceil(20 * Math.abs(all.at(-MOST_LINKS)?.correlation ?? 0)) / 20, WEAKEST, 0.95);
  return {
    viewNames: views.map((view) => features.names[view]),
    features: listed,
    links: all.filter(({ correlation }) => Math.abs(correlation) >= least),
    least,
    omitted: kept.flat().length - listed.length,
    rows: rows.length,
  };
});
