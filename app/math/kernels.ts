import { LabError } from "../common/errors";

type Bytes = Uint8Array<ArrayBuffer>;

/** One of the modules of wasm/, with fused multiply-add if this engine has it. */
export function bestKernels(fused: Bytes, plain: Bytes): WebAssembly.Module {
  return fusedKernels(fused) ?? plainKernels(plain);
}

function fusedKernels(fused: Bytes): WebAssembly.Module | undefined {
  if (!WebAssembly.validate(fused)) return undefined;
  const module = new WebAssembly.Module(fused);
  // Early engines took its operands in another order.
  const { addsLast } = new WebAssembly.Instance(module).exports as { addsLast(two: number): number };
  return addsLast(2) ? module : undefined;
}

function plainKernels(plain: Bytes): WebAssembly.Module {
  if (WebAssembly.validate(plain)) return new WebAssembly.Module(plain);
  throw new LabError(
    "no-simd",
    "The lab needs WebAssembly SIMD, which is missing here. Use a newer browser.",
  );
}
