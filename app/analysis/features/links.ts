/** The correlations among the features that a method kept, across all the views. */
import { pairsOf, type ViewIndex, type Views } from "../../common/views";
import { at, pickColumns, rowOf, sideBySide, stacked, unitColumns } from "../../math/matrix";
import { transposeTimes } from "../../math/products";
import { clamp } from "../../math/statistics";
import { METHODS } from "../../methods/registry";
import { cached } from "../fitted-run";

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
      const places = selection(layers[view])[j];
      return places
        .toSorted((a, b) => Math.abs(weights[b]) - Math.abs(weights[a]))
        .map((place, rank) => ({ place, rank }));
    });
    return [
      ...new Set(
        ranked
          .flat()
          .sort((a, b) => a.rank - b.rank)
          .map(({ place }) => place),
      ),
    ];
  });
  const shown = kept.map((places) => places.slice(0, Math.floor(MOST_FEATURES / views.length)));
  const rows = features.sample("train", MOST_ROWS);
  const columns = unitColumns(
    sideBySide(
      shown.map((places, view) =>
        stacked(rows.map((row) => pickColumns(features.rows("train", view, [row]), places))),
      ),
    ),
  );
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
