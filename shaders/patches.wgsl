// Writes a row for each patch of each grid, as app/math/patches.ts lays them out. The host gives the sizes of the
// grid and its patches as constants, since a division by a constant is cheap.

struct Shape {
  rows: u32,
}

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;
@group(0) @binding(2) var<storage> grids: array<f32>;

const LENGTH = TALL * WIDE * CHANNELS;
const VEC4S = (LENGTH + 3u) / 4u;

// A thread writes one line of a patch if that is whole vec4s, and else the whole patch.
const BY_LINE = CHANNELS % 4u == 0u;
const PARTS = select(1u, TALL, BY_LINE);

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let paddedRows = (shape.rows * DOWN * ACROSS + 3u) / 4u * 4u;
  for (var i = id.x; i < paddedRows * PARTS; i += groups.x * THREADS) {
    let row = i / PARTS;
    let which = row / (DOWN * ACROSS);
    let grid = which * SAMPLE_STRIDE;
    // A place before the grid's edge wraps round to a large number, so one comparison finds both edges.
    let top = row / ACROSS % DOWN * STRIDE - PADDING;
    let left = row % ACROSS * STRIDE - PADDING;
    if BY_LINE {
      let y = top + i % PARTS;
      var next = i * (VEC4S / PARTS);
      for (var x = left; x != left + WIDE; x++) {
        let inside = which < shape.rows && y < HEIGHT && x < WIDTH;
        let pixel = select(0u, grid + (y * WIDTH + x) * PIXEL_STRIDE, inside);
        for (var c = pixel; c < pixel + CHANNELS; c += 4u) {
          out[next] = select(vec4f(0.0), vec4f(grids[c], grids[c + 1u], grids[c + 2u], grids[c + 3u]), inside);
          next++;
        }
      }
    } else {
      for (var part = 0u; part < VEC4S; part++) {
        let entry = 4u * part + vec4u(0u, 1u, 2u, 3u);
        let y = top + entry / (WIDE * CHANNELS);
        let x = left + entry / CHANNELS % WIDE;
        let inside = vec4(which < shape.rows) & (entry < vec4(LENGTH)) & (y < vec4(HEIGHT)) & (x < vec4(WIDTH));
        let at = select(vec4u(0u), grid + (y * WIDTH + x) * PIXEL_STRIDE + entry % CHANNELS, inside);
        out[row * VEC4S + part] = select(vec4f(0.0), vec4f(grids[at.x], grids[at.y], grids[at.z], grids[at.w]), inside);
      }
    }
  }
}
