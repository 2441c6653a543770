/** Columns that repeat others, within a view or across two. */
import { aside, warning, type Diagnostic } from "../../common/diagnostics";
import { formatCount, listed } from "../../common/format";
import type { Pair } from "../../common/pair";
import { bothViews, eachPair, type Views } from "../../common/views";
import { transposeTimes } from "../../math/products";
import { rankOf } from "../../math/whiten";
import type { ViewFeatures } from "../preprocessing/view-features";
import { Samples } from "../samples/samples";
import type { View } from "../views";

/** In multiply-adds. A larger view is checked only for exact repeats. */
const MOST_RANK_WORK = 1e9;

export function remarkOnRedundancy(
  features: Views<ViewFeatures>,
  samples: Samples,
  diagnostics: Diagnostic[],
): void {
  features.forEach(({ names, signatures, views: { train }, details }, view) => {
    // Pixels that repeat one another are in the nature of pictures.
    if (details.picture) return;
    const seen = new Set<string>();
    const repeats = names.filter((_, j) => seen.has(signatures[j]) || !seen.add(signatures[j]));
    if (repeats.length > 0)
      diagnostics.push(
        aside(
          "duplicate-columns",
          { view: samples.viewKeys[view], columns: repeats },
          `${samples.title(view)}: these columns duplicate others, and add nothing: ${listed(repeats)}.`,
        ),
      );
    if (
      train.cols >= train.rows ||
      train.rows * train.cols ** 2 > MOST_RANK_WORK ||
      !(train.values instanceof Float64Array)
    )
      return;
    const rows = { ...train, values: train.values };
    const rank = rankOf(transposeTimes(rows, rows), 1e-12);
    if (rank < seen.size)
      diagnostics.push(
        aside(
          "dependent-columns",
          { view: samples.viewKeys[view], rank },
          `${samples.title(view)}: the columns are linearly dependent. ${train.cols} of them vary in only ${rank} directions.`,
        ),
      );
  });

  for (const pair of eachPair(features)) remarkOnTwins(pair, features.length, diagnostics);
}

function remarkOnTwins([first, second]: Pair<ViewFeatures>, views: number, diagnostics: Diagnostic[]): void {
  const inSecond = new Map(second.signatures.map((signature, j) => [signature, j]));
  const [shared, ...others] = first.signatures.flatMap((signature, j) =>
    inSecond.has(signature) && !isNearlyConstant(first.views.train, j) ? j : [],
  );
  const arePictures = first.details.picture && second.details.picture;
  // Two pixels that are inked in the same few pictures match by chance.
  if (shared === undefined || (arePictures && others.length < 0.1 * first.names.length)) return;
  const twin = inSecond.get(first.signatures[shared])!;
  const more = others.length > 0 ? ` So too for ${listed(others.map((j) => first.names[j]))}.` : "";
  const said = arePictures
    ? `${formatCount(others.length + 1)} pixels are the same in ${bothViews(views, "two views")}, in every picture. That alone gives a correlation of 1. They may share a background, or the same pictures may have been given twice.`
    : `The same column is in ${bothViews(views, "two views")}: ${first.describe(shared)} matches ${second.describe(twin)}.${more} That alone gives a correlation of 1. If it is a label or an id, give it that role or leave it out.`;
  diagnostics.push(warning("column-in-both-views", { column: first.names[shared] }, said));
}

/** Two rare features that are seen in the same one or two rows match by chance. */
function isNearlyConstant({ rows, cols, values }: View, col: number): boolean {
  const column = Float64Array.from({ length: rows }, (_, row) => values[row * cols + col]).sort();
  return column.filter((value) => value !== column[rows >> 1]).length <= Math.min(3, rows / 10);
}
