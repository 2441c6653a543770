import { defaultDevice, init, jit, lax, nn, numpy as np, vjp } from "@jax-js/jax";
import type { PatchShape } from "../../app/math/patches";
import type { Peer } from "./peer";

/** jax-js frees an argument unless it is given a new reference. */
const lend = <A extends np.Array | number>(a: A) => (typeof a === "number" ? a : a.ref) as A;
const unary = (apply: (a: np.Array) => np.Array) => (a: np.Array) => apply(a.ref);
const binary =
  (apply: (a: np.Array, b: np.Array | number) => np.Array) => (a: np.Array, b: np.Array | number) =>
    apply(a.ref, lend(b));

/** jax-js puts the channels first. It uses up both arrays. */
function convolved(x: np.Array, filters: np.Array, { stride, padding }: PatchShape): np.Array {
  const sides: [number, number] = [padding, padding];
  return lax
    .convGeneralDilated(
      x.transpose([0, 3, 1, 2]),
      filters.transpose([3, 2, 0, 1]),
      [stride, stride],
      [sides, sides],
    )
    .transpose([0, 2, 3, 1]);
}

export async function jaxPeer(backend: "webgpu" | "cpu"): Promise<Peer<np.Array>> {
  const device = backend === "cpu" ? "wasm" : "webgpu";
  await init(device);
  defaultDevice(device);
  return {
    array: (values, rows, cols) => np.array(values as Float32Array<ArrayBuffer>, { shape: [rows, cols] }),
    read: (a) => a.ref.data(),
    dispose: (arrays) => arrays.forEach((a) => a.dispose()),
    stage(body) {
      const compiled = jit(body);
      return (...arrays) => compiled(...arrays.map(lend));
    },
    matmul: (a, b, transposed) =>
      np.matmul(
        transposed === "a" ? a.ref.transpose() : a.ref,
        transposed === "b" ? b.ref.transpose() : b.ref,
      ),
    affine: (x, w, b) => np.matmul(x.ref, w.ref).add(b.ref),
    reshape: (a, shape) => a.ref.reshape(shape),
    convolve: (x, filters, shape) => convolved(x.ref, filters.ref, shape),
    convolveBack(x, filters, delta, shape, wanted) {
      const [, back] =
        wanted === "x"
          ? vjp((each: np.Array) => convolved(each, filters.ref, shape), [x.ref])
          : vjp((each: np.Array) => convolved(x.ref, each, shape), [filters.ref]);
      return back(delta.ref)[0];
    },
    relu: unary(nn.relu),
    sumRows: unary((a) => a.sum(0, { keepdims: true })),
    sumAll: unary((a) => a.sum()),
    corner: unary((a) => a.slice(0, 0).add(1)),
    add: binary(np.add),
    sub: binary(np.subtract),
    mul: binary(np.multiply),
    div: binary(np.divide),
    min: binary(np.minimum),
    abs: unary(np.abs),
    sign: unary(np.sign),
    sqrt: unary(np.sqrt),
    exp: unary(np.exp),
    log: unary(np.log),
    reciprocal: unary(np.reciprocal),
  };
}
