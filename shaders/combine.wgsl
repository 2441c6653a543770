// y ← keep · y + factor · x.

struct Factors {
  keep: f32,
  factor: f32,
}

// A group for each vector lets any two meet without a new bind group.
@group(0) @binding(0) var<uniform> factors: Factors;
@group(1) @binding(0) var<storage, read_write> y: array<vec4f>;
@group(2) @binding(0) var<storage> x: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < arrayLength(&y); i += groups.x * THREADS) {
    var value = factors.factor * x[i];
    // Zero times an overflowed value is not zero.
    if factors.keep != 0.0 { value += factors.keep * y[i]; }
    y[i] = value;
  }
}
