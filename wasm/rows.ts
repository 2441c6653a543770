// Element-wise work on a chunk of rows. Sizes here are the real ones, and the padding is left as zeros.
import { Activation, activate, timesSlope } from "./activation";
import { multiplyAdd, rowBytes, splat } from "./simd";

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
  for (let row: usize = 0; row < rows * stride; row += stride) {
    for (let col: usize = 0; col < stride; col += 16) {
      let value = v128.load(out + row + col);
      if (bias) value = f32x4.add(value, v128.load(bias + col));
      if (plus) value = multiplyAdd(splat(factor), v128.load(plus + row + col), value);
      const base = (value = activate(activation, value));
      for (let p: u32 = 1; p < power; p++) value = f32x4.mul(value, base);
      if (outputs) value = timesSlope(slope, value, v128.load(outputs + row + col));
      v128.store(out + row + col, value);
    }
    for (let col = cols * 4; col < stride; col += 4) store<f32>(out + row + col, 0);
  }
  clearPaddingRows(out, rows, stride);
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

function clearPaddingRows(out: usize, rows: usize, stride: usize): void {
  memory.fill(out + rows * stride, 0, (-rows & 3) * stride);
}
