import * as tf from "@tensorflow/tfjs-core";
import type { Peer } from "./peer";

export async function tfjsPeer(backend: "webgpu" | "cpu"): Promise<Peer<tf.Tensor>> {
  if (backend === "webgpu") await import("@tensorflow/tfjs-backend-webgpu");
  // With no plain JavaScript back end loaded, there is nothing to hand small arrays to.
  if (backend === "webgpu") tf.env().set("WEBGPU_CPU_FORWARD", false);
  tf.enableProdMode();
  if (!(await tf.setBackend(backend === "cpu" ? "wasm" : "webgpu")))
    throw new Error("TensorFlow.js did not start.");
  if (backend === "cpu" && !tf.env().getBool("WASM_HAS_MULTITHREAD_SUPPORT"))
    throw new Error("TensorFlow.js has no threads.");
  const { add, sub, mul, div, minimum: min, abs, sign, sqrt, exp, log, reciprocal } = tf;
  return {
    // The fused product takes only a bias that was created with one axis.
    array: (values, rows, cols) => tf.tensor(values, rows === 1 ? [cols] : [rows, cols]),
    read: (a) => a.data(),
    dispose: (arrays) => tf.dispose(arrays),
    stage:
      (body) =>
      (...arrays) =>
        tf.tidy(() => body(...arrays)),
    // On WebAssembly, only a product with neither flag set goes to XNNPACK, so transposing first is far faster.
    matmul: (a, b, transposed) =>
      backend === "cpu"
        ? tf.matMul(transposed === "a" ? tf.transpose(a) : a, transposed === "b" ? tf.transpose(b) : b)
        : tf.matMul(a, b, transposed === "a", transposed === "b"),
    affine: (a, b, bias) => tf.fused.matMul({ a, b, bias }),
    reshape: tf.reshape,
    relu: tf.relu,
    convolve: (x, filters, { stride, padding }) =>
      tf.conv2d(x as tf.Tensor4D, filters as tf.Tensor4D, stride, padding, "NHWC", 1, "floor"),
    convolveBack(x, filters, dy, { stride, padding, kernel }, wanted) {
      const common = { strides: stride, pad: padding, dataFormat: "NHWC", dimRoundingMode: "floor" };
      const run = (name: string, inputs: tf.NamedTensorMap, sizes: object) =>
        tf.engine().runKernel<tf.Tensor>(name, inputs, { ...common, ...sizes });
      if (wanted === "x")
        return run(tf.Conv2DBackpropInput, { dy, filter: filters }, { inputShape: x.shape });
      if (backend === "webgpu")
        return run(tf.Conv2DBackpropFilter, { x, dy }, { filterShape: filters.shape });
      // WebAssembly has no kernel for this gradient, but it is a dilated convolution with the samples as channels.
      const [input, filter] = [
        tf.transpose(x, [3, 1, 2, 0]),
        tf.transpose(dy, [1, 2, 0, 3]),
      ] as tf.Tensor4D[];
      // Given one number for the padding, TensorFlow.js takes the filter to be square.
      const sides = [0, padding, padding, 0].map((each) => [each, each]) as tf.backend_util.ExplicitPadding;
      return tf.transpose(
        tf.slice(tf.conv2d(input, filter, 1, sides, "NHWC", stride, "floor"), 0, [-1, ...kernel, -1]),
        [1, 2, 0, 3],
      );
    },
    sumRows: (a) => tf.sum(a, 0, true),
    sumAll: (a) => tf.sum(a),
    corner: (a) => tf.slice(a, [0, 0], [1, 1]),
    ...{ add, sub, mul, div, min, abs, sign, sqrt, exp, log, reciprocal },
  };
}
