// The activations and their derivatives. Every derivative is a function of the activation's output (§3.1),
// so the backward pass needs only what the forward pass kept.

// In the order of FUNCTIONS in app/backend/operations.ts.
const CUBE_ROOT = 0u;
const TANH = 1u;
const SIGMOID = 2u;
const RELU = 3u;
const LINEAR = 4u;
const EXP = 5u;

fn newtonStep(y: vec4f, x: vec4f) -> vec4f {
  let square = y * y;
  return ((2.0 / 3.0) * square * y + x) / (square + 1.0);
}

// Solves y³/3 + y = x.
fn cubeRoot(x: vec4f) -> vec4f {
  let size = abs(x);
  // The paper starts at y = x, which is slow for large x and overflows float32 at 1e13. ∛(3x) also lies
  // above the root, and from the smaller of the two, four steps reach float32's precision.
  let start = min(size, 1.44225 * pow(max(size, vec4f(1.0)), vec4f(1.0 / 3.0)));
  let y = newtonStep(newtonStep(newtonStep(newtonStep(start, size), size), size), size);
  return select(y, -y, x < vec4f(0.0));
}

fn activate(activation: u32, x: vec4f) -> vec4f {
  switch activation {
    case CUBE_ROOT: { return cubeRoot(x); }
    // Some drivers overflow inside tanh and exp. Both functions are flat long before these clamps.
    case TANH: { return tanh(clamp(x, vec4f(-15.0), vec4f(15.0))); }
    case SIGMOID: { return 1.0 / (1.0 + exp(-clamp(x, vec4f(-60.0), vec4f(60.0)))); }
    case RELU: { return max(x, vec4f(0.0)); }
    case EXP: { return exp(clamp(x, vec4f(-30.0), vec4f(0.0))); }
    default: { return x; }
  }
}

fn slope(activation: u32, y: vec4f) -> vec4f {
  switch activation {
    case CUBE_ROOT: { return 1.0 / (y * y + 1.0); }
    case TANH: { return 1.0 - y * y; }
    case SIGMOID: { return y * (1.0 - y); }
    case RELU: { return vec4f(y > vec4f(0.0)); }
    default: { return vec4f(1.0); }
  }
}
