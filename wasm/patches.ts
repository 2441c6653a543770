// The patches of a convolution. Sizes are the real ones, as in app/math/patches.ts, and the two strides count floats.
import { Activation, slopeRow } from "./activation";
import { clearPaddingRows } from "./rows";
import { put, rowBytes, splat } from "./simd";

/** Writes a row for each patch of each grid. */
export function gatherPatches(
  grids: usize,
  patches: usize,
  rows: i32,
  height: i32,
  width: i32,
  channels: i32,
  tall: i32,
  wide: i32,
  stride: i32,
  padding: i32,
  sampleStride: usize,
  pixelStride: usize,
): void {
  let patch = patches;
  for (let row = 0; row < rows; row++, grids += sampleStride * 4)
    patch = walk(false, grids, patch, height, width, channels, tall, wide, stride, padding, pixelStride);
  const bytes = rowBytes(tall * wide * channels);
  clearPaddingRows(patches, (patch - patches) / bytes, bytes);
}

/** The transpose: grids ← (the sum of the patches, each in its place) ⊙ slope(outputs). */
export function sumPatches(
  grids: usize,
  patches: usize,
  rows: i32,
  height: i32,
  width: i32,
  channels: i32,
  tall: i32,
  wide: i32,
  stride: i32,
  padding: i32,
  sampleStride: usize,
  pixelStride: usize,
  slope: Activation,
  outputs: usize,
): void {
  const bytes = sampleStride * 4;
  for (let at: usize = 0; at < <usize>rows * bytes; at += bytes) {
    clear(grids + at, bytes);
    patches = walk(
      true,
      grids + at,
      patches,
      height,
      width,
      channels,
      tall,
      wide,
      stride,
      padding,
      pixelStride,
    );
    slopeRow(slope, grids + at, outputs + at, bytes);
  }
  clearPaddingRows(grids, <usize>(rows * height * width), rowBytes(channels));
}

/** Copies one grid to its patches or, going `back`, adds them to it. Returns the address after the last patch. */
function walk(
  back: bool,
  grid: usize,
  patch: usize,
  height: i32,
  width: i32,
  channels: i32,
  tall: i32,
  wide: i32,
  stride: i32,
  padding: i32,
  pixelStride: usize,
): usize {
  const pixel = <usize>channels * 4;
  const patchBytes = rowBytes(tall * wide * channels);
  for (let top = -padding; top + tall <= height + padding; top += stride) {
    for (let left = -padding; left + wide <= width + padding; left += stride, patch += patchBytes) {
      const first = max(left, 0);
      const end = min(left + wide, width);
      const inside = end - first == wide && top >= 0 && top + tall <= height;
      if (!back && inside) v128.store(patch + patchBytes - 16, splat(0));
      else if (!back) clear(patch, patchBytes);
      // Pixels that lie side by side are moved as one run.
      const run = pixelStride == <usize>channels ? end - first : 1;
      for (let y = max(top, 0); y < min(top + tall, height); y++) {
        for (let x = first; x < end; x += run) {
          const inGrid = grid + <usize>(y * width + x) * pixelStride * 4;
          const inPatch = patch + <usize>((y - top) * wide + x - left) * pixel;
          if (back) move(true, inPatch, inGrid, <usize>run * pixel);
          else move(false, inGrid, inPatch, <usize>run * pixel);
        }
      }
    }
  }
  return patch;
}

/** For runs this short, a loop is faster than memory.copy. */
function move(add: bool, from: usize, to: usize, bytes: usize): void {
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) put(add, to + at, v128.load(from + at));
  for (; at < bytes; at += 4)
    store<f32>(to + at, add ? load<f32>(to + at) + load<f32>(from + at) : load<f32>(from + at));
}

function clear(address: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(address + at, splat(0));
}
