// Fills one chunk of a batch from the rows that a GPU keeps, with noise, as app/backend/host-batches.ts does.
// The rows may lie in several buffers. Each has a launch, which writes only the rows that it holds.

struct Shape {
  firstPick: u32,
  rows: u32,
  cols: u32,
  firstKept: u32,
  keptRows: u32,
  isNoisy: u32,
  spread: f32,
}

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;
@group(0) @binding(2) var<storage> kept: array<vec4f>;
@group(0) @binding(3) var<storage> picks: array<u32>;
@group(0) @binding(4) var<storage> factors: array<f32>;
@group(0) @binding(5) var<storage> normals: array<f32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let stride = (shape.cols + 3u) / 4u;
  for (var i = id.x; i < shape.rows * stride; i += groups.x * THREADS) {
    let pick = 3u * (shape.firstPick + i / stride);
    // A row before this buffer's first wraps round to a large number.
    let row = picks[pick] - shape.firstKept;
    if row >= shape.keptRows { continue; }
    var value = kept[row * stride + i % stride];
    if shape.isNoisy == 1u {
      let col = 4u * (i % stride) + vec4u(0u, 1u, 2u, 3u);
      let f = picks[pick + 1u] + min(col, vec4(shape.cols - 1u));
      let n = picks[pick + 2u] + min(col, vec4(shape.cols - 1u));
      let noise = shape.spread * vec4f(normals[n.x], normals[n.y], normals[n.z], normals[n.w]);
      let scaled = value * vec4f(factors[f.x], factors[f.y], factors[f.z], factors[f.w]);
      value = select(vec4f(0.0), scaled + noise, col < vec4(shape.cols));
    }
    out[i] = value;
  }
}
