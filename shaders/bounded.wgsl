// WGSL leaves the result of an overflow undefined, so a blow-up cannot be left to show itself as NaN or infinity.
// Values are held within this bound instead, where their products and sums still fit. The host looks for large
// numbers in what it reads. This is LARGEST_VALUE in app/backend/operations.ts.
const LARGEST_VALUE = 1e15;

fn bounded(x: vec4f) -> vec4f {
  return clamp(x, vec4f(-LARGEST_VALUE), vec4f(LARGEST_VALUE));
}
