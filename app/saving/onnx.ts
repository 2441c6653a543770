/** One view's encoder as an ONNX model, from its file's values to its components. It computes in float64, as the lab does. */
import { titleOfColumn } from "../data/columns/source-columns";
import {
  inputNames,
  type NormalScores,
  type Preprocessor,
  takesLogarithm,
} from "../data/preprocessing/preprocessor";
import { type Matrix, matrixOf, transpose } from "../math/matrix";
import type { Layer } from "../models/encoder";
import { Graph, TYPES } from "./onnx-graph";

/** Beyond this many standard deviations from zero, float32 would round a feature visibly. */
const FAR_OFFSET = 100;

export function onnxOf(preprocessor: Preprocessor, layers: Layer[]): Uint8Array {
  const graph = new Graph();
  const [{ mean, factor, covariates }, names] = [preprocessor, inputNames(preprocessor)];
  // Close quantiles make a normal score steep, and a code must be met exactly.
  const exact =
    preprocessor.normalScores ?? preprocessor.missingCodes?.find(({ code }) => code !== Math.fround(code));
  const type =
    exact || mean.some((each, j) => Math.abs(each * factor[j]) > FAR_OFFSET) ? TYPES.double : TYPES.float;
  const input = (name: string, cols: number) =>
    graph.node("Cast", [graph.port("input", name, type, cols)], { to: TYPES.double });
  const timesTranspose = (x: string, weights: Matrix) =>
    graph.node("MatMul", [x, graph.constant(transpose(weights).values, [weights.cols, weights.rows])]);

  const { values, known } = transformed(graph, preprocessor, input("features", names.length));
  const filled = (each: string) => graph.node("Where", [graph.node("Greater", [known, 0]), each, 0]);
  let x = filled(graph.node("Sub", [values, graph.constant(mean)]));
  if (covariates) {
    const terms = graph.node("Sub", [
      input("covariates", covariates.terms.length),
      graph.constant(covariates.terms.map((term) => term.mean)),
    ]);
    x = graph.node("Sub", [x, timesTranspose(terms, covariates.coefficients)]);
    if (covariates.fillsAfter) x = filled(x);
  }
  x = graph.node("Mul", [x, graph.constant(factor)]);

  for (const { weights, bias, activation, power = 1, withSquaredLength, limits } of layers) {
    if (limits)
      x = graph.node("Min", [
        graph.node("Max", [x, graph.constant(limits.map((limit) => -limit))]),
        graph.constant(limits),
      ]);
    if (withSquaredLength)
      x = graph.node(
        "Concat",
        [
          x,
          graph.node("MatMul", [
            graph.node("Mul", [x, x]),
            graph.constant(Array(weights.cols - 1).fill(1), [weights.cols - 1, 1]),
          ]),
        ],
        { axis: 1 },
      );
    x = activate(
      graph,
      activation,
      graph.node("Add", [timesTranspose(x, weights), graph.constant(bias.values)]),
    );
    if (power !== 1) x = graph.node("Pow", [x, power]);
  }
  graph.node(
    "Cast",
    [x],
    { to: TYPES.float },
    graph.port("output", "components", TYPES.float, layers[layers.length - 1].weights.rows),
  );
  const terms = covariates?.terms.map((term) => [titleOfColumn(term), term.level ?? []].flat().join("="));
  return graph.model("encoder", {
    features: JSON.stringify(names),
    ...(terms && { covariates: JSON.stringify(terms) }),
  });
}

/** The features' values after their transform, and for each a 1 where it is known and a 0 where it is missing. */
function transformed(graph: Graph, preprocessor: Preprocessor, given: string) {
  const { positions, inputs, missingCodes = [], missingIsZero, transform, normalScores } = preprocessor;
  const ones = (...dims: number[]) => graph.constant(Array(dims[0]).fill(1), dims);
  const whole = (numbers: number[]) => graph.node("Cast", [graph.constant(numbers)], { to: TYPES.int64 });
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
    const [total, count] = [x, known].map((each) => graph.node("MatMul", [each, ones(positions.length, 1)]));
    x = graph.node("Sub", [x, graph.node("Div", [total, count])]);
  }
  if (inputs)
    [x, known] = [x, known].map((each) => graph.node("Gather", [each, whole(inputs.kept)], { axis: 1 }));
  if (normalScores) {
    // The first score, and each straight piece's rise as far as the value goes along it.
    const pieces = normalScores.reduce((most, { scores }) => Math.max(most, scores.length - 1), 1);
    const table = (entry: (each: NormalScores, piece: number) => number) =>
      graph.constant(
        matrixOf(normalScores.length, pieces, (j, piece) => entry(normalScores[j], piece) || 0).values,
        [normalScores.length, pieces],
      );
    const step = (list: Float64Array, piece: number) => list[piece + 1] - list[piece];
    const beyond = graph.node("Sub", [
      graph.node("Unsqueeze", [x, whole([2])]),
      table(({ quantiles }, piece) => quantiles[piece]),
    ]);
    const along = graph.node("Min", [
      graph.node("Max", [beyond, 0]),
      table(({ quantiles }, piece) => step(quantiles, piece)),
    ]);
    const rises = graph.node("Mul", [
      along,
      table(({ quantiles, scores }, piece) => step(scores, piece) / step(quantiles, piece)),
    ]);
    x = graph.node("Add", [
      graph.node("MatMul", [rises, ones(pieces)]),
      graph.constant(normalScores.map(({ scores }) => scores[0])),
    ]);
  }
  return { values: x, known };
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
