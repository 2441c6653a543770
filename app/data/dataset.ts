import type { Views } from "../common/views";
import type { PixelGrid } from "../math/patches";
import type { Details, Picture } from "./details";
import type { BySplit, SplitName, View } from "./views";

export type Dataset = BySplit<Views<View>> & { details?: Details };

export interface DataShape {
  rows: Record<SplitName, number>;
  features: Views<number>;
  /** If a view is held in the directions that its rows span: the counts before that. */
  wholeFeatures?: Views<number>;
  /** If any view is a whole picture: the grid of each that is. */
  grids?: Views<PixelGrid | null>;
  /** For a guided run: how many components the outcome can take up, and whether it stands as the second view. */
  outcome?: { directions: number; isView: boolean };
}

export function shapeOf({ train, dev, test, details }: Dataset): DataShape {
  return {
    rows: { train: train[0].rows, dev: dev?.[0].rows ?? 0, test: test?.[0].rows ?? 0 },
    features: train.map(({ cols }) => cols),
    ...(details?.outcome && {
      outcome: {
        directions: details.outcome.classes ? new Set(details.outcome.values.train).size - 1 : 1,
        isView: details.outcome.isView,
      },
    }),
    ...gridsOf(details?.views.map(({ picture }) => picture) ?? []),
    ...(details?.whole && { wholeFeatures: details.whole.train.map(({ cols }) => cols) }),
  };
}

export function gridsOf(pictures: Views<Picture | undefined>): Pick<DataShape, "grids"> {
  const grids = pictures.map((each) =>
    each?.isWhole ? { height: each.height, width: each.width, channels: each.channels } : null,
  );
  return grids.some(Boolean) ? { grids } : {};
}

/** Those of the views that were measured, which leaves out an outcome. */
export function measuredOf<T>(views: Views<T>, { outcome }: Pick<DataShape, "outcome">): Views<T> {
  return outcome?.isView ? views.slice(0, -1) : views;
}

export function firstRows(view: View, count: number): View {
  const rows = Math.min(count, view.rows);
  return { ...view, rows, values: view.values.subarray(0, rows * view.cols) };
}

/** Of a view that is centred. */
export function meanVariance({ rows, cols, values }: View): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i] ** 2;
  return total / (rows - 1) / cols;
}
