import type { Pass, Workspace } from "../backend/backend";
import { Blocks, type Shape, chunksOf } from "../backend/layout";
import { LARGEST_VALUE, type Operation, type Table } from "../backend/operations";
import type { Gate } from "../common/gate";
import type { Pair } from "../common/pair";
import { type Views, eachPair } from "../common/views";
import type { Cells } from "../data/views";
import {
  type Matrix,
  centred,
  matrixOf,
  meansOf,
  pickRows,
  plus,
  scaled,
  transpose,
  zeros,
} from "../math/matrix";
import { timesTranspose, transposeTimes } from "../math/products";
import type { ViewCovariances } from "./multiset";

const FLOAT32_NOISE = 1e-5;
const FLOAT64_NOISE = 1e-12;
const HOST_CHUNK_ROWS = 256;

/** Each Hᵢ′Hᵢ, then Hᵢ′Hⱼ for each pair, and then the column sums of each Hᵢ. */
type Moments = Matrix[];

/** The two factors of each product among the moments. */
function factorsOf<T>(views: Views<T>): Pair<T>[] {
  return [...views.map((each) => [each, each] as const), ...eachPair(views)];
}

function momentShapes(cols: Views<number>): Shape[] {
  return [...factorsOf(cols), ...cols.map((each): Shape => [1, each])];
}

/** Turns summed products into a covariance, in place. The rows must be nearly centred: this takes out what is left of their means. */
export function covarianceFrom(products: Matrix, leftSums: Matrix, rightSums: Matrix, rows: number): Matrix {
  const [{ cols, values }, left, right] = [products, leftSums.values, rightSums.values];
  const [centring, scale] = [-1 / rows, 1 / (rows - 1)];
  for (let i = 0, at = 0; i < left.length; i++)
    for (let j = 0; j < cols; j++, at++) values[at] = (values[at] + centring * (left[i] * right[j])) * scale;
  return products;
}

function covariancesFrom(moments: Moments, views: number, rows: number) {
  const covariances = factorsOf(moments.slice(-views)).map(([left, right], index) =>
    covarianceFrom(moments[index], left, right, rows),
  );
  return { within: covariances.slice(0, views), cross: covariances.slice(views) };
}

/** Covariances of some tables on a back end: one pass for the means, and one for the centred products. */
export class CovariancePasses {
  /** Each H̄ᵢ for the chunk in hand, once the `centring` operations have run. */
  readonly centred: Views<Table>;
  readonly centring: Operation[];
  private readonly moments: Blocks;
  private readonly sums: Blocks;
  private readonly passes: Pass[];

  /** `produce` fills `outputs`, and runs as part of the first pass. */
  constructor(
    workspace: Workspace,
    readonly rows: number,
    outputs: Views<Table>,
    produce: Operation[] = [],
  ) {
    this.sums = Blocks.forSums(workspace, outputs);
    const sums = this.sums.blocks;
    this.centred = outputs.map(({ cols }) => workspace.scratch(cols));
    this.centring = outputs.map((input, v) => ({
      kind: "centre",
      input,
      sums: sums[v],
      out: this.centred[v],
    }));
    this.moments = new Blocks(workspace, momentShapes(outputs.map(({ cols }) => cols)));

    const [{ blocks }, products] = [this.moments, factorsOf(this.centred)];
    this.passes = [
      workspace.compile(rows, [
        ...produce,
        ...outputs.map((input, v): Operation => ({ kind: "row-sum", input, into: sums[v] })),
      ]),
      workspace.compile(rows, [
        ...this.centring,
        ...products.map(([left, right], i): Operation => ({
          kind: "outer-sum",
          left,
          right,
          into: blocks[i],
        })),
        ...this.centred.map((input, v): Operation => ({
          kind: "row-sum",
          input,
          into: blocks[products.length + v],
        })),
      ]),
    ];
  }

  /** `leftover` is the mean that float32 rounding left in each centred table. */
  async measure(): Promise<{ covariances: ViewCovariances; leftover: Views<Matrix> }> {
    for (const pass of this.passes) await pass();
    const [moments, sums] = await Promise.all([this.moments.read(), this.sums.read()]);
    return {
      covariances: {
        ...covariancesFrom(moments, sums.length, this.rows),
        means: sums.map((each) => scaled(each, 1 / this.rows)),
        noise: FLOAT32_NOISE,
      },
      leftover: moments.slice(-sums.length).map((each) => scaled(each, 1 / this.rows)),
    };
  }
}

/** Covariances wholly in float64, of rows whose means are small beside their spread. */
export async function hostCovariances(
  rows: number,
  cols: Views<number>,
  rowsAt: (first: number, count: number) => Views<Matrix>,
  gate: Gate,
): Promise<ViewCovariances> {
  let moments = momentShapes(cols).map(([height, width]) => zeros(height, width));
  for (const { first, count } of chunksOf(rows, HOST_CHUNK_ROWS)) {
    const views = rowsAt(first, count).map(transpose);
    const ones = matrixOf(1, count, () => 1);
    const factors = [...factorsOf(views), ...views.map((each) => [ones, each])];
    moments = factors.map(([a, b], index) => plus(moments[index], timesTranspose(a, b)));
    await gate.pass();
  }
  const means = cols.map((each) => zeros(1, each));
  return { ...covariancesFrom(moments, cols.length, rows), means, noise: FLOAT64_NOISE };
}

/** Of some rows that are all at hand, in float64. */
export function covariancesOfRows(views: Views<Cells>, rows: number[]): ViewCovariances {
  const chosen = views.map((view) => pickRows(view, rows));
  const h = chosen.map(centred);
  const covariance = (a: Matrix, b: Matrix) => scaled(transposeTimes(a, b), 1 / (rows.length - 1));
  return {
    within: h.map((each) => covariance(each, each)),
    cross: eachPair(h).map((pair) => covariance(...pair)),
    means: chosen.map(meansOf),
    noise: FLOAT64_NOISE,
  };
}

/** Far below where a GPU holds its values, so that any which have been held there show. NaN counts too. */
const SUSPECT_VALUE = LARGEST_VALUE / 1e5;

/** `power` is 2 for a matrix of products of values. */
export function isTooLarge({ values }: Matrix, power = 1): boolean {
  const limit = SUSPECT_VALUE ** power;
  for (let i = 0; i < values.length; i++) if (!(Math.abs(values[i]) < limit)) return true;
  return false;
}

export function hasBlownUp({ within, cross, means }: ViewCovariances): boolean {
  return [...within, ...cross].some((each) => isTooLarge(each, 2)) || means.some((each) => isTooLarge(each));
}
