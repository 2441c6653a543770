import { borrow } from "./loops";
import { at, type Matrix, rowOf } from "./matrix";
import type { Steps } from "./steps";

const ROWS_IN_STEP = 32;

/**
 * A matrix W with W · S · W′ = I, for a covariance S, and with one row for each direction in which S varies.
 * It stands in for the paper's Σ^(−1/2): the two differ by a rotation, which changes no canonical pair.
 *
 * W is the inverse of a pivoted Cholesky factor. A feature is left out once the features already taken explain
 * all but `tolerance` of its own variance, so the rank does not depend on the features' units.
 */
export function* whitenerInSteps(covariance: Matrix, tolerance: number): Steps<Matrix> {
  const cholesky = new PivotedCholesky(covariance, tolerance);
  while (cholesky.addRows(ROWS_IN_STEP)) yield;
  return cholesky.inverse();
}

export function whitener(covariance: Matrix, tolerance: number): Matrix {
  const cholesky = new PivotedCholesky(covariance, tolerance);
  cholesky.addRows(covariance.rows);
  return cholesky.inverse();
}

/** The number of directions in which a covariance varies, by the rule of `whitener`. */
export function* rankInSteps(covariance: Matrix, tolerance: number): Steps<number> {
  return (yield* whitenerInSteps(covariance, tolerance)).rows;
}

export function rankOf(covariance: Matrix, tolerance: number): number {
  return whitener(covariance, tolerance).rows;
}

/**
 * S ≈ F · F′. A new row of F′ and a new row of W take the same multiples of the earlier rows, and each is needed only
 * where the other is zero. So one matrix holds both: W under the features already taken, and F′ under the rest.
 */
class PivotedCholesky {
  private rank = 0;
  private values = new Float64Array();
  private readonly unexplained: Float64Array;
  /** The features that vary, and have not been taken. */
  private readonly waiting: number[];

  constructor(
    private readonly covariance: Matrix,
    private readonly tolerance: number,
  ) {
    this.unexplained = Float64Array.from({ length: covariance.rows }, (_, i) => at(covariance, i, i));
    this.waiting = [...this.unexplained.keys()].filter((i) => this.unexplained[i] > 0);
  }

  /** False if the features ran out. */
  addRows(count: number): boolean {
    const [size, end] = [this.covariance.rows, this.rank + count];
    const { loops, arrays } = borrow(Math.min(end, size) * size, size);
    const [all, multiples] = arrays;
    all.set(this.values);
    for (; this.rank < end; this.rank++) {
      const pivot = this.takePivot();
      if (pivot === undefined) break;
      const row = all.subarray(this.rank * size, (this.rank + 1) * size);
      this.takeMultiples(all, pivot, multiples);
      this.startRow(row, pivot);
      loops.addRowSum(all.byteOffset, this.rank, size, size, multiples.byteOffset, row.byteOffset);
      this.finishRow(row, pivot);
    }
    this.values = all.slice(0, this.rank * size);
    return this.rank === end;
  }

  // These loops are methods of their own because an engine optimises a small function far sooner.
  private takeMultiples(all: Float64Array, pivot: number, multiples: Float64Array): void {
    for (let p = 0, place = pivot; p < this.rank; p++, place += multiples.length) {
      multiples[p] = -all[place];
      all[place] = 0;
    }
  }

  private startRow(row: Float64Array, pivot: number): void {
    const { waiting } = this;
    const own = rowOf(this.covariance, pivot);
    row[pivot] = 1;
    for (let i = 0; i < waiting.length; i++) row[waiting[i]] = own[waiting[i]];
  }

  private finishRow(row: Float64Array, pivot: number): void {
    const { unexplained, waiting } = this;
    const root = Math.sqrt(unexplained[pivot]);
    for (let j = 0; j < row.length; j++) row[j] /= root;
    for (let i = 0; i < waiting.length; i++) unexplained[waiting[i]] -= row[waiting[i]] * row[waiting[i]];
  }

  inverse(): Matrix {
    const [{ rank: rows, values }, { cols }] = [this, this.covariance];
    for (let i = 0; i < rows; i++) for (const feature of this.waiting) values[i * cols + feature] = 0;
    return { rows, cols, values };
  }

  /** The feature with the largest share of its variance unexplained, unless that is within the tolerance. */
  private takePivot(): number | undefined {
    const { covariance, unexplained, waiting } = this;
    let [best, largest] = [-1, this.tolerance];
    for (let i = 0; i < waiting.length; i++) {
      const share = unexplained[waiting[i]] / at(covariance, waiting[i], waiting[i]);
      if (share > largest) [best, largest] = [i, share];
    }
    return best < 0 ? undefined : waiting.splice(best, 1)[0];
  }
}
