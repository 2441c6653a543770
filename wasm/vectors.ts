import { multiplyAdd, splat } from "./simd";

/** y ← keep · y + factor · x. With `keep` 0, y is not read. */
export function combine(y: usize, keep: f32, factor: f32, x: usize, length: usize): void {
  for (let i: usize = 0; i < length * 4; i += 16) {
    const kept = keep == 0 ? splat(0) : f32x4.mul(splat(keep), v128.load(y + i));
    v128.store(y + i, multiplyAdd(splat(factor), v128.load(x + i), kept));
  }
}

/** For short runs: the host adds the runs in float64. */
export function dot(x: usize, y: usize, length: usize): f64 {
  let even = splat(0);
  let odd = splat(0);
  for (let i: usize = 0; i < length * 4; i += 16) {
    // Two sums take turns, so that an addition need not wait for the one before.
    const next = multiplyAdd(v128.load(x + i), v128.load(y + i), even);
    even = odd;
    odd = next;
  }
  const sum = f32x4.add(even, odd);
  return (
    f64(f32x4.extract_lane(sum, 0)) +
    f32x4.extract_lane(sum, 1) +
    f32x4.extract_lane(sum, 2) +
    f32x4.extract_lane(sum, 3)
  );
}

/** Denormal numbers slow a processor a hundredfold, and the weights of a dead unit decay right into them. */
function flushed(value: v128, least: f32): v128 {
  return v128.and(value, v128.not(f32x4.lt(f32x4.abs(value), splat(least))));
}

/** As in shaders/adam.wgsl. */
export function adam(
  point: usize,
  gradient: usize,
  mean: usize,
  square: usize,
  length: usize,
  keepMean: f32,
  keepSquare: f32,
  rate: f32,
  floor: f32,
): void {
  for (let i: usize = 0; i < length * 4; i += 16) {
    const g = flushed(v128.load(gradient + i), 1e-15);
    const m = multiplyAdd(splat(keepMean), v128.load(mean + i), f32x4.mul(splat(1 - keepMean), g));
    const s = multiplyAdd(
      splat(keepSquare),
      v128.load(square + i),
      f32x4.mul(splat(1 - keepSquare), f32x4.mul(g, g)),
    );
    v128.store(mean + i, flushed(m, 1e-20));
    v128.store(square + i, flushed(s, 1e-34));
    const move = f32x4.div(f32x4.mul(splat(rate), m), f32x4.add(f32x4.sqrt(s), splat(floor)));
    v128.store(point + i, flushed(f32x4.sub(v128.load(point + i), move), 1e-10));
  }
}
