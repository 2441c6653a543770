/** An encoder or a predictor as an ONNX model, which starts from a file's own values. But for convolutions, it computes in float64, as the lab does. */
import type { ViewIndex } from "../common/views";
import { titleOfColumn } from "../data/columns/source-columns";
import { inputNames, takesLogarithm, type Preprocessor } from "../data/preprocessing/preprocessor";
import { matrixOf, transpose, type Matrix } from "../math/matrix";
import { patchCount, type PatchShape } from "../math/patches";
import type { MethodName } from "../methods/registry";
import type { Layer } from "../models/encoder";
import { predictionLayer } from "../models/predictor";
import { viewKeysOf } from "../run/choices";
import { encodersOf } from "./apply";
import { Graph, TYPES } from "./onnx-graph";
import type { PredictionTarget } from "./predict";
import type { SavedRun } from "./saved-run";

/** Beyond this many standard deviations from zero, float32 would round a feature visibly. */
const FAR_OFFSET = 100;

export function onnxOf(preprocessor: Preprocessor, layers: Layer[]): Uint8Array {
  const graph = new Graph();
  const [features, terms] = [inputOf(graph, "features", preprocessor), termsOf(graph, preprocessor)];
  output(graph, "components", encoded(graph, preprocessor, layers, features, terms), layers);
  return graph.model("encoder", {
    features: JSON.stringify(inputNames(preprocessor)),
    ...describeTerms(preprocessor),
  });
}

/** It has an input for each of the `given` views, under that view's key. */
export function predictorOnnx(
  run: SavedRun,
  method: MethodName,
  given: ViewIndex[],
  target: PredictionTarget,
): Uint8Array {
  const [graph, keys, { preprocessors }] = [new Graph(), viewKeysOf(run.settings), run];
  const [encoders, predictor] = [encodersOf(run, method), run.fit.predictors![method]!];
  const nameOf = (view: ViewIndex) =>
    /^(covariates|probabilities|prediction)$/.test(keys[view]) ? `${keys[view]} view` : keys[view];
  const inputs = given.map((view) => inputOf(graph, nameOf(view), preprocessors[view]));
  const terms = termsOf(graph, preprocessors[given[0]]);
  const total = given
    .map((view, place) => encoded(graph, preprocessors[view], encoders[view], inputs[place], terms))
    .reduce((a, b) => graph.node("Add", [a, b]));
  const layer = predictionLayer(predictor, given, target);
  const values = through(graph, [layer], graph.node("Div", [total, given.length]));
  const { name, classes } = (target === "outcome" && predictor.outcome) || {};
  if (classes) {
    const logits = graph.cast(values, TYPES.float);
    const port = graph.port("output", "probabilities", TYPES.float, classes.length);
    graph.node("Softmax", [logits], { axis: 1 }, port);
  } else {
    const inUnits = target === "outcome" ? values : inOwnUnits(graph, preprocessors[target], values, terms);
    output(graph, "prediction", inUnits, [layer]);
  }
  return graph.model("predictor", {
    features: JSON.stringify(
      Object.fromEntries(given.map((view) => [nameOf(view), inputNames(preprocessors[view])])),
    ),
    columns: JSON.stringify(target === "outcome" ? (classes ?? [name]) : preprocessors[target].names),
    ...describeTerms(preprocessors[given[0]]),
  });
}

function inputOf(
  graph: Graph,
  name: string,
  preprocessor: Preprocessor,
  cols = inputNames(preprocessor).length,
): string {
  const { mean, factor, normalScores, missingCodes } = preprocessor;
  // Close quantiles make a normal score steep, and a code must be met exactly.
  const exact = normalScores ?? missingCodes?.find(({ code }) => code !== Math.fround(code));
  const type =
    exact || mean.some((each, j) => Math.abs(each * factor[j]) > FAR_OFFSET) ? TYPES.double : TYPES.float;
  return graph.cast(graph.port("input", name, type, cols), TYPES.double);
}

function output(graph: Graph, name: string, values: string, layers: Layer[]): void {
  const port = graph.port("output", name, TYPES.float, layers.at(-1)!.weights.rows);
  graph.node("Cast", [values], { to: TYPES.float }, port);
}

