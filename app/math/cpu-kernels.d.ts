/** wasm/, compiled by scripts/wasm-plugin.ts. */
declare module "virtual:cpu-kernels" {
  export const plain: Uint8Array<ArrayBuffer>;
  /** Needs relaxed SIMD. */
  export const fused: Uint8Array<ArrayBuffer>;
}
