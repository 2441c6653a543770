import { entryOf } from "../../common/entry";

/** The exports of wasm/backend.ts. Their arguments are described there. */
type Kernel = (...numbers: number[]) => number;
export type WasmKernels = Record<
  | "pack"
  | "packTransposed"
  | "multiply"
  | "addTransposeTimes"
  | "findBase"
  | "makeLists"
  | "packWide"
  | "sparseMultiply"
  | "finishProduct"
  | "gatherPatches"
  | "sumPatches"
  | "centre"
  | "addRows"
  | "adam"
  | "combine"
  | "dot",
  Kernel
>;

const PAGE_BYTES = 65536;
/** Growing a memory is slow however little it grows. Pages that are never touched cost nothing. */
const LEAST_GROWTH_PAGES = 32;
const CACHE_LINE = 64;

/** An instance of the kernels with its own memory. Nothing is freed singly: dropping the heap frees it all. */
export class Heap {
  readonly kernels: WasmKernels;
  private readonly memory: WebAssembly.Memory;
  /** Address 0 means "none" to the kernels. */
  private end = CACHE_LINE;
  private readonly sharedRoom = new Map<number, number>();

  constructor(module: WebAssembly.Module) {
    const { exports } = new WebAssembly.Instance(module);
    this.kernels = exports as WasmKernels;
    this.memory = exports.memory as WebAssembly.Memory;
  }

  get bytes(): number {
    return this.end;
  }

  /** The address of `floats` zeros. Throws a RangeError when the memory cannot grow. */
  allocate(floats: number): number {
    const address = this.end;
    const end = address + Math.ceil((4 * floats) / CACHE_LINE) * CACHE_LINE;
    const missing = end - this.memory.buffer.byteLength;
    if (missing > 0) this.memory.grow(Math.max(LEAST_GROWTH_PAGES, Math.ceil(missing / PAGE_BYTES)));
    this.end = end;
    return address;
  }

  /** Room that every step which asks for this much takes in turn, so that it stays in the cache. */
  shared(floats: number): number {
    return entryOf(this.sharedRoom, floats, () => this.allocate(floats));
  }

  /** A view that lasts until the next allocation. */
  floats(address: number, length: number): Float32Array {
    return new Float32Array(this.memory.buffer, address, length);
  }
}
