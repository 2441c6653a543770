/** Moves training pictures by a few pixels, which teaches the networks that a picture's place does not matter. */
import type { Pair } from "../../common/pair";
import { viewsUpTo, type ViewIndex, type Views } from "../../common/views";
import { writeScaled, type Input, type Scaling } from "../../data/scaling";
import type { PixelGrid } from "../../math/patches";
import { Random } from "../../math/random";
import { clamp } from "../../math/statistics";
import type { RowWriter } from "../../models/upload";

/** The share of the epochs that are shifted. The rest let the networks settle on the pictures as they will be scored. */
export const SHIFTED_SHARE = 0.75;

/** A view that is a picture, or a part of one. */
export interface Tile extends PixelGrid {
  /** What turned its pixels into features. */
  scaling: Scaling;
  /** The views that are parts of one picture lie side by side, in this many rows and columns. */
  tiling?: Pair<number>;
}

/**
 * Gives a function that draws a shift for each training picture, and returns a writer of the rows so shifted.
 * What comes in from outside a picture repeats its edge.
 */
export function shifter(
  tiles: Views<Tile | undefined>,
  inputs: Views<Input>,
  most: number,
): (random: Random) => RowWriter {
  const wholes = tiles.map((tile, view) => tile && wholeOf(tiles, view));
  const features = new Float32Array(Math.max(...inputs.map(({ view }) => view.cols)));
  return (random) => {
    const { rows } = inputs[0].view;
    const shifts = Int8Array.from(
      { length: 2 * rows * tiles.length },
      () => random.below(2 * most + 1) - most,
    );
    return (view, row, out) => {
      const whole = wholes[view];
      if (!whole) return writeScaled(inputs[view], row, 1, out, 0);
      const { parts, pixels, height, width, channels } = whole;
      for (const part of parts) {
        const { mean, factor } = part.scaling;
        writeScaled(inputs[part.view], row, 1, features, 0);
        for (let y = 0, j = 0; y < part.height; y++)
          for (
            let at = ((part.top + y) * width + part.left) * channels, end = j + part.width * channels;
            j < end;
            j++
          )
            pixels[at++] = features[j] / factor[j] + mean[j];
      }
      const [own, drawn] = [
        parts.find((part) => part.view === view)!,
        2 * (row * tiles.length + parts[0].view),
      ];
      const { mean, factor } = own.scaling;
      for (let y = 0, j = 0; y < own.height; y++) {
        const line = clamp(own.top + y - shifts[drawn], 0, height - 1) * width;
        for (let x = 0; x < own.width; x++) {
          const from = (line + clamp(own.left + x - shifts[drawn + 1], 0, width - 1)) * channels;
          for (let c = 0; c < channels; c++, j++) out[j] = (pixels[from + c] - mean[j]) * factor[j];
        }
      }
    };
  };
}

/** The picture that a view is, or is a part of, with room for its pixels. */
function wholeOf(tiles: Views<Tile | undefined>, view: ViewIndex) {
  const { tiling, channels } = tiles[view]!;
  const together = tiling ? viewsUpTo(tiling[0] * tiling[1]) : [view];
  const [views, across] = [together.every((each) => tiles[each]) ? together : [view], tiling?.[1] ?? 1];
  const parts = views.map((each, place) => ({
    ...tiles[each]!,
    view: each,
    top: Math.floor(place / across) * tiles[views[0]]!.height,
    left: (place % across) * tiles[views[0]]!.width,
  }));
  const last = parts[parts.length - 1];
  const [height, width] = [last.top + last.height, last.left + last.width];
  return { parts, height, width, channels, pixels: new Float32Array(height * width * channels) };
}
