// y ← keep · y + Σ factor · x, for several vectors x that lie in one buffer. Offsets and lengths count vec4s.

struct Term {
  @size(8) offset: u32,
  @size(8) factor: f32,
}

struct Sum {
  length: u32,
  count: u32,
  offset: u32,
  keep: f32,
  terms: array<Term, MOST_TERMS>,
}

// A group for each buffer lets any two meet without a new bind group.
@group(0) @binding(0) var<uniform> sum: Sum;
@group(1) @binding(0) var<storage, read_write> y: array<vec4f>;
@group(2) @binding(0) var<storage> x: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < sum.length; i += groups.x * THREADS) {
    var value = vec4f(0.0);
    // With nothing to keep, the old value may be anything, so it is not read.
    if sum.keep != 0.0 { value = sum.keep * y[sum.offset + i]; }
    for (var t = 0u; t < sum.count; t++) {
      value += sum.terms[t].factor * x[sum.terms[t].offset + i];
    }
    y[sum.offset + i] = value;
  }
}
