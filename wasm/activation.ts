// The activations and their derivatives, as in shaders/activation.wgsl.
import { multiplyAdd, splat } from "./simd";

// In the order of FUNCTIONS in app/backend/operations.ts.
export const enum Activation {
  CubeRoot,
  Tanh,
  Sigmoid,
  Relu,
  Linear,
  Exp,
}

function newtonStep(y: v128, x: v128): v128 {
  const square = f32x4.mul(y, y);
  return f32x4.div(multiplyAdd(square, f32x4.mul(splat(2.0 / 3.0), y), x), f32x4.add(square, splat(1)));
}

/** ∛(3x) to within a few per cent. A float's bits are nearly its logarithm, so this takes a third of them. */
function roughRoot(x: v128): v128 {
  let third = i32x4.add(i32x4.shr_u(x, 2), i32x4.shr_u(x, 4));
  third = i32x4.add(third, i32x4.shr_u(third, 4));
  third = i32x4.add(third, i32x4.shr_u(third, 8));
  return f32x4.mul(splat(1.44225), i32x4.add(third, i32x4.splat(0x2a510000)));
}

function cubeRoot(x: v128): v128 {
  const size = f32x4.abs(x);
  const start = f32x4.pmin(size, roughRoot(size));
  const y = newtonStep(newtonStep(newtonStep(newtonStep(start, size), size), size), size);
  return v128.or(y, v128.xor(x, size));
}

/** eˣ − 1, with x clamped to where float32 can hold it: x = n · ln 2 + r, and a Taylor series in r. */
function expMinusOne(unclamped: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(unclamped, splat(-60)), splat(60));
  // Adding 1.5 · 2²³ rounds to a whole number, and leaves that number in the low bits.
  const shifted = multiplyAdd(x, splat(1.442695), splat(12582912));
  const n = f32x4.sub(shifted, splat(12582912));
  const power = i32x4.add(i32x4.shl(shifted, 23), splat(1));
  const r = multiplyAdd(n, splat(2.1219444e-4), multiplyAdd(n, splat(-0.693359375), x));
  let series = multiplyAdd(r, splat(1.0 / 5040), splat(1.0 / 720));
  series = multiplyAdd(r, series, splat(1.0 / 120));
  series = multiplyAdd(r, series, splat(1.0 / 24));
  series = multiplyAdd(r, series, splat(1.0 / 6));
  series = multiplyAdd(r, series, splat(0.5));
  series = multiplyAdd(f32x4.mul(r, r), series, r);
  return multiplyAdd(power, series, f32x4.sub(power, splat(1)));
}

export function activateRow(activation: Activation, row: usize, bytes: usize): void {
  const end = row + bytes;
  if (activation == Activation.CubeRoot)
    for (let at = row; at < end; at += 16) v128.store(at, cubeRoot(v128.load(at)));
  else if (activation != Activation.Linear)
    for (let at = row; at < end; at += 16) v128.store(at, activate(activation, v128.load(at)));
}

/** Multiplies a row by the activation's derivative, at the points where it gave `outputs`. */
export function slopeRow(activation: Activation, row: usize, outputs: usize, bytes: usize): void {
  for (let col: usize = 0; col < bytes; col += 16)
    v128.store(row + col, timesSlope(activation, v128.load(row + col), v128.load(outputs + col)));
}

function activate(activation: Activation, x: v128): v128 {
  if (activation == Activation.Relu) return f32x4.pmax(x, splat(0));
  if (activation == Activation.Sigmoid)
    return f32x4.div(splat(1), f32x4.add(splat(2), expMinusOne(f32x4.neg(x))));
  if (activation == Activation.Exp) return f32x4.add(splat(1), expMinusOne(f32x4.pmin(x, splat(0))));
  const rise = expMinusOne(f32x4.add(x, x));
  return f32x4.div(rise, f32x4.add(rise, splat(2)));
}

/** `value` times the activation's derivative, at the point where it gave `y`. */
function timesSlope(activation: Activation, value: v128, y: v128): v128 {
  if (activation == Activation.CubeRoot) return f32x4.div(value, multiplyAdd(y, y, splat(1)));
  if (activation == Activation.Relu) return v128.and(value, f32x4.gt(y, splat(0)));
  if (activation == Activation.Tanh) return f32x4.mul(value, f32x4.sub(splat(1), f32x4.mul(y, y)));
  if (activation == Activation.Sigmoid) return f32x4.mul(value, f32x4.mul(y, f32x4.sub(splat(1), y)));
  return value;
}
