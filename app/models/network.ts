/** A fully connected network (§3): each layer computes s(h · W + b), with W stored inputs × outputs. */
import type { Shape } from "../backend/layout";
import type { Activation, Block, Operation, Table } from "../backend/operations";
import type { ViewIndex, Views } from "../common/views";
import { type Matrix, matrixOf } from "../math/matrix";
import type { Random } from "../math/random";

export interface LayerShape {
  inputs: number;
  outputs: number;
  activation: Activation;
}

/** A network's parameters are a flat list, W then b for each layer, of host matrices or of device blocks. */
export type Parameters = Matrix[];

export function layerShapes(widths: number[], hidden: Activation, output: Activation): LayerShape[] {
  return widths.slice(1).map((outputs, index) => ({
    inputs: widths[index],
    outputs,
    activation: index === widths.length - 2 ? output : hidden,
  }));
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

/** `tables` holds the input and then each layer's output. */
export function forward(layers: readonly LayerShape[], parameters: Block[], tables: Table[]): Operation[] {
  return layers.map(({ activation }, l) => ({
    kind: "product",
    input: tables[l],
    weights: parameters[2 * l],
    bias: parameters[2 * l + 1],
    activation,
    out: tables[l + 1],
  }));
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
): Operation[] {
  const operations: Operation[] = [];
  for (let l = layers.length - 1; l >= 0; l--) {
    operations.push(
      { kind: "outer-sum", left: tables[l], right: deltas[l], into: gradients[2 * l] },
      { kind: "row-sum", input: deltas[l], into: gradients[2 * l + 1] },
    );
    if (l === 0) break;
    operations.push({
      kind: "product",
      input: deltas[l],
      weights: parameters[2 * l],
      transposed: true,
      slope: { activation: layers[l - 1].activation, output: tables[l] },
      out: deltas[l - 1],
    });
  }
  return operations;
}
