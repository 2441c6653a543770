import type { Gate } from "../common/gate";
import { type Matrix, matrixOf, plus, rowsFrom, scaleColumns, transpose } from "./matrix";
import { times, transposeTimes } from "./products";
import { Random } from "./random";
import { svd } from "./svd";
import { tiledProduct, type Tiles } from "./tiles";
import { whitener } from "./whiten";

/** Spare vectors widen the gap on which convergence depends. */
const SPARE = 50;
/** Convergence is slow only among nearly equal eigenvalues, where one choice of vectors is as good as another. */
const MOST_STEPS = 40;
const RESIDUAL = 1e-5;
/** As a share of the largest eigenvalue. */
const NEGLIGIBLE = 1e-7;

/**
 * Up to `count` leading eigenvalues of a positive semi-definite matrix, with a row for each vector, by subspace
 * iteration. Eigenvalues of zero are left out.
 */
export async function leadingVectors(
  a: Tiles,
  count: number,
  gate: Gate,
): Promise<{ values: number[]; vectors: Matrix[] }> {
  const random = new Random(0);
  const gram = async (x: Matrix[], y: Matrix[]) => (await tiledProduct([x], [y], gate))[0][0];
  let next = a.map(([{ rows }]) => matrixOf(2 * count + SPARE, rows, () => random.normal()));

  for (let step = 1; ; step++) {
    const orthonormalise = whitener(await gram(next, next), 1e-12);
    const basis = next.map((tile) => times(orthonormalise, tile));
    const [images] = await tiledProduct([basis], a, gate);
    const { u, values } = svd(await gram(images, basis), Infinity);
    const [vectors, mapped] = [basis, images].map((tiles) => tiles.map((tile) => transposeTimes(u, tile)));

    const wanted = [...values.subarray(0, count)].filter((value) => value > NEGLIGIBLE * values[0]);
    const leading = (tile: Matrix) => rowsFrom(tile, 0, wanted.length);
    const residuals = mapped.map((tile, p) =>
      plus(leading(tile), scaleRows(leading(vectors[p]), wanted), -1),
    );
    const squares = await gram(residuals, residuals);
    const converged = wanted.every(
      (value, i) => squares.values[i * (wanted.length + 1)] <= (RESIDUAL * value) ** 2,
    );
    if (converged || step === MOST_STEPS) return { values: wanted, vectors: vectors.map(leading) };
    // The shift centres the unwanted eigenvalues on zero, so that they die out sooner.
    next = mapped.map((tile, p) => plus(tile, vectors[p], -values[values.length - 1] / 2));
  }
}

function scaleRows(a: Matrix, factors: number[]): Matrix {
  return transpose(scaleColumns(transpose(a), factors));
}
