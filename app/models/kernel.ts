/**
 * The kernels of §4.2 and §4.3, between rows and a set of landmark rows:
 *
 *   RBF  k(x, l) = exp(−‖x − l‖² / 2σ²)        polynomial  k(x, l) = (x · l + c)ᵈ
 *
 * Each is a function of one inner product once ‖x‖² is appended to x, so a back end computes it as a layer.
 */
import type { Workspace } from "../backend/backend";
import { Blocks, sharedScratch } from "../backend/layout";
import type { Operation, Table } from "../backend/operations";
import { type Input, writeScaled } from "../data/scaling";
import {
  type Matrix,
  matrixOf,
  pickRows,
  scaled,
  sideBySide,
  squaredLengths,
  stacked,
  sum,
  transpose,
  zeros,
} from "../math/matrix";
import type { MakeTile } from "../math/tile-jobs";
import { appendSquaredLength, addBiasAndActivate, type Layer } from "./encoder";
import { LANDMARK_GROUP } from "./kernel-size";
import { upload } from "./upload";

export type Kernel = { name: "rbf"; bandwidth: number } | { name: "poly"; degree: number; offset: number };

/** The given rows, in groups of nearly equal size. */
export function landmarksOf(input: Input, rows: Int32Array): Matrix[] {
  const groups = Math.ceil(rows.length / LANDMARK_GROUP);
  const { cols } = input.view;
  return Array.from({ length: groups }, (_, group) => {
    const members = rows.filter((_, index) => index % groups === group);
    const matrix = zeros(members.length, cols);
    members.forEach((row, i) => writeScaled(input, row, 1, matrix.values.subarray(i * cols), cols));
    return matrix;
  });
}

/**
 * The same rows in groups of the same sizes. A polynomial's values grow so fast that an outlying landmark, unless it
 * comes first, swamps every earlier landmark's feature, and float32 then loses the rest of them.
 */
function longestFirst(groups: Matrix[]): Matrix[] {
  const all = stacked(groups);
  const lengths = squaredLengths(all);
  const order = [...lengths.keys()].sort((a, b) => lengths[b] - lengths[a]);
  return groups.map(({ rows }) => pickRows(all, order.splice(0, rows)));
}

/** The operations leave one group's kernel values in a scratch table, until the next group's have run. */
export interface GroupValues {
  operations: Operation[];
  values: Table;
}

/** A kernel against fixed landmarks. Its values are divided by `unit`, so that they are near 1 whatever the data. */
export class LandmarkKernel {
  readonly landmarks: Matrix[];
  readonly unit: number;
  /** The most directions in which the kernel's features can vary. A polynomial has one for each monomial. */
  readonly dimensions: number = Infinity;
  /** One for each group of landmarks. */
  readonly layers: Layer[];

  constructor(kernel: Kernel, given: Matrix[]) {
    const rbf = kernel.name === "rbf";
    const landmarks = (this.landmarks = rbf ? given : longestFirst(given));
    const lengths = landmarks.map(squaredLengths);
    const scale = rbf
      ? kernel.bandwidth ** 2
      : sum(lengths.flat()) / lengths.flat().length + kernel.offset || 1;
    this.unit = rbf ? 1 : scale ** kernel.degree;
    if (!rbf) {
      let monomials = 1;
      for (let d = 1; d <= kernel.degree; d++) monomials = (monomials * (landmarks[0].cols + d)) / d;
      this.dimensions = monomials - 1;
    }
    this.layers = landmarks.map((points, group) => ({
      ...(rbf ? { activation: "exp" } : { power: kernel.degree }),
      withSquaredLength: true,
      weights: scaled(sideBySide([points, matrixOf(points.rows, 1, () => (rbf ? -0.5 : 0))]), 1 / scale),
      bias: matrixOf(1, points.rows, (_, i) => (rbf ? -0.5 * lengths[group][i] : kernel.offset) / scale),
    }));
  }

  /** The kernel between one group of landmarks and each group up to it, in float64. */
  gramRow(group: number, make: MakeTile): Promise<Matrix[]> {
    const x = appendSquaredLength(this.landmarks[group]);
    return Promise.all(
      this.layers
        .slice(0, group + 1)
        .map(async (layer) => addBiasAndActivate(layer, await make("timesTranspose", x, layer.weights))),
    );
  }

  /** Uploads the rows, and gives each group's kernel values on them, less `means`. */
  async onRows(workspace: Workspace, input: Input, means: Matrix[]): Promise<GroupValues[]> {
    const { rows, cols } = input.view;
    function withSquaredLength(row: Float32Array) {
      let length = 0;
      for (let j = 0; j < cols; j++) length += row[j] * row[j];
      row[cols] = length;
    }
    const table = await upload(workspace, input, withSquaredLength, 1);
    const [rawTable, centredTable] = [sharedScratch(workspace), sharedScratch(workspace)];
    return this.layers.map(({ weights, bias, activation, power }, group) => {
      const sums = scaled(means[group], rows);
      const { blocks } = Blocks.holding(workspace, [transpose(weights), bias, sums]);
      const [raw, values] = [rawTable(bias.cols), centredTable(bias.cols)];
      const operations: Operation[] = [
        { kind: "product", input: table, weights: blocks[0], bias: blocks[1], activation, power, out: raw },
        { kind: "centre", input: raw, sums: blocks[2], out: values },
      ];
      return { operations, values };
    });
  }
}
