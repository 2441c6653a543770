import type { Workspace } from "../backend/backend";
import type { Shape } from "../backend/layout";
import type { Activation, Block, Operation, Patches, Table } from "../backend/operations";
import { isConvolution, widthOf, type HiddenLayer } from "../common/hidden-layers";
import type { ViewIndex, Views } from "../common/views";
import { matrixOf, sum, type Matrix } from "../math/matrix";
import { gridOfPatches, gridSize, patchCount, type PixelGrid, type PatchShape } from "../math/patches";
import { Random } from "../math/random";

/**
 * A network (§3): each layer computes s(h · W + b), with W stored inputs × outputs. A convolution does that for
 * each patch of its input, so its `inputs` are a patch's values and its `outputs` are channels.
 */
export interface LayerShape {
  inputs: number;
  outputs: number;
  activation: Activation;
  convolution?: PatchShape;
}

/** A network's parameters are a flat list, W then b for each layer, of host matrices or of device blocks. */
export type Parameters = Matrix[];

/** Each convolution halves the picture's sides, and is padded with zeros by half its kernel. */
const [FIRST_KERNEL, LATER_KERNEL, STRIDE] = [5, 3, 2];

/** The first of the `widths` is the input's, which for convolutions is a grid. */
export function layerShapes(
  [input, ...widths]: readonly [number | PixelGrid, ...HiddenLayer[]],
  hidden: Activation,
  output: Activation,
): LayerShape[] {
  let grid = typeof input === "number" ? { height: 1, width: 1, channels: input } : input;
  return widths.map((entry, index) => {
    const [outputs, activation] = [widthOf(entry), index === widths.length - 1 ? output : hidden];
    const side = index === 0 ? FIRST_KERNEL : LATER_KERNEL;
    const convolution: PatchShape = { ...grid, kernel: [side, side], stride: STRIDE, padding: side >> 1 };
    const layer = isConvolution(entry)
      ? { inputs: side * side * grid.channels, outputs, activation, convolution }
      : { inputs: gridSize(grid), outputs, activation };
    grid = mapsOf(layer);
    return layer;
  });
}

/** What a layer gives for one sample. A dense layer's units are the channels of a single pixel. */
export function mapsOf({ convolution, outputs }: Pick<LayerShape, "convolution" | "outputs">): PixelGrid {
  return convolution ? gridOfPatches(convolution, outputs) : { height: 1, width: 1, channels: outputs };
}

/** In taking one sample forward. */
export function multiplyAdds(layers: readonly LayerShape[]): number {
  return sum(layers.map((layer) => patchCount(layer.convolution) * parameterCount([layer])));
}

export function parameterShapes(layers: readonly LayerShape[]): Shape[] {
  return layers.flatMap(({ inputs, outputs }): Shape[] => [
    [inputs, outputs],
    [1, outputs],
  ]);
}

/** One view's part of the parameters of all the networks. */
export function parametersOf<T>(networks: Views<LayerShape[]>, all: T[], view: ViewIndex): T[] {
  const first = 2 * networks.slice(0, view).flat().length;
  return all.slice(first, first + 2 * networks[view].length);
}

export function parameterCount(layers: readonly LayerShape[]): number {
  return layers.reduce((count, { inputs, outputs }) => count + (inputs + 1) * outputs, 0);
}

/**
 * Glorot's normal weights, times `gain`. The S-shaped activations are odd about their centre and nearly linear
 * there, so with zero biases they would start as little more than linear CCA.
 */
export function randomLayer(layer: LayerShape, gain: number, random: Random, zeroBias = false): Parameters {
  const { inputs, outputs, activation } = layer;
  const spread = gain * Math.sqrt(2 / (inputs + outputs));
  const biased = !zeroBias && activation !== "relu" && activation !== "linear";
  return [
    matrixOf(inputs, outputs, () => spread * random.normal()),
    matrixOf(1, outputs, () => (biased ? random.normal() : 0)),
  ];
}

/** For a layer that gathers its input first: how, and the scratch table that takes one chunk's patches. */
export type Gathering = Pick<Patches, "shape" | "out"> | undefined;

/** A dense layer after a convolution takes the maps as one patch. */
export function gatheringsFor(workspace: Workspace, layers: readonly LayerShape[]): Gathering[] {
  return layers.map(({ inputs, convolution }, l) => {
    const maps = layers[l - 1]?.convolution && mapsOf(layers[l - 1]);
    const shape =
      convolution ?? (maps && { ...maps, kernel: [maps.height, maps.width] as const, stride: 1, padding: 0 });
    return shape && { shape, out: workspace.scratch(inputs, patchCount(shape)) };
  });
}

function gathered(input: Table, gathering: Gathering): Operation[] {
  return gathering ? [{ kind: "patches", input, ...gathering }] : [];
}

/** `tables` holds the input and then each layer's output. */
export function forward(
  layers: readonly LayerShape[],
  parameters: Block[],
  tables: Table[],
  gatherings: Gathering[] = [],
): Operation[] {
  return layers.flatMap(({ activation }, l): Operation[] => [
    ...gathered(tables[l], gatherings[l]),
    {
      kind: "product",
      input: gatherings[l]?.out ?? tables[l],
      weights: parameters[2 * l],
      bias: parameters[2 * l + 1],
      activation,
      out: tables[l + 1],
    },
  ]);
}

/**
 * Backpropagation. `deltas[l]` takes the loss's gradient with respect to layer l's values before the activation,
 * and the last of them must already be filled.
 */
export function backward(
  layers: readonly LayerShape[],
  { parameters, gradients }: { parameters: Block[]; gradients: Block[] },
  tables: Table[],
  deltas: Table[],
  gatherings: Gathering[] = [],
): Operation[] {
  const operations: Operation[] = [];
  for (let l = layers.length - 1; l >= 0; l--) {
    const patches = gatherings[l];
    operations.push(
      ...gathered(tables[l], patches),
      { kind: "outer-sum", left: patches?.out ?? tables[l], right: deltas[l], into: gradients[2 * l] },
      { kind: "row-sum", input: deltas[l], into: gradients[2 * l + 1] },
    );
    if (l === 0) break;
    const down = { kind: "product", input: deltas[l], weights: parameters[2 * l], transposed: true } as const;
    const below = { slope: { activation: layers[l - 1].activation, output: tables[l] }, out: deltas[l - 1] };
    // The patches have served, so their gradient takes their table.
    if (patches)
      operations.push(
        { ...down, out: patches.out },
        { kind: "patch-sum", input: patches.out, shape: patches.shape, ...below },
      );
    else operations.push({ ...down, ...below });
  }
  return operations;
}
