// Adds the splits of a reduction to a running total. The fixed order is what makes a loss repeat exactly.

struct Shape {
  length: u32,
  splits: u32,
  offset: u32,
}

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage, read_write> total: array<vec4f>;
@group(0) @binding(2) var<storage> splits: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < shape.length; i += groups.x * THREADS) {
    var sum = vec4f(0.0);
    for (var split = 0u; split < shape.splits; split++) {
      sum += splits[split * shape.length + i];
    }
    total[shape.offset + i] += sum;
  }
}
