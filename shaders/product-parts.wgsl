// out = activate(A · B + bias + factor · plus)^POWER ⊙ slope(outputs), in the three shapes that training needs:
//
//   forward          X · W
//   backward         D · W′    TRANSPOSE_B
//   weight gradient  X′ · D    TRANSPOSE_A, with the long inner dimension split across workgroups
//
// Matrices are row-major and padded with zeros to whole 4 × 4 blocks, so the inner loop checks no edges.
// A mat4x4f here holds a block by rows. Each thread keeps TILE_ROWS × TILE_COLS blocks of the result in registers.
//
// product.wgsl and staged-product.wgsl are the two kernels that share this text. The host puts the upper-case
// constants, bounded.wgsl and activation.wgsl before it, and writes out each loop that is marked "unroll".

struct Shape {
  rows: u32,
  cols: u32,
  // The rest count blocks or vec4s, not floats.
  inner: u32,
  innerPerSplit: u32,
  threadsAcross: u32,
  bOffset: u32,
  biasOffset: u32,
  factor: f32,
}

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;
@group(0) @binding(2) var<storage> a: array<vec4f>;
@group(0) @binding(3) var<storage> b: array<vec4f>;
@group(0) @binding(4) var<storage> bias: array<vec4f>;
@group(0) @binding(5) var<storage> plus: array<vec4f>;
@group(0) @binding(6) var<storage> outputs: array<vec4f>;

fn blockOfA(start: u32, stride: u32) -> mat4x4f {
  let block = mat4x4f(a[start], a[start + stride], a[start + 2u * stride], a[start + 3u * stride]);
  if TRANSPOSE_A { return transpose(block); }
  return block;
}

fn blockOfB(start: u32, stride: u32) -> mat4x4f {
  let block = mat4x4f(b[start], b[start + stride], b[start + 2u * stride], b[start + 3u * stride]);
  if TRANSPOSE_B { return transpose(block); }
  return block;
}

// Terms are added one by one, in the order of the inner index, so tile shapes give the same bits unless a
// compiler reorders them.
fn addRow(sum: vec4f, row: vec4f, right: mat4x4f) -> vec4f {
  return fma(row.wwww, right[3], fma(row.zzzz, right[2], fma(row.yyyy, right[1], fma(row.xxxx, right[0], sum))));
}

fn addBlock(sum: mat4x4f, left: mat4x4f, right: mat4x4f) -> mat4x4f {
  return mat4x4f(
    addRow(sum[0], left[0], right),
    addRow(sum[1], left[1], right),
    addRow(sum[2], left[2], right),
    addRow(sum[3], left[3], right),
  );
}

fn finish(sum: vec4f, row: u32, col: u32, index: u32) -> vec4f {
  // A weight gradient's padding is zero already, and its sums cannot overflow.
  if TRANSPOSE_A { return sum; }
  var value = sum;
  if HAS_BIAS { value += bias[shape.biasOffset + col]; }
  if HAS_PLUS { value += shape.factor * plus[index]; }
  let base = bounded(activate(ACTIVATION, value));
  value = base;
  for (var p = 1u; p < POWER; p++) { value = bounded(value * base); }
  if SLOPE != LINEAR { value *= slope(SLOPE, outputs[index]); }
  // A bias or a sigmoid would otherwise leak into the padding.
  let inside = (4u * col + vec4u(0u, 1u, 2u, 3u) < vec4u(shape.cols)) & vec4(row < shape.rows);
  return select(vec4f(0.0), value, inside);
}

// A thread's blocks lie `down` rows of blocks and `across` columns of them apart.
fn store(results: ptr<function, array<mat4x4f, TILE_ROWS * TILE_COLS>>, firstRow: u32, firstCol: u32, split: u32) {
  let blockRows = (shape.rows + 3u) / 4u;
  let blockCols = (shape.cols + 3u) / 4u;
  let across = shape.threadsAcross;
  let down = THREADS / across;
  let splitStart = split * 4u * blockRows * blockCols;
  for (var block = 0u; block < TILE_ROWS * TILE_COLS; block++) {
    let blockRow = firstRow + block / TILE_COLS * down;
    let col = firstCol + block % TILE_COLS * across;
    if blockRow < blockRows && col < blockCols {
      for (var r = 0u; r < 4u; r++) { // unroll
        let index = (4u * blockRow + r) * blockCols + col;
        out[splitStart + index] = finish((*results)[block][r], 4u * blockRow + r, col, index);
      }
    }
  }
}
