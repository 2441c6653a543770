/** The lab's own entry, through the same code that a run uses. */
import type { Backend } from "../../app/backend/backend";
import { Blocks } from "../../app/backend/layout";
import { Gate } from "../../app/common/gate";
import { chunkShape } from "../../app/methods/dcca/plan";
import type { Matrix } from "../../app/math/matrix";
import { Dcca } from "../../app/models/dcca";
import { upload, uploadViews } from "../../app/models/upload";
import type { Entry, EvaluationProblem, Problem, ProductProblem } from "./problems";

export function labEntry(backend: Backend, problem: Problem): Promise<Entry> {
  return problem.kind === "evaluation" ? evaluation(backend, problem) : product(backend, problem);
}

async function evaluation(backend: Backend, problem: EvaluationProblem): Promise<Entry> {
  const shape = { ...chunkShape(problem.networks.flat()), rows: problem.inputs[0].view.rows };
  const workspace = backend.open(backend.chunkRows(shape), new Gate());
  const model = new Dcca(workspace, await uploadViews(workspace, problem.inputs), problem);
  model.parameters.write(problem.weights);
  let loss = NaN;
  return {
    async run() {
      // An optimiser moves the weights between evaluations, so no back end may count on having them already.
      workspace.combine(model.point, 1, [[0, model.gradient]]);
      ({ loss } = await model.evaluate());
      return workspace.dots([[model.gradient, model.gradient]]);
    },
    answer: async () => [[loss], ...(await model.gradients.read()).map(({ values }) => values)],
    dispose: () => workspace.dispose(),
    details: () => ({ bytes: backend.bytesInUse() }),
  };
}

async function product(backend: Backend, { a, b, transposed }: ProductProblem): Promise<Entry> {
  const shape = { rows: a.rows, largestMatrix: 392 * 512, widestRow: 512 };
  const workspace = backend.open(backend.chunkRows(shape), new Gate());
  const tableOf = (matrix: Matrix) =>
    upload(workspace, {
      view: { ...matrix, unit: 1 },
      scaling: { mean: new Float64Array(matrix.cols), factor: new Float64Array(matrix.cols).fill(1) },
    });
  const input = await tableOf(a);
  const marker = workspace.vector(4);
  const entry = (pass: () => Promise<void>, answer: () => Promise<ArrayLike<number>>): Entry => ({
    run: () => pass().then(() => workspace.read(marker)),
    answer: async () => [await answer()],
    dispose: () => workspace.dispose(),
    details: () => ({}),
  });

  if (transposed === "a") {
    const sum = new Blocks(workspace, [[a.cols, b.cols]]);
    const pass = workspace.compile(a.rows, [
      { kind: "outer-sum", left: input, right: await tableOf(b), into: sum.blocks[0] },
    ]);
    return entry(pass, async () => (await sum.read())[0].values);
  }
  const weights = new Blocks(workspace, [[b.rows, b.cols]]);
  weights.write([b]);
  const out = workspace.table(a.rows, transposed ? b.rows : b.cols);
  const pass = workspace.compile(a.rows, [
    { kind: "product", input, weights: weights.blocks[0], transposed: transposed === "b", out },
  ]);
  return entry(pass, () => workspace.readTable(out));
}
