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
