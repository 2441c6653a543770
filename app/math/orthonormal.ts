/** The two steps of Gram–Schmidt, for one vector. */
import { addScaled, dot } from "./matrix";

/** `others` are orthonormal. */
export function apartFrom(others: Float64Array[], a: Float64Array): Float64Array {
  const rest = a.slice();
  for (const other of others) addScaled(rest, other, -dot(other, rest));
  return rest;
}

/** A vector of zeros stays as it is. */
export function unit(a: Float64Array): Float64Array {
  const [length, result] = [Math.sqrt(dot(a, a)) || 1, a.slice()];
  for (let i = 0; i < result.length; i++) result[i] /= length;
  return result;
}
