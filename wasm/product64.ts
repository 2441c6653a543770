// The float64 product of app/math. Matrices are row-major, with no padding.
import { multiplyAdd64 } from "./simd";

/** A panel holds B's entries for four columns of the result, this many for each, so that it stays in the nearest cache. */
const PANEL_LENGTH: usize = 256;

/**
 * out += sign · A · B, with B′ for B if `transposed`. `panel` is room for 4 × 256 numbers. Of A · A′, only the upper
 * triangle is certain to be set.
 */
export function addProduct(
  sign: f64,
  a: usize,
  b: usize,
  transposed: bool,
  out: usize,
  rows: usize,
  inner: usize,
  cols: usize,
  panel: usize,
): void {
  const step = inner * 8;
  const colStep: usize = transposed ? step : 8;
  const innerStep: usize = transposed ? 8 : cols * 8;
  for (let first: usize = 0; first < inner; first += PANEL_LENGTH) {
    const length = min(PANEL_LENGTH, inner - first);
    for (let j: usize = 0; j < cols; j += 4) {
      packPanel(sign, b + j * colStep + first * innerStep, colStep, innerStep, cols - j, length, panel);
      for (let i: usize = 0; i < (transposed && a == b ? min(j + 1, rows) : rows); i += 4) {
        const target = out + (i * cols + j) * 8;
        tile(a + i * step + first * 8, step, rows - i, panel, length, target, cols * 8, cols - j);
      }
    }
  }
}

/** Interleaves four columns. Here and below, where fewer are left, the last stands in for the others. */
function packPanel(
  sign: f64,
  b: usize,
  colStep: usize,
  innerStep: usize,
  colsLeft: usize,
  length: usize,
  panel: usize,
): void {
  const second = min(1, colsLeft - 1) * colStep,
    third = min(2, colsLeft - 1) * colStep,
    fourth = min(3, colsLeft - 1) * colStep;
  for (const end = panel + length * 32; panel != end; panel += 32, b += innerStep) {
    store<f64>(panel, sign * load<f64>(b));
    store<f64>(panel, sign * load<f64>(b + second), 8);
    store<f64>(panel, sign * load<f64>(b + third), 16);
    store<f64>(panel, sign * load<f64>(b + fourth), 24);
  }
}

/** 4 rows by 4 columns of the result, in eight sums as in product.ts. */
function tile(
  a: usize,
  step: usize,
  rowsLeft: usize,
  panel: usize,
  length: usize,
  out: usize,
  outStep: usize,
  colsLeft: usize,
): void {
  const second = min(1, rowsLeft - 1) * step,
    third = min(2, rowsLeft - 1) * step,
    fourth = min(3, rowsLeft - 1) * step;
  let left0 = f64x2.splat(0),
    left1 = left0,
    left2 = left0,
    left3 = left0;
  let right0 = left0,
    right1 = left0,
    right2 = left0,
    right3 = left0;
  const end = panel + length * 32;
  do {
    const left = v128.load(panel);
    const right = v128.load(panel, 16);
    let x = v128.load64_splat(a);
    left0 = multiplyAdd64(x, left, left0);
    right0 = multiplyAdd64(x, right, right0);
    x = v128.load64_splat(a + second);
    left1 = multiplyAdd64(x, left, left1);
    right1 = multiplyAdd64(x, right, right1);
    x = v128.load64_splat(a + third);
    left2 = multiplyAdd64(x, left, left2);
    right2 = multiplyAdd64(x, right, right2);
    x = v128.load64_splat(a + fourth);
    left3 = multiplyAdd64(x, left, left3);
    right3 = multiplyAdd64(x, right, right3);
    a += 8;
    panel += 32;
  } while (panel != end);

  addRow(out, left0, right0, colsLeft);
  if (rowsLeft > 1) addRow(out + outStep, left1, right1, colsLeft);
  if (rowsLeft > 2) addRow(out + 2 * outStep, left2, right2, colsLeft);
  if (rowsLeft > 3) addRow(out + 3 * outStep, left3, right3, colsLeft);
}

function addRow(out: usize, left: v128, right: v128, colsLeft: usize): void {
  addPair(out, left, colsLeft > 1);
  if (colsLeft > 2) addPair(out + 16, right, colsLeft > 3);
}

function addPair(out: usize, pair: v128, both: bool): void {
  if (both) v128.store(out, f64x2.add(v128.load(out), pair));
  else store<f64>(out, load<f64>(out) + f64x2.extract_lane(pair, 0));
}
