// Sums a run of rows, or of their squares, for each split. add-splits.wgsl then adds the splits.

struct Shape {
  rows: u32,
  stride: u32,
  rowsPerSplit: u32,
  squared: u32,
}

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage, read_write> splits: array<vec4f>;
@group(0) @binding(2) var<storage> input: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let col = id.x % shape.stride;
  let first = id.x / shape.stride * shape.rowsPerSplit;
  if first >= shape.rows { return; }

  var sum = vec4f(0.0);
  for (var row = first; row < min(first + shape.rowsPerSplit, shape.rows); row++) {
    let value = input[row * shape.stride + col];
    sum += select(value, value * value, shape.squared != 0u);
  }
  splits[id.x] = sum;
}
