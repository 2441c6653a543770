// One partial sum of x · y for each workgroup. The host adds them in float64.

@group(0) @binding(0) var<storage, read_write> partials: array<f32>;
@group(1) @binding(0) var<storage> x: array<vec4f>;
@group(2) @binding(0) var<storage> y: array<vec4f>;

var<workgroup> sums: array<f32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_index) thread: u32,
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  var sum = vec4f(0.0);
  for (var i = id.x; i < arrayLength(&x); i += groups.x * THREADS) {
    sum += x[i] * y[i];
  }
  sums[thread] = (sum.x + sum.y) + (sum.z + sum.w);
  workgroupBarrier();

  if thread == 0u {
    var total = 0.0;
    for (var i = 0u; i < THREADS; i++) {
      total += sums[i];
    }
    partials[group.x] = total;
  }
}
