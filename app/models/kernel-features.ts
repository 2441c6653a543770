/**
 * Nyström features: φ(x) = W · k(landmarks, x), where W whitens the landmarks' own Gram matrix. Then φ(x) · φ(y) is
 * k(x, y) whenever x or y is a landmark, so with every training row as one, linear CCA on φ is exactly eq. 8.
 */
import type { Workspace } from "../backend/backend";
import { Blocks, sharedScratch } from "../backend/layout";
import type { Operation, Product, Table } from "../backend/operations";
import type { Input } from "../data/scaling";
import { matrixOf, plus, scaled, sideBySide, stacked, sum, type Matrix } from "../math/matrix";
import { sumOfProducts, times, timesTranspose } from "../math/products";
import type { MakeTile } from "../math/tile-jobs";
import { ranksOfFactor, tiledCholesky, type Tiles } from "../math/tiles";
import type { Layer } from "./encoder";
import type { GroupValues, LandmarkKernel } from "./kernel";

/** Added to the Gram matrix's diagonal. It bounds how far W can magnify float32's rounding of the kernel. */
const JITTER = 1e-5;

/** A smaller weight changes no feature. It may be subnormal in float32, which makes a processor many times slower. */
const LEAST_WEIGHT = 1e-20;

export class KernelFeatures {
  static async fit(kernel: LandmarkKernel, make: MakeTile): Promise<KernelFeatures> {
    const gram = await Promise.all(kernel.landmarks.map((_, i) => kernel.gramRow(i, make)));
    const count = sum(kernel.landmarks.map(({ rows }) => rows));
    const shares = kernel.landmarks.map(({ rows }) => matrixOf(1, rows, () => 1 / count));
    const means = gram.map((row, i) => {
      const along = sumOfProducts(shares, row, true);
      return gram
        .slice(i + 1)
        .reduce((mean, below, p) => plus(mean, times(shares[i + 1 + p], below[i])), along);
    });
    return new KernelFeatures(
      kernel,
      means,
      await tiledCholesky(gram, { ridge: JITTER, tolerance: 0 }, make),
    );
  }

  private constructor(
    readonly kernel: LandmarkKernel,
    /** The kernel's mean over the landmarks. It is taken out first, so that covariances are summed nearly centred. */
    private readonly means: Matrix[],
    /** The Gram matrix's `tiledCholesky`, which stands for W. */
    readonly factor: Tiles,
  ) {}

  /** The kernel as one layer, and then the layer that combines its centred values by these coefficients. */
  layers(coefficients: Matrix[]): Layer[] {
    const { layers } = this.kernel;
    const weights = sideBySide(coefficients);
    return [
      {
        ...layers[0],
        weights: stacked(layers.map((each) => each.weights)),
        bias: sideBySide(layers.map(({ bias }) => bias)),
      },
      { weights, bias: scaled(timesTranspose(sideBySide(this.means), weights), -1) },
    ];
  }

  async onRows(workspace: Workspace, input: Input): Promise<KernelRows> {
    return new KernelRows(workspace, await this.kernel.onRows(workspace, input, this.means), this.factor);
  }
}

/** Some rows on a back end, and the operations that give their features. */
export class KernelRows {
  private readonly partialSums: ((cols: number) => Table)[];

  constructor(
    private readonly workspace: Workspace,
    private readonly groups: GroupValues[],
    private readonly factor: Tiles,
  ) {
    this.partialSums = [sharedScratch(workspace), sharedScratch(workspace)];
  }

  /** By forward substitution, with a scratch table for each group of landmarks. */
  features(): { operations: Operation[]; tables: Table[] } {
    const tables = ranksOfFactor(this.factor).map((rank) => this.workspace.scratch(rank));
    const restTable = sharedScratch(this.workspace);
    const operations = this.groups.flatMap(({ operations, values }, i) => {
      const row = this.factor[i].map((tile, j) => asWeights(tile, j < i ? -1 : 1));
      const rest = i === 0 ? values : restTable(values.cols);
      return [
        ...operations,
        ...this.summedProducts(tables, row.slice(0, i), rest, values),
        ...this.summedProducts([rest], [row[i]], tables[i]),
      ];
    });
    return { operations, tables };
  }

  /** Puts in `out` what the `layers` with these coefficients give. */
  combination(coefficients: Matrix[], out: Table): Operation[] {
    const products = this.summedProducts(
      this.groups.map(({ values }) => values),
      coefficients,
      out,
    );
    return this.groups.flatMap(({ operations }, i) => [...operations, products[i]]);
  }

  /** out = start + Σ inputⱼ · tileⱼ′. */
  private summedProducts(inputs: Table[], tiles: Matrix[], out: Table, start?: Table): Product[] {
    const partial = (j: number) => this.partialSums[j % 2](out.cols);
    return tiles.map((tile, j) => ({
      kind: "product",
      input: inputs[j],
      weights: Blocks.holding(this.workspace, [tile]).blocks[0],
      transposed: true,
      plus: j === 0 ? start && { factor: 1, table: start } : { factor: 1, table: partial(j - 1) },
      out: j === tiles.length - 1 ? out : partial(j),
    }));
  }
}

function asWeights(tile: Matrix, sign: number): Matrix {
  const values = tile.values.slice();
  for (let i = 0; i < values.length; i++)
    values[i] = Math.abs(values[i]) < LEAST_WEIGHT ? 0 : sign * values[i];
  return { ...tile, values };
}
