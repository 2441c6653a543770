// Products whose left operand is a set of sparse lists. lists.ts describes them.
// The right operand is packed into panels of 32 columns, each with a spare row on top.
import { multiplyAdd, put, splat } from "./simd";

export const PANEL_ROW_BYTES: usize = 128;

/** Packs an inner × cols matrix. A last, partly empty panel is filled with zeros. */
export function packWide(source: usize, inner: usize, cols: usize, panels: usize): void {
  for (let col: usize = 0; col < ((cols + 31) & ~31); col += 16) {
    let target = panels + (col >> 5) * (inner + 1) * PANEL_ROW_BYTES + (col & 31) * 4;
    for (let from = source + col * 4, end = from + inner * cols * 4; from < end; from += cols * 4) {
      target += PANEL_ROW_BYTES;
      v128.store(target, col < cols ? v128.load(from) : splat(0));
      v128.store(target, col + 4 < cols ? v128.load(from, 16) : splat(0), 16);
      v128.store(target, col + 8 < cols ? v128.load(from, 32) : splat(0), 32);
      v128.store(target, col + 12 < cols ? v128.load(from, 48) : splat(0), 48);
    }
  }
}

/** out = A · B, or with `add`, out += A · B. A has `rows` lists after the one that fills the spare row. */
export function sparseMultiply(
  lists: usize,
  panels: usize,
  out: usize,
  rows: usize,
  inner: usize,
  cols: usize,
  add: bool,
): void {
  for (let col: usize = 0; col < cols; col += 32) {
    const panel = panels + col * (inner + 1) * 4;
    sumList(lists, 0, panel, panel, 32, false);
    for (let row: usize = 0; row < rows; row++) {
      sumList(lists, row + 1, panel, out + (row * cols + col) * 4, cols - col, add);
    }
  }
}

/** Weighs and sums the panel's rows that one list names, and stores the first `cols` of the 32 sums. */
function sumList(lists: usize, list: usize, panel: usize, out: usize, cols: usize, add: bool): void {
  let s0 = splat(0),
    s1 = s0,
    s2 = s0,
    s3 = s0,
    s4 = s0,
    s5 = s0,
    s6 = s0,
    s7 = s0;
  const end = load<usize>(lists + list * 4, 4);
  for (let entry = load<usize>(lists + list * 4); entry != end; entry += 8) {
    const row = panel + load<u32>(entry);
    const x = v128.load32_splat(entry, 4);
    s0 = multiplyAdd(x, v128.load(row), s0);
    s1 = multiplyAdd(x, v128.load(row, 16), s1);
    s2 = multiplyAdd(x, v128.load(row, 32), s2);
    s3 = multiplyAdd(x, v128.load(row, 48), s3);
    // Node 20 would otherwise do all eight loads first, and run out of registers. No row has this address.
    if (row == 0) break;
    s4 = multiplyAdd(x, v128.load(row, 64), s4);
    s5 = multiplyAdd(x, v128.load(row, 80), s5);
    s6 = multiplyAdd(x, v128.load(row, 96), s6);
    s7 = multiplyAdd(x, v128.load(row, 112), s7);
  }
  put(add, out, s0);
  if (cols > 4) put(add, out + 16, s1);
  if (cols > 8) put(add, out + 32, s2);
  if (cols > 12) put(add, out + 48, s3);
  if (cols > 16) put(add, out + 64, s4);
  if (cols > 20) put(add, out + 80, s5);
  if (cols > 24) put(add, out + 96, s6);
  if (cols > 28) put(add, out + 112, s7);
}
