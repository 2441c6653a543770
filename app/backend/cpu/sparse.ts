import { padded } from "../layout";
import type { Heap } from "./heap";

/** With a larger share of entries above their column's least, the dense kernel is about as fast. */
const DENSEST = 1 / 3;
/** A narrower result would leave most of a wide panel empty. */
const NARROWEST_RESULT = 20;

/** Gives the address of a chunk's sparse lists (see wasm/lists.ts), or 0 where a dense product is the better. */
export type Lister = (chunk: number, rows: number, transposed: boolean) => number;

export function lister(heap: Heap, chunkRows: number, cols: number, resultCols: number): Lister {
  if (resultCols < NARROWEST_RESULT) return () => 0;
  const base = heap.allocate(padded(cols));
  const lists = heap.allocate(2 * Math.ceil(DENSEST * chunkRows * cols) + 3 * (chunkRows + cols) + 4);
  return (chunk, rows, transposed) => {
    if (heap.kernels.findBase(chunk, rows, cols, base) > DENSEST * rows * cols) return 0;
    heap.kernels.makeLists(chunk, rows, cols, base, Number(transposed), lists);
    return lists;
  };
}
