// Dot products of vectors in one buffer with vectors in another. Each row of workgroups does one product, and each
// workgroup leaves a partial sum, which the host adds in float64. Offsets and lengths count vec4s.

struct Product {
  x: u32,
  y: u32,
  length: u32,
  firstPartial: u32,
}

@group(0) @binding(0) var<uniform> products: array<Product, MOST_TERMS>;
@group(0) @binding(1) var<storage, read_write> partials: array<f32>;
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
  let product = products[group.y];
  var sum = vec4f(0.0);
  for (var i = id.x; i < product.length; i += groups.x * THREADS) {
    sum += bounded(x[product.x + i]) * bounded(y[product.y + i]);
  }
  sums[thread] = (sum.x + sum.y) + (sum.z + sum.w);
  workgroupBarrier();

  if thread == 0u {
    var total = 0.0;
    for (var i = 0u; i < THREADS; i++) {
      total += sums[i];
    }
    partials[product.firstPartial + group.x] = total;
  }
}
