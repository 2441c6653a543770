// One update of Adam. The host has folded the bias corrections into the rate and the floor.

struct Factors {
  keepMean: f32,
  keepSquare: f32,
  rate: f32,
  floor: f32,
}

@group(0) @binding(0) var<uniform> factors: Factors;
@group(1) @binding(0) var<storage, read_write> point: array<vec4f>;
@group(1) @binding(1) var<storage, read_write> mean: array<vec4f>;
@group(1) @binding(2) var<storage, read_write> square: array<vec4f>;
@group(2) @binding(0) var<storage> gradient: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < arrayLength(&point); i += groups.x * THREADS) {
    let g = bounded(gradient[i]);
    mean[i] = factors.keepMean * mean[i] + (1.0 - factors.keepMean) * g;
    square[i] = factors.keepSquare * square[i] + (1.0 - factors.keepSquare) * g * g;
    point[i] -= factors.rate * mean[i] / (sqrt(square[i]) + factors.floor);
  }
}
