import { zeros, type Matrix } from "./matrix";

/** A convolution is a product with patches: here are their shapes, and the same in float64. */
/** A picture, or a layer's maps. Values lie by rows, with each pixel's channels side by side. */
export interface PixelGrid {
  height: number;
  width: number;
  channels: number;
}

/** The patches of a grid that is first ringed with `padding` pixels of zeros. A patch's values lie as a grid's do. */
export interface PatchShape extends PixelGrid {
  kernel: readonly [height: number, width: number];
  stride: number;
  padding: number;
}

export const gridSize = ({ height, width, channels }: PixelGrid) => height * width * channels;

/** A pixel for each patch. Unless `channels` is given, there is a channel for each of a patch's values. */
export function gridOfPatches(
  shape: PatchShape,
  channels = shape.kernel[0] * shape.kernel[1] * shape.channels,
): PixelGrid {
  const [height, width] = [shape.height, shape.width].map(
    (size, axis) => Math.floor((size + 2 * shape.padding - shape.kernel[axis]) / shape.stride) + 1,
  );
  return { height, width, channels };
}

export function patchCount(shape?: PatchShape): number {
  return shape ? gridSize(gridOfPatches(shape, 1)) : 1;
}

/** For each value of each patch: its place in the grid, or −1 in the padding. */
function sourcesOf(shape: PatchShape): Int32Array {
  const [{ height, width, channels, kernel, stride, padding }, out] = [shape, gridOfPatches(shape)];
  const sources = new Int32Array(gridSize(out));
  for (let patch = 0, at = 0; patch < out.height * out.width; patch++)
    for (let pixel = 0; pixel < kernel[0] * kernel[1]; pixel++) {
      const y = Math.floor(patch / out.width) * stride + Math.floor(pixel / kernel[1]) - padding;
      const x = (patch % out.width) * stride + (pixel % kernel[1]) - padding;
      const inside = y >= 0 && y < height && x >= 0 && x < width;
      for (let c = 0; c < channels; c++) sources[at++] = inside ? (y * width + x) * channels + c : -1;
    }
  return sources;
}

/** From a row for each grid to a row for each patch. */
export function patchesOf({ rows, cols, values }: Matrix, shape: PatchShape): Matrix {
  const [sources, out] = [sourcesOf(shape), zeros(rows * patchCount(shape), gridOfPatches(shape).channels)];
  for (let i = 0, at = 0; i < rows; i++)
    for (let j = 0; j < sources.length; j++, at++)
      if (sources[j] >= 0) out.values[at] = values[i * cols + sources[j]];
  return out;
}

/** The transpose of `patchesOf`: each value of a patch is added to the place that it came from. */
export function patchSums({ rows, values }: Matrix, shape: PatchShape): Matrix {
  const [sources, out] = [sourcesOf(shape), zeros(rows / patchCount(shape), gridSize(shape))];
  for (let i = 0, at = 0; i < out.rows; i++)
    for (let j = 0; j < sources.length; j++, at++)
      if (sources[j] >= 0) out.values[i * out.cols + sources[j]] += values[at];
  return out;
}
