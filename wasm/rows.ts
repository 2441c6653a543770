// Element-wise work on a chunk of rows. Sizes here are the real ones, and the padding is left as zeros.
import { Activation, activateRow, slopeRow } from "./activation";
import { multiplyAdd, rowBytes, splat } from "./simd";

const STAGE_BYTES: usize = 4096;

/** The end of a product: out ← activate(out + bias + factor · plus)^power ⊙ slope(outputs). An address of 0 means none. */
export function finishProduct(
  out: usize,
  rows: usize,
  cols: usize,
  bias: usize,
  plus: usize,
  factor: f32,
  activation: Activation,
  power: u32,
  slope: Activation,
  outputs: usize,
): void {
  const stride = rowBytes(cols);
  // Each stage has a loop of its own over a few rows. Short loops with no branches let the processor overlap many entries.
  const step = max<usize>(1, STAGE_BYTES / stride) * stride;
  for (let start: usize = 0; start < rows * stride; start += step) {
    const first = out + start;
    const bytes = min(step, rows * stride - start);
    for (let row = first; bias && row < first + bytes; row += stride) addScaled(row, 1, bias, stride);
    if (plus) addScaled(first, factor, plus + start, bytes);
    activateRow(activation, first, bytes);
    if (power > 1) raise(first, power, bytes);
    if (outputs) slopeRow(slope, first, outputs + start, bytes);
    for (let col = cols * 4; col < stride; col += 4)
      for (let row = first; row < first + bytes; row += stride) store<f32>(row + col, 0);
  }
  clearPaddingRows(out, rows, stride);
}

function addScaled(row: usize, factor: f32, other: usize, bytes: usize): void {
  const factors = splat(factor);
  for (let col: usize = 0; col < bytes; col += 16)
    v128.store(row + col, multiplyAdd(factors, v128.load(other + col), v128.load(row + col)));
}

function raise(row: usize, power: u32, bytes: usize): void {
  for (let at = row; at < row + bytes; at += 16) {
    const base = v128.load(at);
    let value = base;
    for (let p: u32 = 1; p < power; p++) value = f32x4.mul(value, base);
    v128.store(at, value);
  }
}

/** out ← input − scale · sums. */
export function centre(input: usize, sums: usize, scale: f32, out: usize, rows: usize, cols: usize): void {
  const stride = rowBytes(cols);
  for (let row: usize = 0; row < rows * stride; row += stride) {
    for (let col: usize = 0; col < stride; col += 16) {
      const mean = f32x4.mul(v128.load(sums + col), splat(scale));
      v128.store(out + row + col, f32x4.sub(v128.load(input + row + col), mean));
    }
  }
  clearPaddingRows(out, rows, stride);
}

/** into += the sum of the rows, or of their squares. The chunk is summed first, which loses less to rounding. */
export function addRows(input: usize, squared: bool, into: usize, rows: usize, cols: usize): void {
  const stride = rowBytes(cols);
  for (let col: usize = 0; col < stride; col += 16) {
    let sum = splat(0);
    for (let row: usize = 0; row < rows * stride; row += stride) {
      const value = v128.load(input + row + col);
      sum = f32x4.add(sum, squared ? f32x4.mul(value, value) : value);
    }
    v128.store(into + col, f32x4.add(v128.load(into + col), sum));
  }
}

export function clearPaddingRows(out: usize, rows: usize, stride: usize): void {
  memory.fill(out + rows * stride, 0, (-rows & 3) * stride);
}
