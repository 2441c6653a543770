/** Checks a back end against float64, on a whole evaluation that uses every kernel and every activation. */
import type { Backend, Workspace } from "../backend/backend";
import { Blocks } from "../backend/layout";
import type { Activation, Product } from "../backend/operations";
import { Gate } from "../common/gate";
import { BOTH_VIEWS, mapPair, type Pair } from "../common/pair";
import type { Views } from "../common/views";
import {
  centred,
  dot,
  matrixOf,
  meansOf,
  plus,
  rowOf,
  scaled,
  squaredLengths,
  sum,
  type Matrix,
} from "../math/matrix";
import { gridSize, patchesOf, patchSums } from "../math/patches";
import { times, timesTranspose, transposeTimes } from "../math/products";
import { Random } from "../math/random";
import { outputFactors, outputGradient } from "./correlation";
import { covariancesOfRows } from "./covariances";
import { Dcca } from "./dcca";
import { encoderOf, outputsOf } from "./encoder";
import { layerShapes, randomLayer, type LayerShape } from "./network";
import { traceNorm } from "./objectives/trace-norm";
import { asInput, uploadViews, type UploadedViews } from "./upload";

export interface Check {
  name: string;
  /** The largest difference, as a share of the largest true value. */
  error: number;
  passed: boolean;
}

export interface CheckSize {
  rows: number;
  chunkRows: number;
  width: number;
}

/** No size is a multiple of 4, and the rows end in a partial chunk. */
export const QUICK_CHECK: CheckSize = { rows: 150, chunkRows: 128, width: 13 };

/** Float32 gives about 1e-5, and a GPU's own tanh and exp somewhat more. */
const TOLERANCE = 2e-3;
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

function compared(name: string, found: ArrayLike<number>, expected: ArrayLike<number>): Check {
  let [worst, size] = [0, 0];
  for (let i = 0; i < expected.length; i++) {
    worst = Math.max(worst, Math.abs(found[i] - expected[i]));
    size = Math.max(size, Math.abs(expected[i]));
  }
  return { name, error: worst / size, passed: worst <= TOLERANCE * size };
}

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

/** The exponential and the power, which only kernel CCA uses. */
async function checkKernelLayers(
  workspace: Workspace,
  { rows, tables: [input] }: UploadedViews,
  x: Matrix,
  weights: Matrix,
): Promise<Check[]> {
  const out = workspace.table(rows, weights.cols);
  const [block] = Blocks.holding(workspace, [weights]).blocks;
  const kernel: Product = { kind: "product", input, weights: block, activation: "exp", power: 2, out };
  await workspace.compile(rows, [kernel])();
  const expected = times(x, weights).values.map((value) => Math.exp(Math.min(0, value)) ** 2);
  return [compared("a kernel's values", await workspace.readTable(out), expected)];
}

async function checkVectors(workspace: Workspace, values: Matrix): Promise<Check[]> {
  const [a, b, c, d] = [0, 1, 2, 3].map((row) => rowOf(values, row));
  const [first, second] = workspace.bank(2, values.cols);
  const [point, gradient, mean, square] = [0, 1, 2, 3].map(() => workspace.vector(values.cols));
  [first, second, point, gradient].forEach((vector, row) =>
    workspace.write(vector, Float32Array.from(rowOf(values, row))),
  );
  workspace.combine(mean, 0, [
    [2, first],
    [-3, second],
    [1, point],
  ]);
  const combined = a.map((_, i) => 2 * a[i] - 3 * b[i] + c[i]);
  const dots = workspace.dots([
    [second, second],
    [first, mean],
    [second, mean],
  ]);
  const before = workspace.read(mean);
  workspace.adam({ point, gradient, mean, square }, [0.75, 0.5, 0.3, 0.1]);
  const [sums, found, moved] = await Promise.all([dots, before, workspace.read(point)]);
  const stepped = c.map(
    (old, i) => old - (0.3 * (0.75 * combined[i] + 0.25 * d[i])) / (Math.sqrt(0.5 * d[i] ** 2) + 0.1),
  );
  return [
    compared("a sum of vectors", found, combined),
    compared("dot products", sums, [dot(b, b), dot(a, combined), dot(b, combined)]),
    compared("Adam's update", moved, stepped),
  ];
}
