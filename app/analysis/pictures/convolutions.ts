/** What a network's convolutions have learnt, and what they make of one picture. */
import { viewsUpTo } from "../../common/views";
import { rowsFrom, type Matrix } from "../../math/matrix";
import { gridOfPatches, type PixelGrid } from "../../math/patches";
import { outputsOf } from "../../models/encoder";
import { GALLERY_ROWS } from "../clouds";
import type { MatchQuery } from "../downstream/matches";
import type { FittedMethod } from "../fitted-run";
import { samplesOf } from "../held-out";
import { pixelsOf } from "./pixels";

/** Of each layer, at most this many channels are shown. */
const MOST_SHOWN = 32;

export interface Convolutions {
  /** The first layer's, with a row for each channel. */
  filters: PixelGrid & { weights: Matrix };
  /** The picture's ink, and the key of the next sample to offer. */
  ink: Float32Array;
  next: number;
  /** Each map is scaled so that its layer's largest value is 1. */
  layers: (PixelGrid & { maps: Float32Array[] })[];
}

/** Undefined if the view has none. */
export async function convolutionsOf(
  fitted: FittedMethod,
  query: MatchQuery,
): Promise<Convolutions | undefined> {
  const [{ features, split }, { view }, pixels] = [fitted, query, pixelsOf(fitted)];
  const layers = fitted.layers[view].filter(({ convolution }) => convolution);
  if (layers.length === 0) return undefined;
  const samples = samplesOf(features, split, features.sample(split, GALLERY_ROWS));
  const asked = "key" in query ? query.key : undefined;
  const place = Math.max(
    0,
    samples.findIndex(({ key }) => key === asked),
  );
  const [chosen, first] = pixels.added([
    { ...samples[place], key: asked ?? samples[place].key },
    samples[place],
  ]);
  const ink = "drawing" in query ? query.drawing : (chosen.pixels ?? first.pixels)![view]!;
  const [{ weights, convolution }, outputs] = [layers[0], outputsOf(layers, pixels.featuresOf(view, ink))];
  const { kernel, channels } = convolution!;
  return {
    filters: {
      height: kernel[0],
      width: kernel[1],
      channels,
      weights: rowsFrom(weights, 0, Math.min(MOST_SHOWN, weights.rows)),
    },
    ink,
    next: samples[(place + 1) % samples.length].key,
    layers: outputs.map(({ values }, l) => {
      const grid = gridOfPatches(layers[l].convolution!, layers[l].weights.rows);
      const peak = values.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-12);
      const mapOf = (channel: number) =>
        Float32Array.from(
          { length: grid.height * grid.width },
          (_, pixel) => values[pixel * grid.channels + channel] / peak,
        );
      return { ...grid, maps: viewsUpTo(Math.min(MOST_SHOWN, grid.channels)).map(mapOf) };
    }),
  };
}
