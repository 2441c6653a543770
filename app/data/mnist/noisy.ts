/**
 * Noisy MNIST (Wang, Arora, Livescu and Bilmes, 2015). View 1 is a digit, turned by up to 45°. View 2 is another image
 * of the same class, under uniform noise. The class is all that they share.
 */
import { mapPair, type Pair, BOTH_VIEWS } from "../../common/pair";
import { Random } from "../../math/random";
import { STREAMS } from "../../math/streams";
import type { View } from "../views";
import { PIXELS, SIDE } from "./format";
import type { Digit } from "./mnist";

const CENTRE = (SIDE - 1) / 2;

/** Partners come from the given digits alone, so no image crosses between splits. */
export function noisyPairs(digits: Digit[], key: number): Pair<View> {
  const rows = digits.length;
  const [turned, noisy] = mapPair(BOTH_VIEWS, () => new Uint8Array(rows * PIXELS));
  // Neighbours among MNIST's test digits tend to share a style, so partners are drawn in a shuffled order.
  const order = [...new Random(STREAMS.noisyDigits, key).permutation(rows)];
  const classes = Array.from({ length: 10 }, (_, label) =>
    order.filter((row) => digits[row].label === label),
  );
  for (const members of classes) {
    members.forEach((row, place) => {
      const random = new Random(STREAMS.noisyDigits, key, row);
      rotate(digits[row].pixels, (random.uniform() - 0.5) * (Math.PI / 2), turned.subarray(row * PIXELS));
      const partner = digits[members[(place + 1) % members.length]].pixels;
      for (let i = 0; i < PIXELS; i++)
        noisy[row * PIXELS + i] = Math.min(255, partner[i] + random.below(256));
    });
  }
  return mapPair([turned, noisy], (values) => ({ rows, cols: PIXELS, values, unit: 1 / 255 }));
}

/** With bilinear interpolation. */
function rotate(pixels: Uint8Array, angle: number, out: Uint8Array): void {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const ink = (x: number, y: number) => (x < 0 || y < 0 || x >= SIDE || y >= SIDE ? 0 : pixels[y * SIDE + x]);
  for (let i = 0; i < PIXELS; i++) {
    const across = (i % SIDE) - CENTRE;
    const down = Math.floor(i / SIDE) - CENTRE;
    const x = CENTRE + cos * across + sin * down;
    const y = CENTRE - sin * across + cos * down;
    const left = Math.floor(x);
    const top = Math.floor(y);
    const upper = ink(left, top) + (x - left) * (ink(left + 1, top) - ink(left, top));
    const lower = ink(left, top + 1) + (x - left) * (ink(left + 1, top + 1) - ink(left, top + 1));
    out[i] = Math.round(upper + (y - top) * (lower - upper));
  }
}
