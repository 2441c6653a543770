// The transpose of patches.wgsl, times an activation's slope. Each thread gathers what the patches hold of one pixel,
// in a fixed order, so nothing is added atomically and the result repeats.

struct Shape {
  rows: u32,
}

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;
@group(0) @binding(2) var<storage> patches: array<f32>;
@group(0) @binding(3) var<storage> outputs: array<vec4f>;

const PATCH_STRIDE = (TALL * WIDE * CHANNELS + 3u) / 4u * 4u;
const VEC4S = (CHANNELS + 3u) / 4u;

// The first and last of the patches that cover a place, along one side.
fn covering(place: u32, kernel: u32, count: u32) -> vec2u {
  return vec2u((max(place + STRIDE, kernel) - kernel) / STRIDE, min(place / STRIDE, count - 1u));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let paddedRows = (shape.rows * HEIGHT * WIDTH + 3u) / 4u * 4u;
  for (var row = id.x; row < paddedRows; row += groups.x * THREADS) {
    let which = row / (HEIGHT * WIDTH);
    let y = row / WIDTH % HEIGHT + PADDING;
    let x = row % WIDTH + PADDING;
    let downs = covering(y, TALL, DOWN);
    let acrosses = covering(x, WIDE, ACROSS);
    for (var part = 0u; part < VEC4S; part++) {
      let channel = 4u * part + vec4u(0u, 1u, 2u, 3u);
      var sum = vec4f(0.0);
      for (var down = downs.x; down <= downs.y && which < shape.rows; down++) {
        for (var across = acrosses.x; across <= acrosses.y; across++) {
          let pixel = (y - down * STRIDE) * WIDE + x - across * STRIDE;
          let start = ((which * DOWN + down) * ACROSS + across) * PATCH_STRIDE + pixel * CHANNELS;
          let at = start + min(channel, vec4(CHANNELS - 1u));
          sum += vec4f(patches[at.x], patches[at.y], patches[at.z], patches[at.w]);
        }
      }
      let index = row * VEC4S + part;
      out[index] = select(vec4f(0.0), bounded(sum) * slope(SLOPE, outputs[index]), channel < vec4(CHANNELS));
    }
  }
}
