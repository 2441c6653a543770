/**
 * Float64 algebra on matrices too large to handle in one go. It takes a tile at a time, so the work can be shared and
 * paused. Vectors are the rows of one row of tiles.
 */
import type { Matrix } from "./matrix";
import { lessProducts, sumOfProducts, times } from "./products";
import type { Steps } from "./steps";
import { type FactorRule, type MakeTile, whitenedTile } from "./tile-jobs";

/** A matrix cut into a grid. A row of the grid may stop short, and the tiles that it leaves out are zero. */
export type Tiles = Matrix[][];

/**
 * The Cholesky factor L of S + ridge · I, from S's lower triangle, which is emptied as it is used. Each tile on L's diagonal is
 * stored inverted, as a `whitener`. The factor then stands for the whitener W = L⁻¹, at half the cost of forming it.
 */
export function tiledCholesky(lower: Tiles, rule: FactorRule, make: MakeTile): Promise<Tiles> {
  async function factorRow(tiles: Matrix[], above: Promise<Matrix[]>[]) {
    const row: Matrix[] = [];
    for (const earlier of above) row.push(await make("whitenedTile", tiles.shift()!, row, await earlier));
    return [...row, await make("diagonalTile", tiles.shift()!, row, rule)];
  }
  const rows: Promise<Matrix[]>[] = [];
  for (const tiles of lower) rows.push(factorRow(tiles, [...rows]));
  return Promise.all(rows);
}

/** The number of whitened features in each tile. */
export function ranksOfFactor(factor: Tiles): number[] {
  return factor.map((row, i) => row[i].rows);
}

/** X · W′, by forward substitution. */
export function* whitened(x: Matrix[], factor: Tiles): Steps<Matrix[]> {
  const y: Matrix[] = [];
  for (const [i, row] of factor.entries()) {
    y.push(whitenedTile(x[i], y, row));
    yield;
  }
  return y;
}

/** Y · W, by back substitution. It turns weights of the whitened features into weights of the features themselves. */
export function* timesWhitener(y: Matrix[], factor: Tiles): Steps<Matrix[]> {
  const x: Matrix[] = [];
  for (let j = factor.length - 1; j >= 0; j--) {
    const below = factor.slice(j + 1).map((row) => row[j]);
    x.unshift(times(lessProducts(y[j], x, below), factor[j][j]));
    yield;
  }
  return x;
}

/** X · A, or X · A′ if `transposed`, for an A with no short rows. */
export function* timesTiles(x: Matrix[], a: Tiles, transposed = false): Steps<Matrix[]> {
  const result: Matrix[] = [];
  for (const tiles of transposed ? a : a[0].map((_, j) => a.map((row) => row[j]))) {
    result.push(sumOfProducts(x, tiles, transposed));
    yield;
  }
  return result;
}
