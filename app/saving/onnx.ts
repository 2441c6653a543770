/** One view's encoder as an ONNX model, from its file's values to its components. It computes in float64, as the lab does. */
import { titleOfColumn } from "../data/columns/source-columns";
import type { Preprocessor } from "../data/preprocessing/preprocessor";
import { type Matrix, transpose } from "../math/matrix";
import type { Layer } from "../models/encoder";
import { Graph, TYPES } from "./onnx-graph";

/** Beyond this many standard deviations from zero, float32 would round a feature visibly. */
const FAR_OFFSET = 100;

export function onnxOf(preprocessor: Preprocessor, layers: Layer[]): Uint8Array {
  const graph = new Graph();
  const { names, mean, factor, log1p, covariates, missingCodes } = preprocessor;
  const type = mean.some((each, j) => Math.abs(each * factor[j]) > FAR_OFFSET) ? TYPES.double : TYPES.float;
  const input = (name: string, cols: number) =>
    graph.node("Cast", [graph.port("input", name, type, cols)], { to: TYPES.double });
  const timesTranspose = (x: string, weights: Matrix) =>
    graph.node("MatMul", [x, graph.constant(transpose(weights).values, [weights.cols, weights.rows])]);

  let x = input("features", names.length);
  const known = (missingCodes ?? []).reduce(
    (sofar, code) => graph.node("And", [sofar, graph.node("Not", [graph.node("Equal", [x, code])])]),
    graph.node("Equal", [x, x]),
  );
  const filled = (values: string) => graph.node("Where", [known, values, 0]);
  if (log1p) x = graph.node("Log", [graph.node("Add", [x, 1])]);
  x = filled(graph.node("Sub", [x, graph.constant(mean)]));
  if (covariates) {
    const terms = graph.node("Sub", [
      input("covariates", covariates.terms.length),
      graph.constant(covariates.terms.map((term) => term.mean)),
    ]);
    x = graph.node("Sub", [x, timesTranspose(terms, covariates.coefficients)]);
    if (covariates.fillsAfter) x = filled(x);
  }
  x = graph.node("Mul", [x, graph.constant(factor)]);

  for (const { weights, bias, activation, power = 1, withSquaredLength } of layers) {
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
