/** Leading eigenvectors by block Lanczos with thick restarts (Wu and Simon, 2000). Every vector is a row. */
import { dot, plus, rowOf, rowsFrom, squaredLengths, zeros, type Matrix } from "./matrix";
import { apartFrom, unit } from "./orthonormal";
import { lessProducts, timesTranspose, transposeTimes } from "./products";
import { Random } from "./random";
import type { Steps } from "./steps";
import { svdInSteps } from "./svd";

/** X · A, for a positive semi-definite A that need never be formed. */
export type Operator = (x: Matrix) => Steps<Matrix>;

export interface Eigenvectors {
  values: number[];
  vectors: Matrix;
  /** Many more eigenvalues are as large as the last, or so nearly that the search could not tell their vectors apart. */
  tied: boolean;
}

export interface Wanted {
  count: number;
  /** Eigenvalues up to this are left out, as those of zero always are. */
  above?: number;
}

/** A narrower block needs fewer products in all, but reads A more often. */
const BLOCK_ROWS = 8;
/** A restart keeps this many more vectors than are wanted, which widens the gap on which convergence depends. */
const SPARE = 32;
/** The fewest vectors that are added before each restart. A hard problem gains more from few restarts than it pays for them. */
const GROWTHS = [48, 48, 48, 48, 96, 192, 448];
/** The most that a residual may be, as a share of its eigenvalue, and of that one's lead over the last spare one. */
const RESIDUAL = { ofValue: 1e-5, ofGap: 1e-2 };
/** Eigenvalues that differ by less than this share are equal, as far as float32 data can tell. */
const EQUAL = 1e-6;
/** As a share of the largest eigenvalue. */
const NEGLIGIBLE = 1e-7;
/** What rounding can leave of a vector, as a share of its length: after Gram–Schmidt, and in a residual. */
const ROUNDING = { ofProjection: 1e-12, ofResidual: 1e-9 };

/** The leading eigenvalues of a matrix with `size` rows, and their vectors. */
export function* leadingVectors(timesA: Operator, size: number, wanted: Wanted): Steps<Eigenvectors> {
  const found = yield* lanczos(timesA, size, wanted, BLOCK_ROWS);
  // A block finds no more copies of a repeated eigenvalue than it has rows, and smaller ones take the others' places.
  const { values } = found;
  const isAlike = (i: number, j: number) => values[i] - (values[j] ?? 0) <= 10 * RESIDUAL.ofValue * values[i];
  const mayLackCopies = values.some(
    (_, i) => isAlike(i, i + BLOCK_ROWS - 1) && !isAlike(i, wanted.count - 1),
  );
  return mayLackCopies ? yield* lanczos(timesA, size, wanted, wanted.count) : found;
}

function* lanczos(timesA: Operator, size: number, wanted: Wanted, blockRows: number): Steps<Eigenvectors> {
  const random = new Random(0);
  const kept = wanted.count + SPARE;
  const limits = GROWTHS.map((growth) => kept + Math.max(growth, wanted.count, 4 * blockRows));
  const [basis, images] = [0, 1].map(() => zeros(Math.min(size, limits.at(-1)! + blockRows), size));
  let rows = 0;
  const filled = (matrix: Matrix) => rowsFrom(matrix, 0, rows);
  let next = orthonormalised(zeros(blockRows, size), filled(basis), random);

  for (;;) {
    for (const limit = limits.shift()!; rows < limit && next.rows > 0;) {
      const image = yield* timesA(next);
      basis.values.set(next.values, rows * size);
      images.values.set(image.values, rows * size);
      rows += next.rows;
      next = orthonormalised(image, filled(basis), random);
    }
    const { u, values } = yield* svdInSteps(timesTranspose(filled(images), filled(basis)), kept);
    for (const matrix of [basis, images]) {
      matrix.values.set(transposeTimes(u, filled(matrix)).values);
      yield;
    }
    rows = u.cols;
    const { converged, ...found } = assessed(values, basis, images, wanted);
    if (converged || next.rows === 0 || limits.length === 0) return found;
  }
}

/** The wanted ones among some approximate eigenvectors, and how good they are. */
function assessed(all: Float64Array, vectors: Matrix, images: Matrix, { count, above = 0 }: Wanted) {
  const least = Math.max(above, NEGLIGIBLE * all[0]);
  const leading = [...all.subarray(0, count)];
  const residuals = leading.map((value, i) =>
    Math.sqrt(squaredLengths(plus(rowsFrom(images, i, 1), rowsFrom(vectors, i, 1), -value))[0]),
  );
  const values = leading.filter((value) => value > least);
  const mixed = values.some(
    (value, i) =>
      residuals[i] > Math.max(RESIDUAL.ofGap * (value - all.at(-1)!), ROUNDING.ofResidual * all[0]),
  );
  const flat = values.length === count && all[count + BLOCK_ROWS] >= (1 - EQUAL) * values[count - 1];
  const small = leading.every((value, i) => residuals[i] <= RESIDUAL.ofValue * Math.max(value, least));
  return {
    values,
    vectors: rowsFrom(vectors, 0, values.length),
    tied: mixed || flat,
    converged: small && !mixed,
  };
}

/** As many of the block's rows as there is room for, made orthonormal to the basis and each other. A second pass removes the first one's rounding. */
function orthonormalised(block: Matrix, basis: Matrix, random: Random): Matrix {
  const fitting = rowsFrom(block, 0, Math.min(block.rows, basis.cols - basis.rows));
  return gramSchmidt(gramSchmidt(fitting, basis, random), basis, random);
}

/** A row with nothing new in it is replaced by a random one, so that the search goes on. */
function gramSchmidt(given: Matrix, basis: Matrix, random: Random): Matrix {
  const block = lessProducts(given, [timesTranspose(given, basis)], [basis]);
  const earlier: Float64Array[] = [];
  squaredLengths(given).forEach((before, i) => {
    const rest = apartFrom(earlier, rowOf(block, i));
    const isRounding = dot(rest, rest) <= ROUNDING.ofProjection ** 2 * before;
    earlier.push(unit(isRounding ? rest.map(() => random.normal()) : rest));
    rowOf(block, i).set(earlier[i]);
  });
  return block;
}
