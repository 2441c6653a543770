import { Gate } from "../common/gate";
import { matrixOf, plus, rowsFrom, scaleColumns, scaled, transpose, type Matrix } from "./matrix";
import { times, transposeTimes } from "./products";
import { Random } from "./random";
import { svd } from "./svd";
import { tileMaker } from "./tile-jobs";
import { tiledProduct, type Tiles } from "./tiles";
import { whitener } from "./whiten";

/** Spare vectors widen the gap on which convergence depends. */
const SPARE = 20;
/** Convergence is slow only among nearly equal eigenvalues, where one choice of vectors is as good as another. */
const MOST_PRODUCTS = 60;
/** The leading vector may outgrow the others by this factor before they are made orthogonal again, and rounding loses none. */
const [MOST_DEGREE, MOST_GROWTH] = [6, 1e5];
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
  // These products are so thin that sending them to a thread would take as long as doing them.
  const make = tileMaker(gate);
  let products = 0;
  const gram = async (x: Matrix[], y: Matrix[]) => (await tiledProduct([x], [y], make))[0][0];
  const timesA = async (x: Matrix[]) => {
    products++;
    return (await tiledProduct([x], a, make))[0];
  };
  let next = a.map(([{ rows }]) => matrixOf(Math.ceil(1.5 * count) + SPARE, rows, () => random.normal()));

  for (;;) {
    const orthonormalise = whitener(await gram(next, next), 1e-12);
    const basis = next.map((tile) => times(orthonormalise, tile));
    const images = await timesA(basis);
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
    if (converged || products >= MOST_PRODUCTS) return { values: wanted, vectors: vectors.map(leading) };
    next = await filtered(vectors, mapped, values, timesA);
  }
}

/**
 * Tₙ(2A / edge − I) times the vectors, whose images under A are known. Of all polynomials of its degree, Chebyshev's
 * grows fastest beyond the edge while it stays within ±1 below it, where the unwanted eigenvalues are.
 */
async function filtered(
  vectors: Matrix[],
  images: Matrix[],
  values: Float64Array,
  timesA: (x: Matrix[]) => Promise<Matrix[]>,
): Promise<Matrix[]> {
  const edge = Math.max(values[values.length - 1], Number.EPSILON * values[0]);
  const degree = Math.min(MOST_DEGREE, Math.log(MOST_GROWTH) / Math.log((4 * values[0]) / edge));
  const shifted = (x: Matrix[], ax: Matrix[]) => ax.map((tile, p) => plus(scaled(tile, 2 / edge), x[p], -1));
  let [earlier, latest] = [vectors, shifted(vectors, images)];
  for (let n = 2; n <= degree; n++) {
    const next = shifted(latest, await timesA(latest)).map((tile, p) =>
      plus(scaled(tile, 2), earlier[p], -1),
    );
    [earlier, latest] = [latest, next];
  }
  return latest;
}

function scaleRows(a: Matrix, factors: number[]): Matrix {
  return transpose(scaleColumns(transpose(a), factors));
}
