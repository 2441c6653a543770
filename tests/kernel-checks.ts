/** Each operation beside plain float64 loops, on one random shape. */
import { Blocks } from "../app/backend/layout";
import { ACTIVATIONS } from "../app/backend/operations";
import { matrixOf, transpose } from "../app/math/matrix";
import { tableOf } from "./backends";
import { expectClose, randomMatrix } from "./matrices";

export const EXACT = {
  "cube-root": { value: (x) => 2 * Math.sinh(Math.asinh(1.5 * x) / 3), slope: (y) => 1 / (1 + y * y) },
  tanh: { value: Math.tanh, slope: (y) => 1 - y * y },
  sigmoid: { value: (x) => 1 / (1 + Math.exp(-x)), slope: (y) => y * (1 - y) },
  relu: { value: (x) => Math.max(x, 0), slope: (y) => Number(y > 0) },
  linear: { value: (x) => x, slope: () => 1 },
};

const at = ({ cols, values }, row, col) => values[row * cols + col];
function over(count, term) {
  let total = 0;
  for (let index = 0; index < count; index++) total += term(index);
  return total;
}
const product = (a, b) => matrixOf(a.rows, b.cols, (i, j) => over(a.cols, (p) => at(a, i, p) * at(b, p, j)));

export async function checkKernels(workspace, random, [rows, inner, cols], trial, reshape = (x) => x) {
  const activation = ACTIVATIONS[trial % ACTIVATIONS.length];
  const label = `${rows} × ${inner} × ${cols}, ${activation}`;
  const [x, other] = [reshape(randomMatrix(random, rows, inner)), randomMatrix(random, rows, inner)];
  const [w, b] = [randomMatrix(random, inner, cols, inner ** -0.5), randomMatrix(random, 1, cols)];
  const [input, otherTable] = [await tableOf(workspace, x), await tableOf(workspace, other)];
  const given = new Blocks(workspace, [
    [1, cols],
    [inner, cols],
  ]);
  given.write([b, w]);
  const [bias, weights] = given.blocks;
  const sums = new Blocks(workspace, [
    [1, cols],
    [inner, cols],
    [1, cols],
    [cols, cols],
  ]);
  const [hidden, back, centred] = [
    workspace.scratch(cols),
    workspace.table(rows, inner),
    workspace.table(rows, cols),
  ];
  const layer = { kind: "product", input, weights, bias, activation, out: hidden };
  const epilogue = { plus: { factor: -0.5, table: input }, slope: { activation, output: otherTable } };

  const first = workspace.compile(rows, [
    layer,
    { kind: "product", input: hidden, weights, transposed: true, ...epilogue, out: back },
    { kind: "row-sum", input: hidden, into: sums.blocks[0] },
    { kind: "outer-sum", left: input, right: hidden, into: sums.blocks[1] },
    { kind: "row-sum", input: hidden, squared: true, into: sums.blocks[2] },
    { kind: "outer-sum", left: hidden, right: hidden, into: sums.blocks[3] },
  ]);
  // Twice, since each run must start its sums from zero.
  await first();
  await first();
  await workspace.compile(rows, [
    layer,
    { kind: "centre", input: hidden, sums: sums.blocks[0], out: centred },
  ])();

  const linear = product(x, w);
  const h = matrixOf(rows, cols, (i, j) => EXACT[activation].value(at(linear, i, j) + at(b, 0, j)));
  const down = product(h, transpose(w));
  const totals = matrixOf(1, cols, (_, j) => over(rows, (i) => at(h, i, j)));
  const [gotTotals, gotOuter, gotSquares, gotSymmetric] = await sums.read();
  // WGSL lets tanh and exp be a good deal less exact than arithmetic.
  const tolerance = activation === "tanh" || activation === "sigmoid" ? 1e-4 : 1e-5;
  expectClose(gotTotals, totals, tolerance, label);
  expectClose(gotOuter, product(transpose(x), h), tolerance, label);
  expectClose(gotSymmetric, product(transpose(h), h), tolerance, label);
  expectClose(
    gotSquares,
    matrixOf(1, cols, (_, j) => over(rows, (i) => at(h, i, j) ** 2)),
    tolerance,
    label,
  );
  expectClose(
    await workspace.readTable(back),
    matrixOf(
      rows,
      inner,
      (i, j) => (at(down, i, j) - 0.5 * at(x, i, j)) * EXACT[activation].slope(at(other, i, j)),
    ),
    tolerance,
    label,
  );
  const uncentred = (await workspace.readTable(centred)).map(
    (value, i) => value + totals.values[i % cols] / rows,
  );
  expectClose(uncentred, h, tolerance, label);
}
