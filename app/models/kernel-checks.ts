/** Checks of single kernels against float64, for the self-check. */
import { PICK, type Backend, type Crop, type Workspace } from "../backend/backend";
import { Blocks } from "../backend/layout";
import type { Product } from "../backend/operations";
import { Gate } from "../common/gate";
import { at, dot, matrixOf, plus, rowOf, type Matrix } from "../math/matrix";
import { gridSize } from "../math/patches";
import { times, timesTranspose, transposeTimes } from "../math/products";
import { Random } from "../math/random";
import { clamp } from "../math/statistics";
import { asInput, upload, type UploadedViews } from "./upload";

export interface Check {
  name: string;
  /** The largest difference, as a share of the largest true value. */
  error: number;
  passed: boolean;
}

/** Float32 gives about 1e-5, and a GPU's own tanh and exp somewhat more. */
const TOLERANCE = 2e-3;

export function compared(name: string, found: ArrayLike<number>, expected: ArrayLike<number>): Check {
  let [worst, size] = [0, 0];
  for (let i = 0; i < expected.length; i++) {
    worst = Math.max(worst, Math.abs(found[i] - expected[i]));
    size = Math.max(size, Math.abs(expected[i]));
  }
  return { name, error: worst / size, passed: worst <= TOLERANCE * size };
}

/** The exponential and the power, which only kernel CCA uses. */
export async function checkKernelLayers(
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

export async function checkVectors(workspace: Workspace, values: Matrix): Promise<Check[]> {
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

/** Large enough that every tile has whole workgroups and ragged edges, and that a staged one is used. */
const [ROWS, INNER, COLS] = [75, 69, 70];

/** Each shape of product, with all that can follow it, on one of the kernels that the sizes can choose. */
export async function checkProducts(
  { name, open }: NonNullable<Backend["variants"]>[number],
  draw: (rows: number, cols: number) => Matrix,
): Promise<Check[]> {
  const workspace = open(128, new Gate());
  try {
    const [x, d, w, b] = [draw(ROWS, INNER), draw(ROWS, COLS), draw(INNER, COLS), draw(1, COLS)];
    const tableOf = (matrix: Matrix) => upload(workspace, asInput({ ...matrix, unit: 1 }));
    const [input, delta] = [await tableOf(x), await tableOf(d)];
    const [[bias, weights], gradient] = [
      Blocks.holding(workspace, [b, w]).blocks,
      new Blocks(workspace, [[INNER, COLS]]),
    ];
    const [above, below] = [workspace.table(ROWS, COLS), workspace.table(ROWS, INNER)];
    await workspace.compile(ROWS, [
      {
        kind: "product",
        input,
        weights,
        bias,
        plus: { factor: 2, table: delta },
        activation: "relu",
        out: above,
      },
      {
        kind: "product",
        input: delta,
        weights,
        transposed: true,
        slope: { activation: "relu", output: input },
        out: below,
      },
      { kind: "outer-sum", left: input, right: delta, into: gradient.blocks[0] },
    ])();
    const [forward, backward, [sums]] = await Promise.all([
      workspace.readTable(above),
      workspace.readTable(below),
      gradient.read(),
    ]);
    return [
      compared(
        `a forward product on ${name}`,
        forward,
        plus(times(x, w), d, 2).values.map((value, i) => Math.max(0, value + b.values[i % COLS])),
      ),
      compared(
        `a backward product on ${name}`,
        backward,
        timesTranspose(d, w).values.map((value, i) => (x.values[i] > 0 ? value : 0)),
      ),
      compared(`a weight gradient on ${name}`, sums.values, transposeTimes(x, d).values),
    ];
  } finally {
    workspace.dispose();
  }
}

/** The second of two batches with noise, of whole rows and of crops. */
export async function checkBatches(workspace: Workspace, x: Matrix, random: Random): Promise<Check[]> {
  const rows = x.rows >> 1;
  const draws = (length: number) => Array.from({ length }, () => random.normal());
  const picks = Int32Array.from({ length: 2 * PICK.length * rows }, (_, i) =>
    i % PICK.length < PICK.top ? random.below(x.rows) : random.below(7) - 2,
  );

  async function check(
    name: string,
    source: Matrix,
    cols: number,
    valueAt: (pick: Int32Array, col: number) => number,
    crop?: Crop,
  ) {
    const pool = () => Float32Array.from(draws(x.rows + cols));
    const [table, noise] = [workspace.table(rows, cols), { factors: pool(), normals: pool(), spread: 0.5 }];
    const write = (row: number, out: Float32Array) => out.set(rowOf(source, row));
    const batches = await workspace.batches(table, rows, {
      rows: x.rows,
      cols: source.cols,
      write,
      crop,
      noise,
    });
    batches.plan(picks);
    await batches.load(1);
    batches.release();
    const expected = matrixOf(rows, cols, (i, j) => {
      const pick = picks.subarray(PICK.length * (rows + i));
      const [factor, normal] = [noise.factors[pick[PICK.factors] + j], noise.normals[pick[PICK.normals] + j]];
      return valueAt(pick, j) * factor + noise.spread * normal;
    });
    return compared(name, await workspace.readTable(table), expected.values);
  }

  // The corners lie from −2 to 4, so crops pass each of the picture's edges.
  const [picture, height, width] = [{ height: 4, width: 7, channels: 3 }, 3, 5];
  const cols = gridSize({ ...picture, height, width });
  const pixels = matrixOf(x.rows, gridSize(picture), () => random.normal());
  const crop = {
    picture,
    width,
    mean: Float64Array.from(draws(cols)),
    factor: Float64Array.from(draws(cols)),
  };
  function cropped(pick: Int32Array, j: number) {
    const pixel = Math.floor(j / picture.channels);
    const down = clamp(pick[PICK.top] + Math.floor(pixel / width), 0, picture.height - 1);
    const across = clamp(pick[PICK.left] + (pixel % width), 0, picture.width - 1);
    const place = (down * picture.width + across) * picture.channels + (j % picture.channels);
    return (at(pixels, pick[PICK.row], place) - crop.mean[j]) * crop.factor[j];
  }
  return [
    await check("a batch with noise", x, x.cols, (pick, j) => at(x, pick[PICK.row], j)),
    await check("a batch of shifted pictures", pixels, cols, cropped, crop),
  ];
}
