/** Checks a back end against float64, on a whole evaluation that uses every kernel and every activation. */
import type { Backend, Workspace } from "../backend/backend";
import type { Activation } from "../backend/operations";
import { Gate } from "../common/gate";
import { BOTH_VIEWS, mapPair, type Pair } from "../common/pair";
import { mapInTurn, type Views } from "../common/views";
import { centred, matrixOf, meansOf, plus, scaled, squaredLengths, sum, type Matrix } from "../math/matrix";
import { gridSize, patchesOf, patchSums } from "../math/patches";
import { times, timesTranspose, transposeTimes } from "../math/products";
import { Random } from "../math/random";
import { outputFactors, outputGradient } from "./correlation";
import { covariancesOfRows } from "./covariances";
import { Dcca } from "./dcca";
import { encoderOf, outputsOf } from "./encoder";
import {
  checkBatches,
  checkKernelLayers,
  checkProducts,
  checkVectors,
  compared,
  type Check,
} from "./kernel-checks";
import { layerShapes, randomLayer, type LayerShape } from "./network";
import { traceNorm } from "./objectives/trace-norm";
import { asInput, uploadViews, type UploadedViews } from "./upload";

export interface CheckSize {
  rows: number;
  chunkRows: number;
  width: number;
}

/** No size is a multiple of 4, and the rows end in a partial chunk. */
export const QUICK_CHECK: CheckSize = { rows: 150, chunkRows: 128, width: 13 };

const PICTURE = { height: 9, width: 6, channels: 1 };

const OPTIONS = { ridge: [0.01, 0.01] as const, weightDecay: 0.01, keepHidden: true };

/** Each activation's derivative, from its output. */
const SLOPES: Record<Activation, (y: number) => number> = {
  "cube-root": (y) => 1 / (y * y + 1),
  tanh: (y) => 1 - y * y,
  sigmoid: (y) => y * (1 - y),
  relu: (y) => Number(y > 0),
  linear: () => 1,
};

export async function selfCheck(backend: Backend, { rows, chunkRows, width }: CheckSize): Promise<Check[]> {
  const [random, workspace] = [new Random(1), backend.open(chunkRows, new Gate())];
  try {
    const draw = (height: number, cols: number) => matrixOf(height, cols, () => Math.fround(random.normal()));
    const causes = draw(rows, 3);
    const inputs = mapPair([width + 4, gridSize(PICTURE)], (cols) =>
      plus(times(causes, draw(3, cols)), draw(rows, cols)),
    );
    const unscaled = mapPair(inputs, (input) => asInput({ ...input, unit: 1 }));
    const tables = await uploadViews(workspace, unscaled);
    return [
      ...(await checkEvaluation(workspace, tables, inputs, width, random)),
      ...(await checkKernelLayers(workspace, tables, inputs[0], scaled(draw(inputs[0].cols, width), 0.1))),
      ...(await checkVectors(workspace, draw(5, 4 * width * width))),
      ...(await checkBatches(workspace, draw(rows, width), random)),
      ...(await mapInTurn(backend.variants ?? [], (variant) => checkProducts(variant, draw))).flat(),
    ];
  } finally {
    workspace.dispose();
  }
}

async function checkEvaluation(
  workspace: Workspace,
  tables: UploadedViews,
  inputs: Pair<Matrix>,
  width: number,
  random: Random,
): Promise<Check[]> {
  const activations: Pair<Activation[]> = [
    ["cube-root", "tanh", "linear"],
    ["relu", "tanh", "cube-root", "sigmoid", "linear"],
  ];
  const networks = [
    layerShapes([inputs[0].cols, width, width, 3], "linear", "linear"),
    layerShapes([PICTURE, "c5", "c4", "c3", width, 3], "linear", "linear"),
  ].map((layers, view) => layers.map((layer, l) => ({ ...layer, activation: activations[view][l] })));
  const weights = networks.map((layers) => layers.map((layer) => randomLayer(layer, 1.5, random)));
  const model = new Dcca(workspace, tables, { networks, ...OPTIONS });
  model.parameters.write(weights.flat(2));
  const [{ loss }, gradients] = [await model.evaluate(), await model.gradients.read()];
  const exact = exactEvaluation(networks, weights, inputs);
  const gradientChecks = networks.flat().flatMap(({ activation, convolution }, l) =>
    (activation === "linear" ? ["weight"] : ["weight", "bias"]).map((part, p) => {
      const [found, expected] = [gradients[2 * l + p], exact.gradients[2 * l + p]];
      return compared(
        `a ${activation} ${convolution ? "convolution" : "layer"}'s ${part} gradient`,
        found.values,
        expected.values,
      );
    }),
  );
  return [compared("the loss", [loss], [exact.loss]), ...gradientChecks];
}

function exactEvaluation(networks: Views<LayerShape[]>, weights: Views<Matrix[][]>, inputs: Pair<Matrix>) {
  const { rows } = inputs[0];
  const values = mapPair(inputs, (input, view) => [
    input,
    ...outputsOf(encoderOf(networks[view], weights[view].flat()), input),
  ]);
  const outputs = mapPair(values, (layerValues) => centred(layerValues[layerValues.length - 1]));
  const covariances = covariancesOfRows(outputs, [...Array(rows).keys()]);
  const { loss, gradient } = traceNorm(covariances, { ...OPTIONS, redundancy: 0, temperature: 0 });
  const gradients = BOTH_VIEWS.flatMap((view) => {
    const ofView: Matrix[] = [];
    let delta = outputGradient(outputs, outputFactors(gradient, view, rows));
    for (let l = networks[view].length - 1; l >= 0; l--) {
      const { activation, outputs: cols, convolution } = networks[view][l];
      const slope = SLOPES[activation];
      const output = values[view][l + 1].values;
      delta = {
        rows: output.length / cols,
        cols,
        values: delta.values.map((value, i) => value * slope(output[i])),
      };
      const given = convolution ? patchesOf(values[view][l], convolution) : values[view][l];
      ofView.unshift(transposeTimes(given, delta), scaled(meansOf(delta), delta.rows));
      delta = timesTranspose(delta, weights[view][l][0]);
      if (convolution) delta = patchSums(delta, convolution);
    }
    return ofView;
  });
  const all = weights.flat(2);
  return {
    loss: loss + OPTIONS.weightDecay * sum(all.flatMap(squaredLengths)),
    gradients: gradients.map((each, i) => plus(each, all[i], 2 * OPTIONS.weightDecay)),
  };
}
