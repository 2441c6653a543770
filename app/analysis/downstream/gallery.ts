import { mapPair, VIEWS } from "../../common/pair";
import type { Features } from "../../data/features";
import type { SplitName } from "../../data/views";
import { distinctRows } from "./neighbours";

/** Plots and searches use at most this many rows. */
export const GALLERY_ROWS = 1000;

/** A split's rows that retrieval searches. */
export function galleryOf(features: Features, split: SplitName): number[] {
  const rows = features.sample(split, GALLERY_ROWS);
  return distinctRows(mapPair(VIEWS, (view) => features.rows(split, view, rows))).map((index) => rows[index]);
}
