/** Moves training pictures by a few pixels, which teaches the networks that a picture's place does not matter. */
import { PICK, type BatchSource } from "../../backend/backend";
import type { Pair } from "../../common/pair";
import { viewsUpTo, type ViewIndex, type Views } from "../../common/views";
import { writeScaled, type Input, type Scaling } from "../../data/scaling";
import { gridSize, type PixelGrid } from "../../math/patches";
import type { Random } from "../../math/random";

/** The share of the epochs that are shifted. The rest let the networks settle on the pictures as they will be scored. */
export const SHIFTED_SHARE = 0.75;

/** A view that is a picture, or a part of one. */
export interface Tile extends PixelGrid {
  /** What turned its pixels into features. */
  scaling: Scaling;
  /** The views that are parts of one picture lie side by side, in this many rows and columns. */
  tiling?: Pair<number>;
}

export interface Shifter {
  /** For each view that is a picture: all the pixels that a shift can bring into it, and the crop that takes its share. */
  sources: Views<BatchSource | undefined>;
  /** Draws a shift for each training picture, and sets the crops' corners in each view's picks. */
  draw(picks: Views<Int32Array>, random: Random): void;
}

/** What comes in from outside a picture repeats its edge. */
export function shifter(tiles: Views<Tile | undefined>, inputs: Views<Input>, most: number): Shifter {
  const { rows } = inputs[0].view;
  const pictures = tiles.map((tile, view) => tile && surroundingsOf(tiles, view, most));
  return {
    sources: pictures.map((picture) => picture && sourceOf(picture, inputs)),
    draw(picks, random) {
      const shifts = Int8Array.from(
        { length: 2 * rows * tiles.length },
        () => random.below(2 * most + 1) - most,
      );
      picks.forEach((ofView, view) => {
        const picture = pictures[view];
        for (let at = 0; picture && at < ofView.length; at += PICK.length) {
          const drawn = 2 * (ofView[at + PICK.row] * tiles.length + picture.parts[0].view);
          ofView[at + PICK.top] = picture.own.top - shifts[drawn];
          ofView[at + PICK.left] = picture.own.left - shifts[drawn + 1];
        }
      });
    },
  };
}

/** A view and as much of its picture as lies within `margin` of it. The picture's parts are placed from that rectangle's corner. */
function surroundingsOf(tiles: Views<Tile | undefined>, view: ViewIndex, margin: number) {
  const { tiling, channels } = tiles[view]!;
  const together = tiling ? viewsUpTo(tiling[0] * tiling[1]) : [view];
  const [views, across] = [together.every((each) => tiles[each]) ? together : [view], tiling?.[1] ?? 1];
  const placedFrom = (top: number, left: number) =>
    views.map((each, place) => ({
      ...tiles[each]!,
      view: each,
      top: Math.floor(place / across) * tiles[views[0]]!.height - top,
      left: (place % across) * tiles[views[0]]!.width - left,
    }));
  const inWhole = placedFrom(0, 0);
  const [own, last] = [inWhole[views.indexOf(view)], inWhole[views.length - 1]];
  const [top, left] = [Math.max(0, own.top - margin), Math.max(0, own.left - margin)];
  const height = Math.min(last.top + last.height, own.top + own.height + margin) - top;
  const width = Math.min(last.left + last.width, own.left + own.width + margin) - left;
  const parts = placedFrom(top, left);
  return { parts, own: parts[views.indexOf(view)], height, width, channels };
}

function sourceOf(
  { parts, own, ...picture }: ReturnType<typeof surroundingsOf>,
  inputs: Views<Input>,
): BatchSource {
  const { height, width, channels } = picture;
  const features = new Float32Array(Math.max(...parts.map(gridSize)));
  // Pixels are kept in float32, where a large baseline would swamp them, so each channel counts from the first pixel's mean.
  const lessBaseline = ({ scaling }: Tile) =>
    scaling.mean.map((mean, j) => mean - parts[0].scaling.mean[j % channels]);
  const means = parts.map(lessBaseline);
  return {
    rows: inputs[own.view].view.rows,
    cols: gridSize(picture),
    crop: { picture, width: own.width, mean: lessBaseline(own), factor: own.scaling.factor },
    write(row, pixels) {
      for (const [place, part] of parts.entries()) {
        const [mean, { factor }] = [means[place], part.scaling];
        const [first, end] = [Math.max(0, part.left), Math.min(width, part.left + part.width)];
        writeScaled(inputs[part.view], row, 1, features, 0);
        for (let y = Math.max(0, part.top); y < Math.min(height, part.top + part.height); y++) {
          let j = ((y - part.top) * part.width + first - part.left) * channels;
          for (let at = (y * width + first) * channels; at < (y * width + end) * channels; at++, j++)
            pixels[at] = features[j] / factor[j] + mean[j];
        }
      }
    },
  };
}
