// Matrix products. Every matrix is row-major and padded with zeros to whole 4 × 4 blocks, and sizes here are
// the padded ones. The right operand is first packed into panels of 8 columns, so that it is read in order.
import { multiplyAdd, put, splat } from "./simd";

/** Rows of the result done together, so that their part of the left operand stays in cache from panel to panel. */
const ROW_GROUP: usize = 64;

/** Packs an inner × cols matrix. A last, half-empty panel is filled with zeros. */
export function pack(source: usize, inner: usize, cols: usize, panels: usize): void {
  for (let p: usize = 0; p < inner; p++) {
    const row = source + p * cols * 4;
    let target = panels + p * 32;
    for (let col: usize = 0; col < cols; col += 8, target += inner * 32) {
      v128.store(target, v128.load(row + col * 4));
      v128.store(target, col + 4 < cols ? v128.load(row + col * 4, 16) : splat(0), 16);
    }
  }
}

/** Packs the transpose of a cols × inner matrix, a block of 4 × 4 at a time. */
export function packTransposed(source: usize, inner: usize, cols: usize, panels: usize): void {
  const step = inner * 4;
  for (let col: usize = 0; col < ((cols + 7) & ~7); col += 4) {
    let target = panels + (col >> 3) * inner * 32 + (col & 7) * 4;
    for (let at = source + col * step; at < source + (col + 1) * step; at += 16, target += 128) {
      if (col < cols)
        putTransposed(
          false,
          target,
          32,
          v128.load(at),
          v128.load(at + step),
          v128.load(at + 2 * step),
          v128.load(at + 3 * step),
        );
      else putTransposed(false, target, 32, splat(0), splat(0), splat(0), splat(0));
    }
  }
}

/** out = A · B. */
export function multiply(a: usize, panels: usize, out: usize, rows: usize, inner: usize, cols: usize): void {
  allTiles(false, false, a, panels, out, rows, inner, cols);
}

/** out += A′ · B, where A is inner × rows. It is `symmetric` if B is A. */
export function addTransposeTimes(
  a: usize,
  panels: usize,
  out: usize,
  rows: usize,
  inner: usize,
  cols: usize,
  symmetric: bool,
): void {
  allTiles(true, symmetric, a, panels, out, rows, inner, cols);
}

function allTiles(
  transposed: bool,
  symmetric: bool,
  a: usize,
  panels: usize,
  out: usize,
  rows: usize,
  inner: usize,
  cols: usize,
): void {
  const rowStep: usize = transposed ? 4 : inner * 4;
  const innerStep: usize = transposed ? rows * 4 : 4;
  for (let group: usize = 0; group < rows; group += ROW_GROUP) {
    const end = min(group + ROW_GROUP, rows);
    for (let col: usize = 0; col < cols; col += 8) {
      const panel = panels + col * inner * 4;
      for (let row = symmetric ? max(group, col) : group; row < end; row += 4) {
        const target = out + (row * cols + col) * 4;
        tile(
          transposed,
          a + row * rowStep,
          rowStep,
          innerStep,
          panel,
          inner,
          target,
          cols * 4,
          col + 4 < cols,
          symmetric && row >= col + 8 ? out + (col * cols + row) * 4 : 0,
        );
      }
    }
  }
}

/**
 * 4 rows by 8 columns of the result. Its eight sums keep two multiply-add units busy, and leave enough of x64's
 * sixteen vector registers for the operands. Unless `mirror` is 0, their transpose is added there too.
 */
function tile(
  transposed: bool,
  a: usize,
  rowStep: usize,
  innerStep: usize,
  panel: usize,
  inner: usize,
  out: usize,
  outStep: usize,
  whole: bool,
  mirror: usize,
): void {
  let left0 = splat(0),
    left1 = left0,
    left2 = left0,
    left3 = left0;
  let right0 = left0,
    right1 = left0,
    right2 = left0,
    right3 = left0;
  const end = panel + inner * 32;
  do {
    const left = v128.load(panel);
    const right = v128.load(panel, 16);
    let x = v128.load32_splat(a);
    left0 = multiplyAdd(x, left, left0);
    right0 = multiplyAdd(x, right, right0);
    x = transposed ? v128.load32_splat(a, 4) : v128.load32_splat(a + rowStep);
    left1 = multiplyAdd(x, left, left1);
    right1 = multiplyAdd(x, right, right1);
    x = transposed ? v128.load32_splat(a, 8) : v128.load32_splat(a + 2 * rowStep);
    left2 = multiplyAdd(x, left, left2);
    right2 = multiplyAdd(x, right, right2);
    x = transposed ? v128.load32_splat(a, 12) : v128.load32_splat(a + 3 * rowStep);
    left3 = multiplyAdd(x, left, left3);
    right3 = multiplyAdd(x, right, right3);
    a += innerStep;
    panel += 32;
  } while (panel != end);

  putRow(transposed, out, left0, right0, whole);
  putRow(transposed, out + outStep, left1, right1, whole);
  putRow(transposed, out + 2 * outStep, left2, right2, whole);
  putRow(transposed, out + 3 * outStep, left3, right3, whole);
  if (mirror) {
    putTransposed(true, mirror, outStep, left0, left1, left2, left3);
    putTransposed(true, mirror + 4 * outStep, outStep, right0, right1, right2, right3);
  }
}

/** Puts the transpose of the block with these four rows. */
function putTransposed(add: bool, out: usize, outStep: usize, a: v128, b: v128, c: v128, d: v128): void {
  const upperLeft = f32x4.shuffle(a, b, 0, 4, 1, 5),
    upperRight = f32x4.shuffle(c, d, 0, 4, 1, 5),
    lowerLeft = f32x4.shuffle(a, b, 2, 6, 3, 7),
    lowerRight = f32x4.shuffle(c, d, 2, 6, 3, 7);
  put(add, out, f32x4.shuffle(upperLeft, upperRight, 0, 1, 4, 5));
  put(add, out + outStep, f32x4.shuffle(upperLeft, upperRight, 2, 3, 6, 7));
  put(add, out + 2 * outStep, f32x4.shuffle(lowerLeft, lowerRight, 0, 1, 4, 5));
  put(add, out + 3 * outStep, f32x4.shuffle(lowerLeft, lowerRight, 2, 3, 6, 7));
}

function putRow(add: bool, out: usize, left: v128, right: v128, whole: bool): void {
  put(add, out, left);
  if (whole) put(add, out + 16, right);
}
