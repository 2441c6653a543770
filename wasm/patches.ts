// The patches of a convolution. Sizes are the real ones, as in app/math/patches.ts, and the two strides count floats.
// Each grid passes through `ringed`, which has room for it with its padding, so that no patch crosses an edge.
import { Activation, slopeRow } from "./activation";
import { clearPaddingRows } from "./rows";
import { put, rowBytes, splat } from "./simd";

/** Writes a row for each patch of each grid. It may write up to four floats past the last. */
export function gatherPatches(
  grids: usize,
  patches: usize,
  rows: usize,
  ringed: usize,
  height: usize,
  width: usize,
  channels: usize,
  tall: usize,
  wide: usize,
  stride: usize,
  padding: usize,
  sampleStride: usize,
  pixelStride: usize,
): void {
  const pixel = channels * 4;
  const line = (width + 2 * padding) * pixel;
  const run = wide * pixel;
  const patchBytes = rowBytes(tall * wide * channels);
  let patch = patches;
  for (let row: usize = 0; row < rows; row++) {
    exchange(
      false,
      grids + row * sampleStride * 4,
      ringed + padding * (line + pixel),
      line,
      height,
      width,
      channels,
      pixelStride,
    );
    for (let top: usize = 0; top + tall <= height + 2 * padding; top += stride) {
      for (let left: usize = 0; left + wide <= width + 2 * padding; left += stride, patch += patchBytes) {
        let from = ringed + top * line + left * pixel;
        // Whole vectors are copied, and whatever runs over is overwritten by what comes next.
        for (let to = patch; to < patch + tall * run; to += run, from += line)
          for (let at: usize = 0; at < run; at += 16) v128.store(to + at, v128.load(from + at));
        v128.store(patch + tall * run, splat(0));
      }
    }
  }
  clearPaddingRows(patches, (patch - patches) / patchBytes, patchBytes);
}

/** The transpose: grids ← (the sum of the patches, each in its place) ⊙ slope(outputs). */
export function sumPatches(
  grids: usize,
  patch: usize,
  rows: usize,
  ringed: usize,
  height: usize,
  width: usize,
  channels: usize,
  tall: usize,
  wide: usize,
  stride: usize,
  padding: usize,
  sampleStride: usize,
  pixelStride: usize,
  slope: Activation,
  outputs: usize,
): void {
  const pixel = channels * 4;
  const line = (width + 2 * padding) * pixel;
  const run = wide * pixel;
  const bytes = sampleStride * 4;
  for (let at: usize = 0; at < rows * bytes; at += bytes) {
    memory.fill(ringed, 0, (height + 2 * padding) * line);
    for (let top: usize = 0; top + tall <= height + 2 * padding; top += stride)
      for (
        let left: usize = 0;
        left + wide <= width + 2 * padding;
        left += stride, patch += rowBytes(tall * wide * channels)
      )
        for (let y: usize = 0; y < tall; y++)
          move(true, patch + y * run, ringed + (top + y) * line + left * pixel, run);
    if (channels % 4) memory.fill(grids + at, 0, bytes);
    exchange(true, grids + at, ringed + padding * (line + pixel), line, height, width, channels, pixelStride);
    slopeRow(slope, grids + at, outputs + at, bytes);
  }
  clearPaddingRows(grids, rows * height * width, rowBytes(channels));
}

/** Copies a grid to the `inside` of the ring, whose lines are `line` bytes apart, or else `back`. */
function exchange(
  back: bool,
  grid: usize,
  inside: usize,
  line: usize,
  height: usize,
  width: usize,
  channels: usize,
  pixelStride: usize,
): void {
  // Pixels that lie side by side are moved as one run.
  const pixels = pixelStride == channels ? width : 1;
  for (let y: usize = 0; y < height; y++) {
    for (let x: usize = 0; x < width; x += pixels) {
      const inGrid = grid + (y * width + x) * pixelStride * 4;
      const inRing = inside + y * line + x * channels * 4;
      move(false, back ? inRing : inGrid, back ? inGrid : inRing, pixels * channels * 4);
    }
  }
}

/** For runs this short, a loop is faster than memory.copy. */
function move(add: bool, from: usize, to: usize, bytes: usize): void {
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) put(add, to + at, v128.load(from + at));
  for (; at < bytes; at += 4)
    store<f32>(to + at, add ? load<f32>(to + at) + load<f32>(from + at) : load<f32>(from + at));
}
