// Fills one chunk of a batch from the rows that a GPU keeps, with crops and noise, as app/backend/host-batches.ts does.
// The rows may lie in several buffers. Each has a launch, which writes only the rows that it holds.

struct Shape {
  firstPick: u32,
  rows: u32,
  cols: u32,
  firstKept: u32,
  keptRows: u32,
  keptStride: u32,
  // The kept picture and the crop. They are 0 where rows are taken whole.
  height: u32,
  width: u32,
  channels: u32,
  cropWidth: u32,
  isNoisy: u32,
  spread: f32,
}

struct Pick {
  row: u32,
  factors: u32,
  normals: u32,
  top: i32,
  left: i32,
}

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;
@group(0) @binding(2) var<storage> kept: array<vec4f>;
@group(0) @binding(3) var<storage> picks: array<Pick>;
@group(0) @binding(4) var<storage> factors: array<f32>;
@group(0) @binding(5) var<storage> normals: array<f32>;
// Each column's mean, and then each column's factor.
@group(0) @binding(6) var<storage> scaling: array<f32>;

fn cropped(start: u32, pick: Pick, col: u32) -> f32 {
  let pixel = col / shape.channels;
  let y = u32(clamp(pick.top + i32(pixel / shape.cropWidth), 0, i32(shape.height) - 1));
  let x = u32(clamp(pick.left + i32(pixel % shape.cropWidth), 0, i32(shape.width) - 1));
  let at = (y * shape.width + x) * shape.channels + col % shape.channels;
  return (kept[start + at / 4u][at % 4u] - scaling[col]) * scaling[shape.cols + col];
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let stride = (shape.cols + 3u) / 4u;
  for (var i = id.x; i < shape.rows * stride; i += groups.x * THREADS) {
    let pick = picks[shape.firstPick + i / stride];
    // A row before this buffer's first wraps round to a large number.
    let row = pick.row - shape.firstKept;
    if row >= shape.keptRows { continue; }
    let start = row * shape.keptStride;
    let place = 4u * (i % stride) + vec4u(0u, 1u, 2u, 3u);
    let col = min(place, vec4(shape.cols - 1u));

    var value: vec4f;
    if shape.cropWidth == 0u {
      value = kept[start + i % stride];
    } else {
      value = vec4f(
        cropped(start, pick, col.x),
        cropped(start, pick, col.y),
        cropped(start, pick, col.z),
        cropped(start, pick, col.w),
      );
    }
    if shape.isNoisy == 1u {
      let f = pick.factors + col;
      let n = pick.normals + col;
      let noise = shape.spread * vec4f(normals[n.x], normals[n.y], normals[n.z], normals[n.w]);
      value = value * vec4f(factors[f.x], factors[f.y], factors[f.z], factors[f.w]) + noise;
    }
    out[i] = select(vec4f(0.0), value, place == col);
  }
}
