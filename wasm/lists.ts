// Images and counts are mostly zeros, and after centring mostly one value in each column: its least. Writing such a
// chunk as X = R + 1 · base, with R sparse, lets a product skip most of its work:
//
//   X · W = R · W + 1 · (base · W)        X′ · D = R′ · D + base′ · (1′ · D)
//
// The bracket is a single row. List 0 computes it, and every later list, one for each row of the result, takes it in
// as its first entry. A value that most of a column holds is near that column's mean, so little is lost to
// cancellation.
//
// First come the addresses at which each list starts and the last ends, and then the entries: the byte offset of a
// row in a wide panel, and its weight.
import { PANEL_ROW_BYTES } from "./sparse";
import { rowBytes } from "./simd";

/** Puts each column's least value in `base`, and counts the entries that differ from it. */
export function findBase(chunk: usize, rows: usize, cols: usize, base: usize): u32 {
  const stride = rowBytes(cols);
  const end = chunk + rows * stride;
  memory.copy(base, chunk, stride);
  for (let row = chunk; row < end; row += stride) {
    for (let col: usize = 0; col < stride; col += 16) {
      v128.store(base + col, f32x4.pmin(v128.load(base + col), v128.load(row + col)));
    }
  }
  let counts = i32x4.splat(0);
  for (let row = chunk; row < end; row += stride) {
    for (let col: usize = 0; col < stride; col += 16) {
      counts = i32x4.sub(counts, f32x4.ne(v128.load(row + col), v128.load(base + col)));
    }
  }
  return (
    i32x4.extract_lane(counts, 0) +
    i32x4.extract_lane(counts, 1) +
    i32x4.extract_lane(counts, 2) +
    i32x4.extract_lane(counts, 3)
  );
}

/** The lists for a chunk, or for its transpose. They may overrun their length by one entry. */
export function makeLists(
  chunk: usize,
  rows: usize,
  cols: usize,
  base: usize,
  transposed: bool,
  lists: usize,
): void {
  if (transposed) listAll(true, chunk, cols, 4, rows, rowBytes(cols), base, lists);
  else listAll(false, chunk, rows, rowBytes(cols), cols, 4, base, lists);
}

function listAll(
  transposed: bool,
  chunk: usize,
  outer: usize,
  outerStep: usize,
  inner: usize,
  innerStep: usize,
  base: usize,
  lists: usize,
): void {
  let next = lists + (outer + 2) * 4;
  store<u32>(lists, next);
  for (let p: usize = 0; p < inner; p++, next += 8) {
    setEntry(next, (p + 1) * PANEL_ROW_BYTES, transposed ? 1 : load<f32>(base + p * 4));
  }
  for (let list: usize = 0; list < outer; list++) {
    const own: f32 = transposed ? load<f32>(base + list * 4) : 1;
    store<u32>(lists + list * 4, next, 4);
    setEntry(next, 0, own);
    next += 8;
    let from = chunk + list * outerStep;
    for (let p: usize = 0; p < inner; p++, from += innerStep) {
      // Every entry is written, and only some are kept: a branch here could not be predicted.
      const rest = load<f32>(from) - (transposed ? own : load<f32>(base + p * 4));
      setEntry(next, (p + 1) * PANEL_ROW_BYTES, rest);
      next += usize(reinterpret<u32>(rest) << 1 != 0) << 3;
    }
  }
  store<u32>(lists + outer * 4, next, 4);
}

function setEntry(entry: usize, offset: usize, weight: f32): void {
  store<u32>(entry, offset);
  store<f32>(entry, weight, 4);
}
