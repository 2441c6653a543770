// The product of product-parts.wgsl, with each thread reading its own blocks straight from the buffers.

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let blockRows = (shape.rows + 3u) / 4u;
  let blockCols = (shape.cols + 3u) / 4u;
  // A thread's blocks lie a workgroup's width apart, so that neighbouring threads read neighbouring memory.
  let across = shape.threadsAcross;
  let down = THREADS / across;
  let firstRow = group.y * down * TILE_ROWS + thread / across;
  let firstCol = group.x * across * TILE_COLS + thread % across;
  if firstRow >= blockRows || firstCol >= blockCols { return; }

  let aStride = select(shape.inner, blockRows, TRANSPOSE_A);
  let bStride = select(blockCols, shape.inner, TRANSPOSE_B);
  let aStep = select(1u, 4u * aStride, TRANSPOSE_A);
  let bStep = select(4u * bStride, 1u, TRANSPOSE_B);

  // A tile that overhangs the edge reads the last block again, and that part of it is never stored.
  var aStart: array<u32, TILE_ROWS>;
  var bStart: array<u32, TILE_COLS>;
  for (var i = 0u; i < TILE_ROWS; i++) { // unroll
    aStart[i] = min(firstRow + i * down, blockRows - 1u) * select(4u * aStride, 1u, TRANSPOSE_A);
  }
  for (var j = 0u; j < TILE_COLS; j++) { // unroll
    bStart[j] = shape.bOffset + min(firstCol + j * across, blockCols - 1u) * select(1u, 4u * bStride, TRANSPOSE_B);
  }

  var sums: array<array<mat4x4f, TILE_COLS>, TILE_ROWS>;
  let first = group.z * shape.innerPerSplit;
  let end = min(first + shape.innerPerSplit, shape.inner);
  for (var p = first; p < end; p++) {
    var right: array<mat4x4f, TILE_COLS>;
    for (var j = 0u; j < TILE_COLS; j++) { // unroll
      right[j] = blockOfB(bStart[j] + p * bStep, bStride);
    }
    for (var i = 0u; i < TILE_ROWS; i++) { // unroll
      let left = blockOfA(aStart[i] + p * aStep, aStride);
      for (var j = 0u; j < TILE_COLS; j++) { // unroll
        sums[i][j] = addBlock(sums[i][j], left, right[j]);
      }
    }
  }

  // Indexing by a variable would push `sums` out of registers for the whole kernel, so index a copy.
  var results: array<mat4x4f, TILE_ROWS * TILE_COLS>;
  for (var i = 0u; i < TILE_ROWS; i++) { // unroll
    for (var j = 0u; j < TILE_COLS; j++) { // unroll
      results[i * TILE_COLS + j] = sums[i][j];
    }
  }
  store(&results, firstRow, firstCol, group.z);
}
