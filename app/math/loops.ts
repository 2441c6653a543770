/** The innermost float64 loops are WebAssembly SIMD, which is several times as fast as JavaScript at them. */
import { fused, plain } from "virtual:wasm/math";
import { bestKernels } from "./kernels";

/** Their arguments are described in wasm/product64.ts and wasm/float64.ts. An array is passed as its `byteOffset`. */
export type Loops = Record<
  | "addProduct"
  | "addRowSum"
  | "addToRows"
  | "exponentiate"
  | "undoRotations"
  | "reflectColumns"
  | "reflectRows",
  (...numbers: number[]) => void
>;

const PAGE_BYTES = 65536;
const FIRST_ADDRESS = 64;
let instance: (Loops & { memory: WebAssembly.Memory }) | undefined;

/**
 * The loops, and arrays that they can reach: a copy of each array given, or zeros for a length.
 * The arrays last until the next call.
 */
export function borrow(...wanted: (ArrayLike<number> | number)[]): { loops: Loops; arrays: Float64Array[] } {
  instance ??= new WebAssembly.Instance(bestKernels(fused, plain)).exports as NonNullable<typeof instance>;
  const { memory } = instance;
  const lengths = wanted.map((each) => (typeof each === "number" ? each : each.length));
  const missing = lengths.reduce((end, length) => end + 8 * length, FIRST_ADDRESS) - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));

  let address = FIRST_ADDRESS;
  const arrays = wanted.map((each, index) => {
    const array = new Float64Array(memory.buffer, address, lengths[index]);
    address += array.byteLength;
    if (typeof each === "number") array.fill(0);
    else array.set(each);
    return array;
  });
  return { loops: instance, arrays };
}
