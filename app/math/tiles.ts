/** Float64 algebra on matrices too large to handle in one go. Each step makes one tile, so the work can be paused. */
import type { Gate } from "../common/gate";
import { type Matrix, plus, scaled, transpose } from "./matrix";
import { sumTimesTranspose, times } from "./products";
import { whitener } from "./whiten";

/** A matrix cut into a grid. A row of the grid may stop short, and the tiles that it leaves out are zero. */
export type Tiles = Matrix[][];

/** Σ aₚ · bₚ′ over the tiles that both rows have. */
async function rowProduct(a: Matrix[], b: Matrix[], gate: Gate): Promise<Matrix> {
  await gate.pass();
  return sumTimesTranspose(a, b);
}

/** A · B′. */
export async function tiledProduct(a: Tiles, b: Tiles, gate: Gate): Promise<Tiles> {
  const result: Tiles = a.map(() => []);
  for (let i = 0; i < a.length; i++) {
    for (let j = 0; j < b.length; j++)
      result[i][j] = a === b && j < i ? transpose(result[j][i]) : await rowProduct(a[i], b[j], gate);
  }
  return result;
}

/** A · W, for A of one row of tiles and a lower-triangular W. */
export async function timesLower(a: Matrix[], w: Tiles, gate: Gate): Promise<Matrix[]> {
  const result: Matrix[] = [];
  for (let j = 0; j < a.length; j++) {
    const column = w.slice(j, a.length).map((row) => transpose(row[j]));
    result.push(await rowProduct(a.slice(j), column, gate));
  }
  return result;
}

/** As `whitener`, from the lower triangle of a covariance. The result is lower-triangular in tiles. */
export async function tiledWhitener(lower: Tiles, tolerance: number, gate: Gate): Promise<Tiles> {
  const w: Tiles = [];
  for (const [i, row] of lower.entries()) {
    if (i === 0) {
      w.push([whitener(row[0], tolerance)]);
      continue;
    }
    // This row of the Cholesky factor is its covariance with the features already whitened.
    const [factor] = await tiledProduct([row.slice(0, i)], w, gate);
    const diagonal = whitener(plus(row[i], await rowProduct(factor, factor, gate), -1), tolerance);
    const explained = factor.map((tile) => scaled(times(diagonal, tile), -1));
    w.push([...(await timesLower(explained, w, gate)), diagonal]);
  }
  return w;
}
