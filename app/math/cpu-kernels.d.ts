/** wasm/, compiled by scripts/wasm-plugin.ts. */
declare module "virtual:wasm/*" {
  export const plain: Uint8Array<ArrayBuffer>;
  /** Needs relaxed SIMD. */
  export const fused: Uint8Array<ArrayBuffer>;
}
