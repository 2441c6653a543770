/** What every method leaves behind: layers that turn one view's features into its components, here in float64. */
import { chunksOf } from "../backend/layout";
import type { FUNCTIONS } from "../backend/operations";
import type { Gate } from "../common/gate";
import type { ViewIndex } from "../common/views";
import { addToRows, exponentiate } from "../math/elementwise";
import {
  columnDots,
  matrixOf,
  rowOf,
  rowsFrom,
  scaleColumns,
  squaredLengths,
  stacked,
  sum,
  transpose,
  zeros,
  type Matrix,
} from "../math/matrix";
import { gridOfPatches, gridSize, patchCount, patchesOf, type PatchShape } from "../math/patches";
import { times, timesTranspose } from "../math/products";
import { clamp } from "../math/statistics";
import type { ViewCovariances } from "./multiset";
import type { LayerShape, Parameters } from "./network";

/** activation(x · weights′ + bias) ^ power. */
export interface Layer {
  /** A row for each output. */
  weights: Matrix;
  bias: Matrix;
  activation?: (typeof FUNCTIONS)[number];
  power?: number;
  /** Whether ‖x‖² is first appended to x, as a kernel needs. */
  withSquaredLength?: boolean;
  /** Each input is first held within this distance of 0. */
  limits?: Float64Array;
  /** The layer is applied to each patch, and its outputs are the channels of a new grid. */
  convolution?: PatchShape;
}

export const EXACT: Record<(typeof FUNCTIONS)[number], (x: number) => number> = {
  "cube-root"(x) {
    const u = Math.cbrt(1.5 * Math.abs(x) + Math.sqrt(2.25 * x * x + 1));
    return Math.sign(x) * (u - 1 / u);
  },
  tanh: Math.tanh,
  sigmoid: (x) => 1 / (1 + Math.exp(-x)),
  relu: (x) => Math.max(x, 0),
  linear: (x) => x,
  exp: Math.exp,
};

/** A network's layers, from its flat list of parameters. */
export function encoderOf(shapes: LayerShape[], parameters: Parameters): Layer[] {
  return shapes.map(({ activation, convolution }, l) => ({
    weights: transpose(parameters[2 * l]),
    bias: parameters[2 * l + 1],
    activation,
    ...(convolution && { convolution }),
  }));
}

function clipped({ limits }: Layer, x: Matrix): Matrix {
  return limits
    ? { ...x, values: x.values.map((value, at) => clamp(value, -limits[at % x.cols], limits[at % x.cols])) }
    : x;
}

export function applyLayer(layer: Layer, given: Matrix): Matrix {
  const x = clipped(layer, given);
  if (layer.convolution) return convolved(layer, layer.convolution, x);

  return addBiasAndActivate(
    layer,
    timesTranspose(layer.withSquaredLength ? appendSquaredLength(x) : x, layer.weights),
  );
}

/** Turns x · weights′ into the layer's outputs, in place. */
export function addBiasAndActivate(layer: Layer, out: Matrix): Matrix {
  addToRows(out, layer.bias);
  return activated(layer, out);
}

/** Patches take several times the room of their pictures, so only about this many values are gathered at once. */
const PATCH_VALUES = 2 ** 18;

function convolved({ weights, bias, activation }: Layer, shape: PatchShape, x: Matrix): Matrix {
  const out = zeros(x.rows, patchCount(shape) * weights.rows);
  for (const { first, count } of chunksOf(x.rows, Math.ceil(PATCH_VALUES / gridSize(gridOfPatches(shape))))) {
    const { values } = applyLayer({ weights, bias, activation }, patchesOf(rowsFrom(x, first, count), shape));
    out.values.set(values, first * out.cols);
  }
  return out;
}

/** Multiply-adds in taking one row through some layers. */
export function workOf(layers: Layer[]): number {
  return sum(layers.map(({ weights, convolution }) => patchCount(convolution) * weights.values.length));
}

/** Applies a layer's activation and power to its sums, in place. */
export function activated({ activation = "linear", power = 1 }: Layer, sums: Matrix): Matrix {
  const [{ values }, activate] = [sums, EXACT[activation]];
  if (activation === "exp") exponentiate(sums);
  else if (activation !== "linear") mapInPlace(values, activate);
  if (power !== 1) mapInPlace(values, (value) => value ** power);
  return sums;
}

function mapInPlace(values: Float64Array, map: (value: number) => number): void {
  for (let i = 0; i < values.length; i++) values[i] = map(values[i]);
}

export function appendSquaredLength(x: Matrix): Matrix {
  const out = zeros(x.rows, x.cols + 1);
  squaredLengths(x).forEach((square, i) => {
    out.values.set(rowOf(x, i), i * out.cols);
    out.values[i * out.cols + x.cols] = square;
  });
  return out;
}

const CHUNK_ROWS = 128;

/** The components of some rows, a chunk at a time. */
export async function encode<Row>(
  layers: Layer[],
  rows: Row[],
  featuresOf: (chunk: Row[]) => Matrix,
  gate: Gate,
): Promise<Matrix> {
  const parts = [zeros(0, layers[layers.length - 1].weights.rows)];
  for (let first = 0; first < rows.length; first += CHUNK_ROWS) {
    const features = featuresOf(rows.slice(first, first + CHUNK_ROWS));
    parts.push(layers.reduce((x, layer) => applyLayer(layer, x), features));
    await gate.pass();
  }
  return stacked(parts);
}

/** The layer that projects on the columns of `a`, scaled so that training rows have mean 0 and variance 1. */
export function projection(a: Matrix, covariances: ViewCovariances, view: ViewIndex): Layer {
  const variances = columnDots(a, times(covariances.within[view], a));
  const weights = scaleColumns(
    a,
    variances.map((variance) => (variance > 0 ? variance ** -0.5 : 0)),
  );
  const means = times(covariances.means[view], weights);
  return { weights: transpose(weights), bias: matrixOf(1, a.cols, (_, j) => -means.values[j]) };
}

/** One layer that does what a plain linear layer and then another do. */
export function fused(first: Layer, second: Layer): Layer {
  const bias = applyLayer({ weights: second.weights, bias: second.bias }, first.bias);
  return { ...second, weights: times(second.weights, first.weights), bias, limits: first.limits };
}

/** Layers that took coordinates along `basis`, made to take the features themselves. */
export function fromFeatures(layers: Layer[], basis?: Matrix): Layer[] {
  if (!basis) return layers;
  const rotation = { weights: basis, bias: zeros(1, basis.rows) };
  return layers[0].withSquaredLength || layers[0].limits
    ? [rotation, ...layers]
    : [fused(rotation, layers[0]), ...layers.slice(1)];
}

/** Each layer's outputs, for a few rows. */
export function outputsOf(layers: Layer[], x: Matrix): Matrix[] {
  return layers.map((layer) => (x = applyLayer(layer, x)));
}
