/** A PNG or JPEG file as a small square. The same code runs in the page and the command, so their pixels agree. */
import { greyOf } from "./colour";
import { jpegPixels } from "./jpeg";
import type { Pixels } from "./pixels";
import { pngPixels } from "./png";

/** Values run from 0 to 255. Only a picture of more than 256 levels has fractions. */
export type Square = Record<"grey" | "colour", Uint8Array | Float32Array>;

/** Throws for a file that is damaged, too large, or neither kind. */
export function squareOf(bytes: Uint8Array, side: number, keepsDepth = true): Square {
  const { width, height, read, isDeep } = upright(bytes[0] === 0x89 ? pngPixels(bytes) : jpegPixels(bytes));
  if (!(width > 0 && height > 0)) throw new Error("It has no pixels.");
  const span = (cell: number, length: number) => {
    const from = Math.floor((cell * length) / side);
    return [from, Math.max(from + 1, Math.floor(((cell + 1) * length) / side))];
  };
  const [Values, round] = isDeep && keepsDepth ? [Float32Array, Number] : [Uint8Array, Math.round];
  const square = { grey: new Values(side * side), colour: new Values(3 * side * side) };
  const [pixel, totals] = [[0, 0, 0, 255], new Float64Array(4)];
  for (let cell = 0; cell < side * side; cell++) {
    const [[left, right], [top, bottom]] = [span(cell % side, width), span(Math.floor(cell / side), height)];
    totals.fill(0);
    for (let y = top; y < bottom; y++)
      for (let x = left; x < right; x++) {
        read(x, y, pixel);
        // What is transparent shows white paper.
        for (let c = 0; c < 4; c++)
          totals[c] += 255 + (pixel[3] / 255) * ((c < 3 ? pixel[c] : greyOf(pixel, 0)) - 255);
      }
    const count = (right - left) * (bottom - top);
    for (let c = 0; c < 3; c++) square.colour[3 * cell + c] = round(totals[c] / count);
    square.grey[cell] = round(totals[3] / count);
  }
  return square;
}

function upright(pixels: Pixels): Pixels {
  const { width, height, orientation } = pixels;
  const turned = orientation >= 5;
  const mirrored = [2, 3, 7, 8].includes(orientation);
  const flipped = [3, 4, 6, 7].includes(orientation);
  function read(x: number, y: number, out: number[]) {
    const across = turned ? y : x;
    const down = turned ? x : y;
    pixels.read(mirrored ? width - 1 - across : across, flipped ? height - 1 - down : down, out);
  }
  return { ...pixels, width: turned ? height : width, height: turned ? width : height, read };
}
