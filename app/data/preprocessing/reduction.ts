/** What the models see of a view that is wide: its principal components, or the directions that its rows span. */

import { aside, note, type Diagnostic } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { counted, formatCount } from "../../common/format";
import type { ViewIndex } from "../../common/views";
import { mention, say } from "../../common/wording";
import { columnDots, pickRows, stacked, sum, zeros, type Matrix } from "../../math/matrix";
import { principalDirections } from "../../math/principal-components";
import { times, timesTranspose, transposeTimes } from "../../math/products";
import { Random } from "../../math/random";
import type { Steps } from "../../math/steps";
import { STREAMS } from "../../math/streams";
import type { ViewDetails } from "../details";
import { viewKeys } from "../named-views";
import type { DataOptions } from "../options";
import { evenlySpaced, SPLITS, type SplitName, type View } from "../views";
import { inRowSpace } from "./row-space";
import type { ViewFeatures } from "./view-features";

/** Whitening and the SVD take time that grows with the cube of this. */
const MOST_DIMENSIONS = 4096;
/** A view with more cells than this is too slow to use whole, whatever its shape. */
const MOST_CELLS = 2e8;
const USUAL_COMPONENTS = 256;
/** Neighbouring pixels are alike, so pictures lose little by being reduced sooner. */
const MOST_PIXEL_DIMENSIONS = 1024;
/** Principal components are fitted to at most this many training rows, evenly spaced, and so many at a time. */
const [FITTED_ROWS, BLOCK_ROWS] = [10_000, 512];

export interface Reduced extends Pick<ViewDetails, "basis" | "retained"> {
  views: Record<SplitName, View>;
}

/** How many principal components the view is to have, or 0. It needs only the sizes, so a refusal comes at once. */
export function componentsWanted(
  { rows, cols, allRows, isPicture }: { rows: number; cols: number; allRows: number; isPicture?: boolean },
  view: ViewIndex,
  options: DataOptions,
): number {
  const [asked, tooWide] = [options.pca[view], Math.min(rows, cols) > MOST_DIMENSIONS];
  if (asked === 0 && tooWide)
    throw badInput(
      say`${options.view[view]?.name ?? `View ${view + 1}`} has ${formatCount(cols)} features and ${formatCount(rows)} training rows. One of the two must be at most ${formatCount(MOST_DIMENSIONS)}: ${mention("pca", "set")}, ${mention("top-features")} or ${mention("train-rows")}.`,
    );
  const manyPixels = isPicture && Math.min(rows, cols) > MOST_PIXEL_DIMENSIONS;
  const count =
    asked !== "auto" ? asked : tooWide || manyPixels || allRows * cols > MOST_CELLS ? USUAL_COMPONENTS : 0;
  return count < cols ? Math.min(count, rows - 1) : 0;
}

export function* reduced(
  { views, details: { picture } }: ViewFeatures,
  view: ViewIndex,
  options: DataOptions,
  diagnostics: Diagnostic[],
  title: string,
): Steps<Reduced> {
  const { rows, cols } = views.train;
  const isPicture = picture?.isWhole;
  const unit = picture ? (picture.channels > 1 ? "pixel values" : "pixels") : "features";
  const allRows = sum(SPLITS.map((split) => views[split].rows));
  const count = componentsWanted({ rows, cols, allRows, isPicture }, view, options);
  if (count === 0 && cols < rows) return { views };
  if (count === 0) {
    diagnostics.push(
      aside(
        "row-space",
        { view: viewKeys(options)[view] },
        `${title} has at least as many ${unit} as training rows, so the models see it in the directions that those rows span. Linear CCA is unchanged by this, and sparse CCA keeps the features themselves.`,
      ),
    );
    return yield* inRowSpace(views);
  }

  const fitted = Math.min(rows, FITTED_ROWS);
  const basis = principalDirections(
    () => blocksOf(views.train, fitted),
    cols,
    count,
    new Random(STREAMS.components, options.seed, view),
  );
  const [train, dev, test] = SPLITS.map((split): View => {
    const parts = Array.from(blocksOf(views[split], views[split].rows), (block) =>
      timesTranspose(block, basis),
    );
    return { ...stacked([zeros(0, basis.rows), ...parts]), unit: 1 };
  });
  const coordinates = train as Matrix;
  const kept = columnDots(basis, times(transposeTimes(coordinates, coordinates), basis));
  const whole = new Float64Array(cols);
  for (const block of blocksOf(views.train, rows))
    columnDots(block, block).forEach((square, j) => (whole[j] += square));
  diagnostics.push(
    note(
      "principal-components",
      { view: viewKeys(options)[view], count: basis.rows },
      say`${title} is reduced from ${formatCount(cols)} ${unit} to ${counted(basis.rows, "principal component")} of its training rows, which keep ${Math.round((100 * sum(kept)) / sum(whole))}% of its variance.${options.pca[view] === "auto" ? say` It is too large to use whole. ${mention("pca", "Set")} to keep more or fewer.` : ""}${isPicture ? " Convolutions and sparse CCA still take the pixels themselves." : ""}`,
    ),
  );
  return {
    views: { train, dev, test },
    basis,
    retained: kept.map((each, j) => Math.sqrt(each / whole[j]) || 0),
  };
}

/** So many of the view's rows, evenly spaced. */
function* blocksOf(view: View, count: number): Generator<Matrix> {
  const rows = evenlySpaced(view.rows, count);
  for (let first = 0; first < count; first += BLOCK_ROWS)
    yield pickRows(view, rows.slice(first, first + BLOCK_ROWS));
}
