// The innermost loops of app/math apart from products, two float64s at a time. Matrices are row-major, with no padding.

function plusProduct(sum: v128, x: v128, y: v128): v128 {
  return f64x2.add(sum, f64x2.mul(x, y));
}

/** The whole of a dot product whose pairs are in `sum`. A row of an odd length has one more term. */
function finishDot(sum: v128, x: usize, y: usize, bytes: usize): f64 {
  const last = bytes & 8 ? load<f64>(x + bytes - 8) * load<f64>(y + bytes - 8) : 0;
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1) + last;
}

/** y += factor · x. */
function addScaled(y: usize, factor: f64, x: usize, bytes: usize): void {
  const factors = f64x2.splat(factor);
  let p: usize = 0;
  for (; p + 8 < bytes; p += 16) v128.store(y + p, plusProduct(v128.load(y + p), factors, v128.load(x + p)));
  if (p < bytes) store<f64>(y + p, load<f64>(y + p) + factor * load<f64>(x + p));
}

/** Applies, last first and transposed, a log of `length` numbers: i, j, cos and sin for each rotation of two rows. */
export function undoRotations(a: usize, cols: usize, log: usize, length: usize): void {
  const bytes = cols * 8;
  for (let entry = log + length * 8; entry != log;) {
    entry -= 32;
    const first = a + usize(load<f64>(entry)) * bytes;
    const second = a + usize(load<f64>(entry, 8)) * bytes;
    const cos = v128.load64_splat(entry, 16);
    const sin = v128.load64_splat(entry, 24);
    let p: usize = 0;
    for (; p + 8 < bytes; p += 16) {
      const x = v128.load(first + p),
        y = v128.load(second + p);
      v128.store(first + p, f64x2.sub(f64x2.mul(cos, x), f64x2.mul(sin, y)));
      v128.store(second + p, plusProduct(f64x2.mul(sin, x), cos, y));
    }
    if (p < bytes) {
      const x = load<f64>(first + p),
        y = load<f64>(second + p);
      store<f64>(first + p, load<f64>(entry, 16) * x - load<f64>(entry, 24) * y);
      store<f64>(second + p, load<f64>(entry, 24) * x + load<f64>(entry, 16) * y);
    }
  }
}

/** y += v′ · A, for a rows × cols part of a matrix that is `stride` wide. */
export function addRowSum(a: usize, rows: usize, cols: usize, stride: usize, v: usize, y: usize): void {
  for (let i: usize = 0; i < rows; i++) addScaled(y, load<f64>(v + i * 8), a + i * stride * 8, cols * 8);
}

/** A ← (I − v · v′) · A, likewise. `spare` holds a row. */
export function reflectColumns(
  a: usize,
  rows: usize,
  cols: usize,
  stride: usize,
  v: usize,
  spare: usize,
): void {
  memory.fill(spare, 0, cols * 8);
  addRowSum(a, rows, cols, stride, v, spare);
  for (let i: usize = 0; i < rows; i++) addScaled(a + i * stride * 8, -load<f64>(v + i * 8), spare, cols * 8);
}

/** A ← A · (I − v · v′), likewise. */
export function reflectRows(a: usize, rows: usize, cols: usize, stride: usize, v: usize): void {
  const bytes = cols * 8;
  for (let row = a; row < a + rows * stride * 8; row += stride * 8) {
    let sum = f64x2.splat(0);
    for (let p: usize = 0; p + 8 < bytes; p += 16)
      sum = plusProduct(sum, v128.load(row + p), v128.load(v + p));
    addScaled(row, -finishDot(sum, row, v, bytes), v, bytes);
  }
}

/** Adds `row` to each row of A. */
export function addToRows(a: usize, rows: usize, cols: usize, row: usize): void {
  for (let i: usize = 0; i < rows; i++) addScaled(a + i * cols * 8, 1, row, cols * 8);
}

/** Adding 1.5 · 2⁵² rounds to a whole number, and leaves that number in the low bits. */
const ROUNDER: f64 = 6755399441055744;
/** The start of ln 2 is short enough for its multiples to be exact. */
const LN2_START: f64 = 0.693359375;
const LN2_REST: f64 = -2.1219444005469057e-4;

/** c₀ + x · c₁. */
function horner(c0: f64, x: v128, c1: v128): v128 {
  return plusProduct(f64x2.splat(c0), x, c1);
}

/**
 * x ← eˣ, with x clamped to where float64 can hold that: x = n · ln 2 + r, and Padé's approximant of degree 6 in r.
 * Below about −708 the bits of 2ⁿ are those of 0. An odd length needs room for one more number.
 */
export function exponentiate(values: usize, length: usize): void {
  for (let at = values; at < values + length * 8; at += 16) {
    const x = f64x2.pmin(f64x2.pmax(v128.load(at), f64x2.splat(-709)), f64x2.splat(709));
    const shifted = horner(ROUNDER, x, f64x2.splat(Math.LOG2E));
    const n = f64x2.sub(shifted, f64x2.splat(ROUNDER));
    const r = plusProduct(plusProduct(x, n, f64x2.splat(-LN2_START)), n, f64x2.splat(-LN2_REST));
    const r2 = f64x2.mul(r, r);
    const even = horner(1, r2, horner(5.0 / 44, r2, horner(1.0 / 792, r2, f64x2.splat(1.0 / 665280))));
    const odd = f64x2.mul(r, horner(0.5, r2, horner(1.0 / 66, r2, f64x2.splat(1.0 / 15840))));
    const twoToN = i64x2.add(i64x2.shl(shifted, 52), f64x2.splat(1));
    v128.store(at, f64x2.mul(twoToN, f64x2.div(f64x2.add(even, odd), f64x2.sub(even, odd))));
  }
}
