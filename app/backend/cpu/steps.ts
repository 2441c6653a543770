import { padded } from "../layout";
import { ACTIVATIONS, type Block, type Operation, type OuterSum, type Product } from "../operations";
import type { Heap } from "./heap";
import { WIDE_PANEL_COLS } from "./sparse";
import type { Tables } from "./tables";

/** Where one thread keeps things, and the sizes of the pass. */
export interface Site {
  heap: Heap;
  tables: Tables;
  block(block: Block): number;
  chunkRows: number;
  rowsInPass: number;
}

/** An operation as calls to the kernels. */
export interface Step {
  /** Runs once in a pass, before any chunk. */
  prepare?(): void;
  apply(chunk: number, rows: number): void;
}

/** A narrower result would leave most of a wide panel empty. */
const NARROWEST_SPARSE_RESULT = 20;

export function stepFor(operation: Operation, site: Site): Step {
  const {
    heap: { kernels },
    tables,
    block,
    rowsInPass,
  } = site;
  switch (operation.kind) {
    case "product":
      return product(operation, site);
    case "outer-sum":
      return outerSum(operation, site);
    case "centre": {
      const { input, sums, out } = operation;
      return {
        apply: (chunk, rows) =>
          kernels.centre(
            tables.address(input, chunk),
            block(sums),
            1 / rowsInPass,
            tables.address(out, chunk),
            rows,
            out.cols,
          ),
      };
    }
    case "row-sum": {
      const { input, squared = false, into } = operation;
      return {
        apply: (chunk, rows) =>
          kernels.addRows(tables.address(input, chunk), Number(squared), block(into), rows, input.cols),
      };
    }
  }
}

/** Room for an inner × cols matrix, packed into panels of either width. */
function allocatePanels(heap: Heap, inner: number, cols: number): number {
  return heap.allocate((inner + 1) * Math.ceil(cols / WIDE_PANEL_COLS) * WIDE_PANEL_COLS);
}

function product(operation: Product, { heap, tables, block }: Site): Step {
  const { input, weights, transposed, bias, plus, activation = "linear", slope, out } = operation;
  const { kernels } = heap;
  const [inner, cols] = [padded(input.cols), padded(out.cols)];
  const listsOf = !transposed && cols >= NARROWEST_SPARSE_RESULT ? tables.index(input, false) : () => 0;
  const panels = allocatePanels(heap, inner, cols);
  let packedBy: unknown;
  return {
    prepare: () => (packedBy = undefined),
    apply(chunk, rows) {
      const [lists, target] = [listsOf(chunk, rows), tables.address(out, chunk)];
      const pack = lists ? kernels.packWide : transposed ? kernels.packTransposed : kernels.pack;
      if (pack !== packedBy) pack(block(weights), inner, cols, panels);
      packedBy = pack;

      if (lists) kernels.sparseMultiply(lists, panels, target, rows, inner, cols, 0);
      else kernels.multiply(tables.address(input, chunk), panels, target, padded(rows), inner, cols);
      kernels.finishProduct(
        target,
        rows,
        out.cols,
        bias ? block(bias) : 0,
        plus ? tables.address(plus.table, chunk) : 0,
        plus?.factor ?? 0,
        ACTIVATIONS.indexOf(activation),
        ACTIVATIONS.indexOf(slope?.activation ?? "linear"),
        slope ? tables.address(slope.output, chunk) : 0,
      );
    },
  };
}

function outerSum({ left, right, into }: OuterSum, { heap, tables, block, chunkRows }: Site): Step {
  const { kernels } = heap;
  const cols = padded(right.cols);
  const listsOf = cols >= NARROWEST_SPARSE_RESULT ? tables.index(left, true) : () => 0;
  const panels = allocatePanels(heap, chunkRows, cols);
  return {
    apply(chunk, rows) {
      const [lists, inner] = [listsOf(chunk, rows), padded(rows)];
      (lists ? kernels.packWide : kernels.pack)(tables.address(right, chunk), inner, cols, panels);
      if (lists) kernels.sparseMultiply(lists, panels, block(into), left.cols, inner, cols, 1);
      else
        kernels.addTransposeTimes(
          tables.address(left, chunk),
          panels,
          block(into),
          padded(left.cols),
          inner,
          cols,
        );
    },
  };
}