/** The covariates' terms, less their means. Every view has the same. */
function termsOf(graph: Graph, preprocessor: Preprocessor): string | undefined {
  const { terms } = preprocessor.covariates ?? {};
  return (
    terms &&
    graph.node("Sub", [
      inputOf(graph, "covariates", preprocessor, terms.length),
      graph.constant(terms.map((term) => term.mean)),
    ])
  );
}

function describeTerms({ covariates }: Preprocessor): Record<string, string> {
  return covariates
    ? {
        covariates: JSON.stringify(
          covariates.terms.map((term) => [titleOfColumn(term), term.level ?? []].flat().join("=")),
        ),
      }
    : {};
}

function timesTranspose(graph: Graph, x: string, weights: Matrix): string {
  return graph.node("MatMul", [x, graph.constant(transpose(weights).values, [weights.cols, weights.rows])]);
}

function inOwnUnits(
  graph: Graph,
  { mean, factor, covariates, transform, normalScores }: Preprocessor,
  features: string,
  terms?: string,
): string {
  let x = graph.node("Add", [graph.node("Div", [features, graph.constant(factor)]), graph.constant(mean)]);
  if (covariates) x = graph.node("Add", [x, timesTranspose(graph, terms!, covariates.coefficients)]);
  if (normalScores) return interpolated(graph, x, normalScores, "scores", "quantiles");
  return transform === "log1p" ? graph.node("Sub", [graph.node("Exp", [x]), 1]) : x;
}

function encoded(
  graph: Graph,
  preprocessor: Preprocessor,
  layers: Layer[],
  features: string,
  terms?: string,
): string {
  const { mean, factor, covariates } = preprocessor;
  const { values, known } = transformed(graph, preprocessor, features);
  const filled = (each: string) => graph.node("Where", [graph.node("Greater", [known, 0]), each, 0]);
  let x = filled(graph.node("Sub", [values, graph.constant(mean)]));
  if (covariates) {
    x = graph.node("Sub", [x, timesTranspose(graph, terms!, covariates.coefficients)]);
    if (covariates.fillsAfter) x = filled(x);
  }
  return through(graph, layers, graph.node("Mul", [x, graph.constant(factor)]));
}

function through(graph: Graph, layers: Layer[], x: string): string {
  for (const { weights, bias, activation, power = 1, withSquaredLength, limits, convolution } of layers) {
    if (limits)
      x = graph.node("Min", [
        graph.node("Max", [x, graph.constant(limits.map((limit) => -limit))]),
        graph.constant(limits),
      ]);
    if (withSquaredLength) {
      const squared = graph.node("MatMul", [graph.node("Mul", [x, x]), graph.columnOfOnes(weights.cols - 1)]);
      x = graph.node("Concat", [x, squared], { axis: 1 });
    }
    x = activate(
      graph,
      activation,
      convolution
        ? convolved(graph, x, { weights, bias }, convolution)
        : graph.node("Add", [timesTranspose(graph, x, weights), graph.constant(bias.values)]),
    );
    if (power !== 1) x = graph.node("Pow", [x, power]);
  }
  return x;
}

/** ONNX puts the channels first, and runtimes have `Conv` only in float32. */
function convolved(graph: Graph, x: string, { weights, bias }: Layer, shape: PatchShape): string {
  const { height, width, channels, kernel, stride, padding } = shape;
  const reshaped = (values: string, sizes: number[]) =>
    graph.node("Reshape", [values, graph.integers(sizes)]);
  const channelsFirst = (values: string) =>
    graph.node("Transpose", [graph.cast(values, TYPES.float)], { perm: [0, 3, 1, 2] });
  const maps = graph.node(
    "Conv",
    [
      channelsFirst(reshaped(x, [-1, height, width, channels])),
      channelsFirst(graph.constant(weights.values, [weights.rows, ...kernel, channels])),
      graph.cast(graph.constant(bias.values), TYPES.float),
    ],
    { kernel_shape: kernel, strides: [stride, stride], pads: Array(4).fill(padding) },
  );
  const channelsLast = graph.node("Transpose", [maps], { perm: [0, 2, 3, 1] });
  return graph.cast(reshaped(channelsLast, [-1, patchCount(shape) * weights.rows]), TYPES.double);
}

