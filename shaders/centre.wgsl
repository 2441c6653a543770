// Subtracts the column means. Centring before multiplying keeps a covariance accurate when the means are large.

struct Shape {
  rows: u32,
  stride: u32,
  sumsOffset: u32,
  inverseCount: f32,
}

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;
@group(0) @binding(2) var<storage> input: array<vec4f>;
@group(0) @binding(3) var<storage> sums: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let paddedRows = (shape.rows + 3u) / 4u * 4u;
  for (var i = id.x; i < paddedRows * shape.stride; i += groups.x * THREADS) {
    let mean = sums[shape.sumsOffset + i % shape.stride] * shape.inverseCount;
    out[i] = select(vec4f(0.0), input[i] - mean, i / shape.stride < shape.rows);
  }
}
