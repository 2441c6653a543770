// The product of product-parts.wgsl, with a workgroup reading each block once, into memory that its threads share.
// The threads lie in a square, and add their terms in the order that product.wgsl does, so the bits are the same.

const SIDE = 8u;
// The blocks of the inner dimension that are staged together. With a tile of 2 × 2, they take 8 KiB.
const DEPTH = 4u;

var<workgroup> lefts: array<mat4x4f, SIDE * TILE_ROWS * DEPTH>;
var<workgroup> rights: array<mat4x4f, SIDE * TILE_COLS * DEPTH>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let blockRows = (shape.rows + 3u) / 4u;
  let blockCols = (shape.cols + 3u) / 4u;
  let top = group.y * SIDE * TILE_ROWS;
  let left = group.x * SIDE * TILE_COLS;
  let aStride = select(shape.inner, blockRows, TRANSPOSE_A);
  let bStride = select(blockCols, shape.inner, TRANSPOSE_B);

  var sums: array<array<mat4x4f, TILE_COLS>, TILE_ROWS>;
  let first = group.z * shape.innerPerSplit;
  let end = min(first + shape.innerPerSplit, shape.inner);
  for (var start = first; start < end; start += DEPTH) {
    // Neighbouring threads read neighbouring blocks. Past an edge they read the last again, which is never used.
    for (var at = thread; at < SIDE * TILE_ROWS * DEPTH; at += THREADS) {
      let i = select(at / DEPTH, at % (SIDE * TILE_ROWS), TRANSPOSE_A);
      let d = select(at % DEPTH, at / (SIDE * TILE_ROWS), TRANSPOSE_A);
      let row = min(top + i, blockRows - 1u);
      let p = min(start + d, end - 1u);
      lefts[d * SIDE * TILE_ROWS + i] = blockOfA(select(4u * row * aStride + p, 4u * p * aStride + row, TRANSPOSE_A), aStride);
    }
    for (var at = thread; at < SIDE * TILE_COLS * DEPTH; at += THREADS) {
      let j = select(at % (SIDE * TILE_COLS), at / DEPTH, TRANSPOSE_B);
      let d = select(at / (SIDE * TILE_COLS), at % DEPTH, TRANSPOSE_B);
      let col = min(left + j, blockCols - 1u);
      let p = min(start + d, end - 1u);
      let block = select(4u * p * bStride + col, 4u * col * bStride + p, TRANSPOSE_B);
      rights[d * SIDE * TILE_COLS + j] = blockOfB(shape.bOffset + block, bStride);
    }
    workgroupBarrier();

    for (var d = 0u; d < min(DEPTH, end - start); d++) {
      var right: array<mat4x4f, TILE_COLS>;
      for (var j = 0u; j < TILE_COLS; j++) { // unroll
        right[j] = rights[(d * TILE_COLS + j) * SIDE + thread % SIDE];
      }
      for (var i = 0u; i < TILE_ROWS; i++) { // unroll
        let block = lefts[(d * TILE_ROWS + i) * SIDE + thread / SIDE];
        for (var j = 0u; j < TILE_COLS; j++) { // unroll
          sums[i][j] = addBlock(sums[i][j], block, right[j]);
        }
      }
    }
    workgroupBarrier();
  }

  var results: array<mat4x4f, TILE_ROWS * TILE_COLS>;
  for (var i = 0u; i < TILE_ROWS; i++) { // unroll
    for (var j = 0u; j < TILE_COLS; j++) { // unroll
      results[i * TILE_COLS + j] = sums[i][j];
    }
  }
  store(&results, top + thread / SIDE, left + thread % SIDE, group.z);
}
