/** A network's layers in a peer library, forward and back. */
import { gridSize, type PixelGrid } from "../../app/math/patches";
import { mapsOf, type LayerShape } from "../../app/models/network";
import type { Peer } from "./peer";

export interface Variant {
  /** Widths are padded with zeros to a multiple of this. */
  pad: number;
  root: "closed" | "newton";
  /** Whether a layer's product and activation are compiled together. */
  fused: boolean;
  chunkRows: number;
}

function cubeRoot<T>(peer: Peer<T>, x: T, root: Variant["root"]): T {
  const { add, sub, mul, div, min, abs, sign, sqrt, exp, log, reciprocal } = peer;
  const size = abs(x);
  if (root === "closed") {
    // Cardano's formula: fewer operations than Newton's method, though less exact near 0.
    const t = mul(size, 1.5);
    const c = exp(mul(log(add(t, sqrt(add(mul(t, t), 1)))), 1 / 3));
    return mul(sub(c, reciprocal(c)), sign(x));
  }
  // No logarithm: this start is good for the moderate values that occur here.
  let y = min(size, mul(sqrt(size), 1.08));
  for (let step = 0; step < 3; step++) {
    const square = mul(y, y);
    y = div(add(mul(mul(square, y), 2 / 3), size), add(square, 1));
  }
  return mul(y, sign(x));
}

/** `value` times the activation's derivative, at the points where it gave `y`. */
export function timesSlope<T>(
  { add, mul, div, sign }: Peer<T>,
  { activation }: LayerShape,
  value: T,
  y: T,
): T {
  return activation === "cube-root"
    ? div(value, add(mul(y, y), 1))
    : mul(value, activation === "relu" ? sign(y) : 1);
}

/** Every array has a row for each sample, as the lab's host has them. */
export function layerStages<T>(peer: Peer<T>, { root }: Variant, layer: LayerShape, below?: LayerShape) {
  const [{ stage, matmul, reshape, sumRows }, { convolution, inputs, outputs, activation }] = [peer, layer];
  const activate = (z: T) =>
    activation === "cube-root"
      ? cubeRoot(peer, z, root)
      : activation === "relu"
        ? peer.relu(z)
        : peer.mul(z, 1);
  const asGrids = (a: T, { height, width, channels }: PixelGrid) => reshape(a, [-1, height, width, channels]);
  const operands = (x: T, w: T): [T, T] => [
    asGrids(x, convolution!),
    reshape(w, [...convolution!.kernel, convolution!.channels, outputs]),
  ];
  const back = (x: T, w: T, delta: T, wanted: "filters" | "x") =>
    peer.convolveBack(...operands(x, w), asGrids(delta, mapsOf(layer)), convolution!, wanted);
  const affine = (x: T, w: T, b: T) =>
    convolution
      ? reshape(peer.add(peer.convolve(...operands(x, w), convolution), b), [-1, gridSize(mapsOf(layer))])
      : peer.affine(x, w, b);
  return {
    whole: stage((x, w, b) => [activate(affine(x, w, b))]),
    linear: stage((x, w, b) => [affine(x, w, b)]),
    activate: stage((z) => [activate(z)]),
    gradients: stage((x, w, delta) =>
      convolution
        ? [reshape(back(x, w, delta, "filters"), [inputs, outputs]), sumRows(reshape(delta, [-1, outputs]))]
        : [matmul(x, delta, "a"), sumRows(delta)],
    ),
    down: stage((delta, w, y) => [
      timesSlope(
        peer,
        below!,
        convolution ? reshape(back(y, w, delta, "x"), [-1, gridSize(convolution)]) : matmul(delta, w, "b"),
        y,
      ),
    ]),
  };
}