/** The features' values after their transform, and for each a 1 where it is known and a 0 where it is missing. */
function transformed(graph: Graph, preprocessor: Preprocessor, given: string) {
  const { positions, inputs, missingCodes = [], missingIsZero, transform, normalScores } = preprocessor;
  const present = missingCodes.reduce(
    (sofar, { code, inputs: scope }) => {
      // Nothing equals NaN, so the code holds only in its own inputs.
      const codes = graph.constant(positions.map((_, j) => (!scope || scope.includes(j) ? code : NaN)));
      return graph.node("And", [sofar, graph.node("Not", [graph.node("Equal", [given, codes])])]);
    },
    graph.node("Equal", [given, given]),
  );
  let x = graph.node("Where", [present, given, 0]);
  let known = graph.node("Where", [present, 1, Number(Boolean(missingIsZero))]);
  if (takesLogarithm(transform)) x = graph.node("Log", [graph.node("Add", [x, 1])]);
  if (transform === "clr") {
    const [total, count] = [x, known].map((each) =>
      graph.node("MatMul", [each, graph.columnOfOnes(positions.length)]),
    );
    x = graph.node("Sub", [x, graph.node("Div", [total, count])]);
  }
  if (inputs)
    [x, known] = [x, known].map((each) =>
      graph.node("Gather", [each, graph.integers(inputs.kept)], { axis: 1 }),
    );
  if (normalScores) x = interpolated(graph, x, normalScores, "quantiles", "scores");
  return { values: x, known };
}

type Scale = "quantiles" | "scores";
type Column = Record<Scale, Float64Array>;

/** As `interpolate`, with two lists for each column: the first value, and each straight piece's rise as far as x goes along it. */
function interpolated(graph: Graph, x: string, columns: Column[], from: Scale, to: Scale): string {
  const pieces = columns.reduce((most, column) => Math.max(most, column[from].length - 1), 1);
  const table = (entry: (column: Column, piece: number) => number) => {
    const { values } = matrixOf(columns.length, pieces, (j, piece) => entry(columns[j], piece) || 0);
    return graph.constant(values, [columns.length, pieces]);
  };
  const step = (list: Float64Array, piece: number) => list[piece + 1] - list[piece];
  const beyond = graph.node("Sub", [
    graph.node("Unsqueeze", [x, graph.integers([2])]),
    table((column, piece) => column[from][piece]),
  ]);
  const along = graph.node("Min", [
    graph.node("Max", [beyond, 0]),
    table((column, piece) => step(column[from], piece)),
  ]);
  const slopes = table((column, piece) => step(column[to], piece) / step(column[from], piece));
  return graph.node("Add", [
    graph.node("MatMul", [graph.node("Mul", [along, slopes]), graph.constant(Array(pieces).fill(1))]),
    graph.constant(columns.map((column) => column[to][0])),
  ]);
}

/** From operations that every runtime has in float64. */
function activate(graph: Graph, activation: Layer["activation"], x: string): string {
  const sigmoid = (scale: number) =>
    graph.node("Div", [
      1,
      graph.node("Add", [1, graph.node("Exp", [graph.node("Min", [graph.node("Mul", [x, -scale]), 700])])]),
    ]);
  switch (activation) {
    case "exp":
      return graph.node("Exp", [x]);
    case "relu":
      return graph.node("Max", [x, 0]);
    case "sigmoid":
      return sigmoid(1);
    case "tanh":
      return graph.node("Sub", [graph.node("Mul", [sigmoid(2), 2]), 1]);
    case "cube-root": {
      // By Cardano, y = 3x / (u² + 1 + u⁻²), where u³ = |1.5x| + √(2.25x² + 1).
      const scaled = graph.node("Mul", [x, 1.5]);
      const root = graph.node("Sqrt", [graph.node("Add", [graph.node("Mul", [scaled, scaled]), 1])]);
      const square = graph.node("Pow", [graph.node("Add", [graph.node("Abs", [scaled]), root]), 2 / 3]);
      return graph.node("Div", [
        graph.node("Mul", [x, 3]),
        graph.node("Add", [graph.node("Add", [square, 1]), graph.node("Div", [1, square])]),
      ]);
    }
    default:
      return x;
  }
}
