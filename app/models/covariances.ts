import type { Pass, Workspace } from "../backend/backend";
import { Blocks, chunksOf } from "../backend/layout";
import { LARGEST_VALUE, type Operation, type Table } from "../backend/operations";
import type { Gate } from "../common/gate";
import { mapPair, type Pair, VIEWS } from "../common/pair";
import type { Cells } from "../data/views";
import {
  centred,
  type Matrix,
  matrixOf,
  meansOf,
  pickRows,
  plus,
  scaled,
  transpose,
  zeros,
} from "../math/matrix";
import { timesTranspose, transposeTimes } from "../math/products";
import type { Covariances } from "./cca";

const FLOAT32_NOISE = 1e-5;
const FLOAT64_NOISE = 1e-12;
const HOST_CHUNK_ROWS = 256;

/** H₁′H₁, H₂′H₂ and H₁′H₂, and then the column sums of H₁ and of H₂. */
type Moments = Matrix[];

function momentShapes([c1, c2]: Pair<number>) {
  return [
    [c1, c1],
    [c2, c2],
    [c1, c2],
    [1, c1],
    [1, c2],
  ] as const;
}

/** From summed products and column sums. The rows must be nearly centred: this takes out what is left of their means. */
export function covarianceFrom(products: Matrix, leftSums: Matrix, rightSums: Matrix, rows: number): Matrix {
  return scaled(plus(products, transposeTimes(leftSums, rightSums), -1 / rows), 1 / (rows - 1));
}

function covariancesFrom(moments: Moments, rows: number, noise: number): Covariances {
  const [first, second, cross, sum1, sum2] = moments;
  return {
    first: covarianceFrom(first, sum1, sum1, rows),
    second: covarianceFrom(second, sum2, sum2, rows),
    cross: covarianceFrom(cross, sum1, sum2, rows),
    noise,
  };
}

/** Covariances of two tables on a back end: one pass for the means, and one for the centred products. */
export class CovariancePasses {
  /** H̄₁ and H̄₂ for the chunk in hand, once the `centring` operations have run. */
  readonly centred: Pair<Table>;
  readonly centring: Operation[];
  private readonly moments: Blocks;
  private readonly sums: Blocks;
  private readonly passes: Pass[];

  /** `produce` fills `outputs`, and runs as part of the first pass. */
  constructor(
    workspace: Workspace,
    readonly rows: number,
    outputs: Pair<Table>,
    produce: Operation[] = [],
  ) {
    this.sums = Blocks.forSums(workspace, outputs);
    const sums = this.sums.blocks;
    this.centred = mapPair(outputs, ({ cols }) => workspace.scratch(cols));
    this.centring = VIEWS.map((v) => ({
      kind: "centre",
      input: outputs[v],
      sums: sums[v],
      out: this.centred[v],
    }));
    this.moments = new Blocks(workspace, momentShapes(mapPair(outputs, ({ cols }) => cols)));

    const [h1, h2] = this.centred;
    const [first, second, cross, sum1, sum2] = this.moments.blocks;
    this.passes = [
      workspace.compile(rows, [
        ...produce,
        ...VIEWS.map((v): Operation => ({ kind: "row-sum", input: outputs[v], into: sums[v] })),
      ]),
      workspace.compile(rows, [
        ...this.centring,
        { kind: "outer-sum", left: h1, right: h1, into: first },
        { kind: "outer-sum", left: h2, right: h2, into: second },
        { kind: "outer-sum", left: h1, right: h2, into: cross },
        { kind: "row-sum", input: h1, into: sum1 },
        { kind: "row-sum", input: h2, into: sum2 },
      ]),
    ];
  }

  /** `leftover` is the mean that float32 rounding left in each centred table. */
  async measure(): Promise<{ covariances: Covariances; leftover: Pair<Matrix> }> {
    for (const pass of this.passes) await pass();
    const [moments, sums] = await Promise.all([this.moments.read(), this.sums.read()]);
    return {
      covariances: {
        ...covariancesFrom(moments, this.rows, FLOAT32_NOISE),
        means: mapPair(VIEWS, (view) => scaled(sums[view], 1 / this.rows)),
      },
      leftover: mapPair(VIEWS, (view) => scaled(moments[3 + view], 1 / this.rows)),
    };
  }
}

/** Covariances wholly in float64, of rows whose means are small beside their spread. */
export async function hostCovariances(
  rows: number,
  cols: Pair<number>,
  rowsAt: (first: number, count: number) => Pair<Matrix>,
  gate: Gate,
): Promise<Covariances> {
  let moments = momentShapes(cols).map(([height, width]) => zeros(height, width));
  for (const { first, count } of chunksOf(rows, HOST_CHUNK_ROWS)) {
    const [h1, h2] = rowsAt(first, count).map(transpose);
    const ones = matrixOf(1, count, () => 1);
    const factors = [
      [h1, h1],
      [h2, h2],
      [h1, h2],
      [ones, h1],
      [ones, h2],
    ];
    moments = factors.map(([a, b], index) => plus(moments[index], timesTranspose(a, b)));
    await gate.pass();
  }
  return covariancesFrom(moments, rows, FLOAT64_NOISE);
}

/** Of some rows that are all at hand, in float64. */
export function covariancesOfRows(views: Pair<Cells>, rows: number[]): Covariances {
  const chosen = mapPair(views, (view) => pickRows(view, rows));
  const [h1, h2] = chosen.map(centred);
  const covariance = (a: Matrix, b: Matrix) => scaled(transposeTimes(a, b), 1 / (rows.length - 1));
  return {
    first: covariance(h1, h1),
    second: covariance(h2, h2),
    cross: covariance(h1, h2),
    means: mapPair(chosen, meansOf),
    noise: FLOAT64_NOISE,
  };
}

/** Far below where a GPU holds its values, so that any which have been held there show. NaN counts too. */
const SUSPECT_VALUE = LARGEST_VALUE / 1e5;

/** `power` is 2 for a matrix of products of values. */
export function isTooLarge({ values }: Matrix, power = 1): boolean {
  const limit = SUSPECT_VALUE ** power;
  return !values.every((value) => Math.abs(value) < limit);
}

export function hasBlownUp({ first, second, cross, means }: Covariances): boolean {
  return (
    [first, second, cross].some((each) => isTooLarge(each, 2)) ||
    Boolean(means?.some((each) => isTooLarge(each)))
  );
}
