/** A randomised SVD (Halko, Martinsson and Tropp, 2011), for rows that are too many and too wide for an exact one. */

import { type Matrix, matrixOf, plus, zeros } from "./matrix";
import { times, timesTranspose, transposeTimes } from "./products";
import type { Random } from "./random";
import { svd } from "./svd";
import { whitener } from "./whiten";

/** More directions than are wanted are followed, so that the last of those come out right. */
const SPARE = 16;
const PASSES = 2;

/** Orthonormal rows along which centred rows vary most. `blocks` gives all the rows again, each time it is called. */
export function principalDirections(
  blocks: () => Iterable<Matrix>,
  cols: number,
  count: number,
  random: Random,
): Matrix {
  const orthonormal = (a: Matrix) => times(whitener(timesTranspose(a, a), 1e-13), a);
  let directions = matrixOf(Math.min(cols, count + SPARE), cols, () => random.normal());
  for (let pass = 0; pass < PASSES; pass++) {
    let next = zeros(directions.rows, cols);
    for (const block of blocks()) next = plus(next, times(timesTranspose(directions, block), block));
    directions = orthonormal(orthonormal(next));
  }
  let gram = zeros(directions.rows, directions.rows);
  for (const block of blocks()) {
    const along = timesTranspose(directions, block);
    gram = plus(gram, timesTranspose(along, along));
  }
  return transposeTimes(svd(gram, count).u, directions);
}
