/** Float64 algebra on matrices too large to handle in one go. It makes a tile at a time, so the work can be shared and paused. */
import { type Matrix, plus, scaled, transpose } from "./matrix";
import type { MakeTile } from "./tile-jobs";

/** A matrix cut into a grid. A row of the grid may stop short, and the tiles that it leaves out are zero. */
export type Tiles = Matrix[][];

/** A · B′. */
export async function tiledProduct(a: Tiles, b: Tiles, make: MakeTile): Promise<Tiles> {
  // A tile that meets only zeros is not sent.
  const entry = (x: Matrix[], y: Matrix[]) =>
    make("sumTimesTranspose", x.slice(0, y.length), y.slice(0, x.length));
  const made = await Promise.all(
    a.map((row, i) => Promise.all((a === b ? b.slice(0, i + 1) : b).map((other) => entry(row, other)))),
  );
  return made.map((row, i) => b.map((_, j) => row[j] ?? transpose(made[j][i])));
}

/** A · W, for A of one row of tiles and a lower-triangular W. */
export function timesLower(a: Matrix[], w: Tiles, make: MakeTile): Promise<Matrix[]> {
  const column = (j: number) => w.slice(j, a.length).map((row) => transpose(row[j]));
  return Promise.all(a.map((_, j) => make("sumTimesTranspose", a.slice(j), column(j))));
}

/** As `whitener`, from the lower triangle of a covariance. The result is lower-triangular in tiles. */
export async function tiledWhitener(lower: Tiles, tolerance: number, make: MakeTile): Promise<Tiles> {
  const w: Tiles = [[await make("whitener", lower[0][0], tolerance)]];
  for (const row of lower.slice(1)) {
    // This row of the Cholesky factor is its covariance with the features already whitened.
    const [factor] = await tiledProduct([row.slice(0, -1)], w, make);
    const rest = plus(row[w.length], await make("sumTimesTranspose", factor, factor), -1);
    const diagonal = await make("whitener", rest, tolerance);
    const [explained] = await tiledProduct(
      [[scaled(diagonal, -1)]],
      factor.map((tile) => [transpose(tile)]),
      make,
    );
    w.push([...(await timesLower(explained, w, make)), diagonal]);
  }
  return w;
}
