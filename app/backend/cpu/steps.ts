import { padded } from "../layout";
import {
  type Block,
  FUNCTIONS,
  type Operation,
  type OuterSum,
  type Product,
  type Table,
} from "../operations";
import type { Heap } from "./heap";
import type { SparseLists } from "./sparse";

/** Where one thread keeps things, and the sizes of the pass. */
export interface Site {
  heap: Heap;
  lists: SparseLists;
  table(table: Table, chunk: number): number;
  block(block: Block): number;
  chunkRows: number;
  rowsInPass: number;
}

/** An operation as calls to the kernels. */
export interface CpuStep {
  /** Runs once in a pass, before any chunk. */
  prepare?(): void;
  apply(chunk: number, rows: number): void;
}

/** As in wasm/sparse.ts. */
const WIDE_PANEL_COLS = 32;

export function stepFor(operation: Operation, site: Site): CpuStep {
  const { heap, table, block, rowsInPass } = site;
  const { kernels } = heap;
  switch (operation.kind) {
    case "product":
      return product(operation, site);
    case "outer-sum":
      return outerSum(operation, site);
    case "centre": {
      const { input, sums, out } = operation;
      return {
        apply: (chunk, rows) =>
          kernels.centre(table(input, chunk), block(sums), 1 / rowsInPass, table(out, chunk), rows, out.cols),
      };
    }
    case "row-sum": {
      const { input, squared = false, into } = operation;
      return {
        apply: (chunk, rows) =>
          kernels.addRows(table(input, chunk), Number(squared), block(into), rows, input.cols),
      };
    }
  }
}

/** Room for an inner × cols matrix, packed into panels of either width. */
function allocatePanels(heap: Heap, inner: number, cols: number): number {
  return heap.allocate((inner + 1) * Math.ceil(cols / WIDE_PANEL_COLS) * WIDE_PANEL_COLS);
}

function product(operation: Product, { heap, table, block, lists: sparse }: Site): CpuStep {
  const { input, weights, transposed, bias, plus, activation = "linear", slope, out } = operation;
  const { kernels } = heap;
  const [inner, cols] = [padded(input.cols), padded(out.cols)];
  const listsOf = transposed ? () => 0 : sparse.lister(input, cols, false);
  const panels = allocatePanels(heap, inner, cols);
  let packedBy: unknown;
  return {
    prepare: () => (packedBy = undefined),
    apply(chunk, rows) {
      const [lists, target] = [listsOf(table(input, chunk), rows), table(out, chunk)];
      const pack = lists ? kernels.packWide : transposed ? kernels.packTransposed : kernels.pack;
      if (pack !== packedBy) pack(block(weights), inner, cols, panels);
      packedBy = pack;

      if (lists) kernels.sparseMultiply(lists, panels, target, rows, inner, cols, 0);
      else kernels.multiply(table(input, chunk), panels, target, padded(rows), inner, cols);
      kernels.finishProduct(
        target,
        rows,
        out.cols,
        bias ? block(bias) : 0,
        plus ? table(plus.table, chunk) : 0,
        plus?.factor ?? 0,
        FUNCTIONS.indexOf(activation),
        operation.power ?? 1,
        FUNCTIONS.indexOf(slope?.activation ?? "linear"),
        slope ? table(slope.output, chunk) : 0,
      );
    },
  };
}

function outerSum(
  { left, right, into }: OuterSum,
  { heap, table, block, chunkRows, lists: sparse }: Site,
): CpuStep {
  const { kernels } = heap;
  const cols = padded(right.cols);
  const listsOf = sparse.lister(left, cols, true);
  const panels = allocatePanels(heap, chunkRows, cols);
  return {
    apply(chunk, rows) {
      const [lists, inner] = [listsOf(table(left, chunk), rows), padded(rows)];
      (lists ? kernels.packWide : kernels.pack)(table(right, chunk), inner, cols, panels);
      if (lists) kernels.sparseMultiply(lists, panels, block(into), left.cols, inner, cols, 1);
      else kernels.addTransposeTimes(table(left, chunk), panels, block(into), padded(left.cols), inner, cols);
    },
  };
}
