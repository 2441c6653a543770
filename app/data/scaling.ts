import { clamp } from "../math/statistics";
import type { View } from "./views";

/** A feature is (stored value − mean) · factor. Both come from training rows only. */
export interface Scaling {
  mean: Float64Array;
  factor: Float64Array;
}

/** A view together with the scaling that turns it into a model's input. */
export interface Input {
  view: View;
  scaling: Scaling;
  /** How far from 0 each feature may lie, once it is scaled. */
  limits?: Float64Array;
}

export function fitScaling({ rows, cols, values, unit }: View): Scaling {
  const sums = new Float64Array(cols);
  for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) sums[j] += values[i * cols + j];
  return { mean: sums.map((sum) => sum / rows), factor: new Float64Array(cols).fill(unit) };
}

/** Each scaled feature's standard deviation. */
export function spreadsOf({ view: { rows, cols, values }, scaling: { mean, factor } }: Input): Float64Array {
  const squares = new Float64Array(cols);
  for (let i = 0; i < rows; i++)
    for (let j = 0; j < cols; j++) squares[j] += (values[i * cols + j] - mean[j]) ** 2;
  return squares.map((square, j) => factor[j] * Math.sqrt(square / (rows - 1)));
}

/** Writes scaled rows into `out`, `stride` apart. The arithmetic is float64, whatever `out` rounds to. */
export function writeScaled(
  { view: { cols, values }, scaling: { mean, factor }, limits }: Input,
  first: number,
  count: number,
  out: Float32Array | Float64Array,
  stride: number,
): void {
  for (let i = 0; i < count; i++) {
    const row = (first + i) * cols;
    for (let j = 0; j < cols; j++) out[i * stride + j] = (values[row + j] - mean[j]) * factor[j];
    for (let j = 0; limits && j < cols; j++)
      out[i * stride + j] = clamp(out[i * stride + j], -limits[j], limits[j]);
  }
}
