/** a · b + c. The build compiles the kernels twice: with relaxed SIMD and without. */
export function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  if (ASC_FEATURE_RELAXED_SIMD) return f32x4.relaxed_madd(a, b, c);
  return f32x4.add(f32x4.mul(a, b), c);
}

export function multiplyAdd64(a: v128, b: v128, c: v128): v128 {
  if (ASC_FEATURE_RELAXED_SIMD) return f64x2.relaxed_madd(a, b, c);
  return f64x2.add(f64x2.mul(a, b), c);
}

/** Whether this engine's multiply-add takes its operands in the order above. */
export function addsLast(two: f32): bool {
  return f32x4.extract_lane(multiplyAdd(splat(two), splat(3), splat(1)), 0) == 7;
}

export function splat(value: f32): v128 {
  return f32x4.splat(value);
}

/** The bytes in a row of `cols` floats, with its padding. */
export function rowBytes(cols: usize): usize {
  return ((cols + 3) & ~3) * 4;
}

/** Stores a vector, or adds it to what is there. */
export function put(add: bool, address: usize, value: v128): void {
  v128.store(address, add ? f32x4.add(v128.load(address), value) : value);
}
