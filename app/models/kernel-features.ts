/**
 * Nyström features: φ(x) = W · k(landmarks, x), where W whitens the landmarks' own Gram matrix. Then φ(x) · φ(y) is
 * k(x, y) whenever x or y is a landmark, so with every training row as one, linear CCA on φ is exactly eq. 8.
 */
import type { Workspace } from "../backend/backend";
import { Blocks } from "../backend/layout";
import type { Operation, Table } from "../backend/operations";
import type { Gate } from "../common/gate";
import type { Input } from "../data/scaling";
import {
  plusIdentity,
  scaled,
  sideBySide,
  stacked,
  sum,
  transpose,
  zeros,
  type Matrix,
} from "../math/matrix";
import { timesTranspose } from "../math/products";
import type { MakeTile } from "../math/tile-jobs";
import { tiledWhitener, type Tiles } from "../math/tiles";
import type { Layer } from "./encoder";
import type { LandmarkKernel } from "./kernel";

/** Added to the Gram matrix's diagonal. It bounds how far W can magnify float32's rounding of the kernel. */
const JITTER = 1e-5;

export class KernelFeatures {
  static async fit(kernel: LandmarkKernel, make: MakeTile, gate: Gate): Promise<KernelFeatures> {
    const count = sum(kernel.landmarks.map(({ rows }) => rows));
    const means = kernel.landmarks.map(({ rows }) => zeros(1, rows));
    const gram: Tiles = [];
    for (let i = 0; i < means.length; i++) {
      const row = kernel.gramRow(i);
      row.forEach(({ rows, cols, values }, j) => {
        const [down, along] = [means[j].values, means[i].values];
        for (let r = 0; r < rows; r++)
          for (let c = 0; c < cols; c++) {
            down[c] += values[r * cols + c] / count;
            if (j < i) along[r] += values[r * cols + c] / count;
          }
      });
      gram.push(row.with(i, plusIdentity(row[i], JITTER)));
      await gate.pass();
    }
    return new KernelFeatures(kernel, means, await tiledWhitener(gram, 0, make));
  }

  private constructor(
    readonly kernel: LandmarkKernel,
    /** The kernel's mean over the landmarks. It is taken out first, so that covariances are summed nearly centred. */
    private readonly means: Matrix[],
    readonly whitener: Tiles,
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

  /** Operations that put (kernel values) · M′ in `outs`, which has a table for each row of M's tiles. */
  async operations(workspace: Workspace, input: Input, map: Tiles, outs: Table[]): Promise<Operation[]> {
    const { operations, values } = await this.kernel.onRows(workspace, input, this.means);
    map.forEach((tiles, i) => {
      const { blocks } = Blocks.holding(workspace, tiles.map(transpose));
      const partial = [workspace.scratch(outs[i].cols), workspace.scratch(outs[i].cols)];
      blocks.forEach((weights, j) =>
        operations.push({
          kind: "product",
          input: values[j],
          weights,
          plus: j > 0 ? { factor: 1, table: partial[(j - 1) % 2] } : undefined,
          out: j === blocks.length - 1 ? outs[i] : partial[j % 2],
        }),
      );
    });
    return operations;
  }
}
