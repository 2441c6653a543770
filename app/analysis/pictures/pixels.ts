/** Between the features of a view that is an image, and its picture as ink from 0 to 1. */

import { entryOf } from "../../common/entry";
import type { ViewIndex, Views } from "../../common/views";
import type { Picture } from "../../data/details";
import type { Features } from "../../data/features";
import { transform } from "../../data/preprocessing/preprocessor";
import { SPLITS, type SplitName } from "../../data/views";
import { matrixOf, type Matrix } from "../../math/matrix";
import { gridSize } from "../../math/patches";
import { remember, type FittedRun } from "../fitted-run";
import type { Sample } from "../held-out";

/** For each view that is an image. */
export type Ink = Views<Float32Array | undefined>;

const RANGE_ROWS = 100;
/** In pictures whose usual pixel is lighter than this, as in scans and photographs, it is the dark that is drawn as ink. */
const LIGHT = 0.25;

export const pixelsOf = (run: FittedRun) =>
  remember(run, run.features, "pixels", () => new Pixels(run.features));

class Pixels {
  readonly pictures: Views<Picture | undefined>;
  private readonly ranges = new Map<ViewIndex, [number, number]>();

  constructor(private readonly features: Features) {
    this.pictures = features.views.map((view) => features.data.details?.views[view].picture);
  }

  /** Of one row of features. */
  ofFeatures(view: ViewIndex, row: Matrix): Float32Array | undefined {
    const picture = this.pictures[view];
    if (!picture) return undefined;
    const [{ values }, [least, most]] = [this.features.unscaled(view, row), this.range(view)];
    const ink = new Float32Array(gridSize(picture));
    picture.cells.forEach((cell, j) => (ink[cell] = Math.max(0, (values[j] - least) / (most - least))));
    return ink;
  }

  /** The sign is −1 where ink is dark, so that more of it means lower values. */
  signed(): Views<Picture | undefined> {
    return this.pictures.map((picture, view) => {
      if (!picture) return undefined;
      const [blank, full] = this.range(view);
      return { ...picture, inkSign: Math.sign(full - blank) };
    });
  }

  ofRow(split: SplitName, row: number): Ink {
    return this.pictures.map(
      (picture, view) => picture && this.ofFeatures(view, this.features.rows(split, view, [row])),
    );
  }

  featuresOf(view: ViewIndex, drawing: Float32Array): Matrix {
    const [{ cells }, [least, most]] = [this.pictures[view]!, this.range(view)];
    const raw = matrixOf(1, cells.length, (_, j) => least + (most - least) * drawing[cells[j]]);
    // A drawing is in the units that `unscaled` gives.
    const preprocessor = this.features.preprocessors[view];
    return transform(
      { ...preprocessor, inputs: undefined, ...(preprocessor.transform === "clr" && { transform: "none" }) },
      raw,
    );
  }

  /** Adds the pictures of those samples that this data holds. */
  added(samples: Sample[]): Shown[] {
    const { features } = this;
    return samples.map((sample) => {
      for (const split of SPLITS.filter((each) => features.count(each) > 0).reverse()) {
        const row = features.data.details?.rows[split]?.keys.indexOf(sample.key) ?? -1;
        if (row >= 0) return { ...sample, pixels: this.ofRow(split, row) };
      }
      return sample;
    });
  }

  /** The values of no ink and of full ink. */
  private range(view: ViewIndex): [number, number] {
    return entryOf(this.ranges, view, () => {
      const { features } = this;
      const rows = features.rows("train", view, features.sample("train", RANGE_ROWS));
      const values = features.unscaled(view, rows).values.sort();
      const [least, middle, most] = [0, 0.5, 1].map(
        (share) => values[Math.floor(share * (values.length - 1))],
      );
      const isLight = middle - least > LIGHT * (most - least) && features.data.details?.design;
      return isLight ? [most, least] : [least, most];
    });
  }
}

/** A sample with, for images, each view's ink. */
export interface Shown extends Sample {
  pixels?: Ink;
}
