import { fused, plain } from "virtual:cpu-kernels";
import { LabError } from "../common/errors";

let best: WebAssembly.Module | undefined;

/** The compiled wasm/ folder, with fused multiply-add if this engine has it. */
export function bestKernels(): WebAssembly.Module {
  return (best ??= fusedKernels() ?? plainKernels());
}

function fusedKernels(): WebAssembly.Module | undefined {
  if (!WebAssembly.validate(fused)) return undefined;
  const module = new WebAssembly.Module(fused);
  // Early engines took its operands in another order.
  const { addsLast } = new WebAssembly.Instance(module).exports as { addsLast(two: number): number };
  return addsLast(2) ? module : undefined;
}

function plainKernels(): WebAssembly.Module {
  if (WebAssembly.validate(plain)) return new WebAssembly.Module(plain);
  throw new LabError(
    "no-simd",
    "The lab needs WebAssembly SIMD, which is missing here. Use a newer browser.",
  );
}
