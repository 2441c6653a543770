import type { PatchShape } from "../../math/patches";
import { gridStrides, padded } from "../layout";
import {
  FUNCTIONS,
  type Block,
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

/** Gathering patches reads and writes up to four floats too far. This leaves room for them, in a whole cache line. */
export const OVERRUN = 16;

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
      return inSlices(input, site, (at, rows) =>
        kernels.addRows(at(input), Number(squared), block(into), rows, input.cols),
      );
    }
    case "patches": {
      const { input, shape, out } = operation;
      const layout = patchLayout(heap, input, shape);
      return {
        apply: (chunk, rows) =>
          kernels.gatherPatches(table(input, chunk), table(out, chunk), rows, ...layout),
      };
    }
    case "patch-sum": {
      const { input, shape, slope, out } = operation;
      const [layout, activation] = [patchLayout(heap, out, shape), FUNCTIONS.indexOf(slope.activation)];
      return {
        apply: (chunk, rows) =>
          kernels.sumPatches(
            table(out, chunk),
            table(input, chunk),
            rows,
            ...layout,
            activation,
            table(slope.output, chunk),
          ),
      };
    }
  }
}

/** The arguments that wasm/patches.ts takes after the number of rows. */
function patchLayout(heap: Heap, grids: Table, shape: PatchShape): number[] {
  const [{ height, width, channels, kernel, stride, padding }, { sample, pixel }] = [
    shape,
    gridStrides(grids, shape),
  ];
  const ringed = heap.allocate((height + 2 * padding) * (width + 2 * padding) * channels + OVERRUN);
  return [ringed, height, width, channels, ...kernel, stride, padding, sample, pixel];
}

/** A convolution's chunk has too many rows for the cache, so they are taken this many at a time. */
const SLICE_ROWS = 256;

const sliceRows = ({ positions }: Table, { chunkRows }: Site) => (positions > 1 ? SLICE_ROWS : chunkRows);

/** `at` gives the slice's address in any table that has the rows of this one. */
function inSlices(
  like: Table,
  site: Site,
  apply: (at: (table: Table) => number, rows: number) => void,
): CpuStep {
  const most = sliceRows(like, site);
  return {
    apply(chunk, rows) {
      for (let first = 0, end = rows * like.positions; first < end; first += most)
        apply(
          (table) => site.table(table, chunk) + 4 * first * padded(table.cols),
          Math.min(most, end - first),
        );
    },
  };
}

/** The floats of an inner × cols matrix, packed into panels of either width. */
function panelFloats(inner: number, cols: number): number {
  return (inner + 1) * Math.ceil(cols / WIDE_PANEL_COLS) * WIDE_PANEL_COLS;
}

function product(operation: Product, site: Site): CpuStep {
  const { input, weights, transposed, bias, plus, activation = "linear", slope, out } = operation;
  const { heap, block } = site;
  const { kernels } = heap;
  const [inner, cols] = [padded(input.cols), padded(out.cols)];
  const listsOf = transposed ? () => 0 : site.lists.lister(input, cols, false);
  const panels = heap.allocate(panelFloats(inner, cols));
  let packedBy: unknown;
  return {
    prepare: () => (packedBy = undefined),
    ...inSlices(input, site, (at, rows) => {
      const [lists, target] = [listsOf(at(input), rows), at(out)];
      const pack = lists ? kernels.packWide : transposed ? kernels.packTransposed : kernels.pack;
      if (pack !== packedBy) pack(block(weights), inner, cols, panels);
      packedBy = pack;
      if (lists) kernels.sparseMultiply(lists, panels, target, rows, inner, cols, 0);
      else kernels.multiply(at(input), panels, target, padded(rows), inner, cols);
      kernels.finishProduct(
        target,
        rows,
        out.cols,
        bias ? block(bias) : 0,
        plus ? at(plus.table) : 0,
        plus?.factor ?? 0,
        FUNCTIONS.indexOf(activation),
        operation.power ?? 1,
        FUNCTIONS.indexOf(slope?.activation ?? "linear"),
        slope ? at(slope.output) : 0,
      );
    }),
  };
}

function outerSum({ left, right, into }: OuterSum, site: Site): CpuStep {
  const { heap, block } = site;
  const { kernels } = heap;
  const cols = padded(right.cols);
  const listsOf = site.lists.lister(left, cols, true);
  const panels = heap.shared(panelFloats(sliceRows(left, site), cols));
  return inSlices(left, site, (at, rows) => {
    const [lists, inner] = [listsOf(at(left), rows), padded(rows)];
    (lists ? kernels.packWide : kernels.pack)(at(right), inner, cols, panels);
    if (lists) kernels.sparseMultiply(lists, panels, block(into), left.cols, inner, cols, 1);
    else
      kernels.addTransposeTimes(
        at(left),
        panels,
        block(into),
        padded(left.cols),
        inner,
        cols,
        Number(left.id === right.id),
      );
  });
}
