import { type Bidiagonal, bidiagonalise, type Reflection } from "./bidiagonal";
import { borrow } from "./loops";
import { allFinite, type Matrix, scaled, transpose, zeros } from "./matrix";
import { atOnce, type Steps } from "./steps";

/** A ≈ U · diag(values) · V′, with the values in descending order. */
export interface Svd {
  u: Matrix;
  values: Float64Array;
  v: Matrix;
}

/**
 * The `count` largest singular values and their vectors, by the Golub–Kahan method.
 * The rotations are logged and then applied to the wanted vectors alone, so a few vectors of a large
 * matrix cost little more than its values.
 */
export function* svdInSteps(a: Matrix, count: number): Steps<Svd> {
  if (a.rows < a.cols) {
    const { u, values, v } = yield* svdInSteps(transpose(a), count);
    return { u: v, values, v: u };
  }
  if (!allFinite(a)) throw new RangeError("The SVD needs finite input.");
  // The sweeps take fourth powers, which underflow for the tiny matrices of a collapsed network. A power of 2 rounds nothing.
  const largest = a.values.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-300);
  const unit = 2 ** Math.round(Math.log2(largest));
  const form = yield* bidiagonalise(scaled(a, 1 / unit));
  const [left, right] = [new Rotations(), new Rotations()];
  diagonalise(form, left, right);

  const { diagonal } = form;
  const order = Array.from(diagonal.keys())
    .sort((i, j) => Math.abs(diagonal[j]) - Math.abs(diagonal[i]))
    .slice(0, count);
  const [u, v] = [zeros(a.rows, order.length), zeros(a.cols, order.length)];
  order.forEach((index, col) => {
    u.values[index * order.length + col] = diagonal[index] < 0 ? -1 : 1;
    v.values[index * order.length + col] = 1;
  });
  undo(u, left, form.left);
  yield;
  undo(v, right, form.right);
  return { u, values: Float64Array.from(order, (index) => unit * Math.abs(diagonal[index])), v };
}

export function svd(a: Matrix, count: number): Svd {
  return atOnce(svdInSteps(a, count));
}

/** Takes vectors of the diagonal form back through the rotations and reflections that led to it. */
function undo({ rows, cols, values }: Matrix, { log }: Rotations, reflections: Reflection[]): void {
  const { loops, arrays } = borrow(values, log, rows, cols);
  const [a, rotations, normal, spare] = arrays;
  loops.undoRotations(a.byteOffset, cols, rotations.byteOffset, log.length);
  for (const { start, v } of reflections.toReversed()) {
    normal.set(v);
    const top = a.byteOffset + 8 * start * cols;
    loops.reflectColumns(top, v.length, cols, cols, normal.byteOffset, spare.byteOffset);
  }
  values.set(a);
}

/** A log of plane rotations: (xᵢ, xⱼ) ← (cos · xᵢ + sin · xⱼ, cos · xⱼ − sin · xᵢ). */
class Rotations {
  readonly log: number[] = [];
  cos = 1;
  sin = 0;

  /** Logs the rotation of i and j that takes (keep, remove) to (length, 0), and returns that length. */
  add(i: number, j: number, keep: number, remove: number): number {
    const length = Math.sqrt(keep * keep + remove * remove);
    this.cos = length === 0 ? 1 : keep / length;
    this.sin = length === 0 ? 0 : remove / length;
    this.log.push(i, j, this.cos, this.sin);
    return length;
  }
}

/** Shifted QR sweeps, until nothing is left above the diagonal. */
function diagonalise({ diagonal: d, above: e }: Bidiagonal, left: Rotations, right: Rotations): void {
  const negligible =
    Number.EPSILON * d.reduce((largest, value, i) => Math.max(largest, Math.abs(value) + Math.abs(e[i])), 0);
  let sweepsLeft = 50 * d.length;
  for (let last = d.length - 1; last > 0;) {
    if (Math.abs(e[last - 1]) <= negligible) {
      e[--last] = 0;
      continue;
    }
    if (sweepsLeft-- === 0) throw new RangeError("The SVD did not converge.");
    let first = last - 1;
    while (Math.abs(d[first]) > negligible && first > 0 && Math.abs(e[first - 1]) > negligible) first--;
    if (Math.abs(d[first]) <= negligible) clearRow(d, e, first, last, left);
    else sweep(d, e, first, last, left, right);
  }
}

/** A zero on the diagonal would stall a sweep. Rotating its row away splits the problem there instead. */
function clearRow(d: Float64Array, e: Float64Array, row: number, last: number, left: Rotations): void {
  let stray = e[row];
  d[row] = e[row] = 0;
  for (let i = row + 1; i <= last; i++) {
    d[i] = left.add(i, row, d[i], stray);
    stray = -left.sin * e[i];
    e[i] *= left.cos;
  }
}

function sweep(
  d: Float64Array,
  e: Float64Array,
  first: number,
  last: number,
  left: Rotations,
  right: Rotations,
) {
  let keep = d[first] ** 2 - wilkinsonShift(d, e, first, last);
  let bulge = d[first] * e[first];
  for (let i = first; i < last; i++) {
    const length = right.add(i, i + 1, keep, bulge);
    if (i > first) e[i - 1] = length;
    const corner = right.cos * d[i] + right.sin * e[i];
    const beside = right.cos * e[i] - right.sin * d[i];
    const next = right.cos * d[i + 1];

    d[i] = left.add(i, i + 1, corner, right.sin * d[i + 1]);
    keep = left.cos * beside + left.sin * next;
    d[i + 1] = left.cos * next - left.sin * beside;
    bulge = left.sin * e[i + 1];
    e[i + 1] *= left.cos;
  }
  e[last - 1] = keep;
}

/** The eigenvalue of the trailing 2 × 2 of B′B that is nearer its last entry. */
function wilkinsonShift(d: Float64Array, e: Float64Array, first: number, last: number): number {
  const upper = d[last - 1] ** 2 + (last - 1 > first ? e[last - 2] ** 2 : 0);
  const lower = d[last] ** 2 + e[last - 1] ** 2;
  const off = d[last - 1] * e[last - 1];
  const half = (upper - lower) / 2;
  return lower - off ** 2 / (half + (half < 0 ? -1 : 1) * Math.sqrt(half ** 2 + off ** 2));
}
