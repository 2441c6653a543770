import { entryOf } from "../../common/entry";
import { chunksOf, padded } from "../layout";
import { summedVectors, type Block, type Operation, type Table, type Vector } from "../operations";
import { Heap } from "./heap";
import { SparseLists } from "./sparse";
import { OVERRUN, stepFor, type CpuStep } from "./steps";

/** A thread hands control back this often, so that a pass can be paused. */
const SLICE_MS = 100;

/** Thread `index` of `threads` owns every `threads`-th chunk, starting from chunk `index`. */
export interface Place {
  index: number;
  threads: number;
  chunkRows: number;
}

interface CompiledPass {
  steps: CpuStep[];
  totals: Vector[];
  sums: Float32Array[];
  /** The rows in each chunk that this thread owns. */
  counts: number[];
  next: number;
}

/** One thread's share of a workspace: its chunks of every table, and its own copy of the vectors that passes use. */
export class Share {
  private readonly heap: Heap;
  private readonly lists: SparseLists;
  private readonly tables = new Map<number, { address: number; chunkBytes: number }>();
  private readonly vectors = new Map<number, number>();
  private readonly passes: CompiledPass[] = [];

  constructor(
    module: WebAssembly.Module,
    private readonly place: Place,
  ) {
    this.heap = new Heap(module);
    this.lists = new SparseLists(this.heap, place.chunkRows);
  }

  /** With no `rows`, a scratch table. */
  addTable({ id, cols, positions }: Table, rows?: number): void {
    const chunkFloats = this.place.chunkRows * positions * padded(cols) + OVERRUN;
    const address = this.heap.allocate(chunkFloats * (rows === undefined ? 1 : this.ownCounts(rows).length));
    this.tables.set(id, { address, chunkBytes: rows === undefined ? 0 : 4 * chunkFloats });
  }

  /** Here and below, `chunk` counts this thread's own chunks. */
  writeChunk(table: Table, chunk: number, floats: Float32Array): void {
    this.heap.floats(this.chunkAddress(table, chunk), floats.length).set(floats);
    this.lists.onFill(this.chunkAddress(table, chunk));
  }

  readChunk(table: Table, chunk: number): Float32Array {
    return this.heap
      .floats(this.chunkAddress(table, chunk), this.place.chunkRows * table.positions * padded(table.cols))
      .slice();
  }

  /** Passes are numbered in the order of their compiling. */
  compile(rowsInPass: number, operations: readonly Operation[]): void {
    const block = ({ vector, offset }: Block) => this.addressOf(vector) + 4 * offset;
    const site = {
      heap: this.heap,
      lists: this.lists,
      table: this.chunkAddress.bind(this),
      block,
      rowsInPass,
      chunkRows: this.place.chunkRows,
    };
    for (const operation of operations) if ("out" in operation) this.lists.onOutput(operation.out);
    const steps = operations.map((operation) => stepFor(operation, site));
    this.passes.push({
      steps,
      totals: summedVectors(operations),
      sums: [],
      counts: this.ownCounts(rowsInPass),
      next: 0,
    });
  }

  /**
   * Works on a pass for a while. `changed` starts it afresh, with new values for those vectors.
   * Returns this thread's part of each sum once it has done all its chunks.
   */
  run(index: number, changed?: [Vector, Float32Array][]): Float32Array[] | undefined {
    const start = performance.now();
    const pass = this.passes[index];
    if (changed) {
      for (const [vector, values] of changed) this.floatsOf(vector).set(values);
      for (const total of pass.totals) this.floatsOf(total).fill(0);
      for (const step of pass.steps) step.prepare?.();
      pass.next = 0;
    }
    while (pass.next < pass.counts.length) {
      for (const step of pass.steps) step.apply(pass.next, pass.counts[pass.next]);
      if (++pass.next < pass.counts.length && performance.now() - start > SLICE_MS) return undefined;
    }
    // Arrays that were handed to another thread are left empty. Any others serve again.
    return pass.totals.map((total, i) => {
      if (!pass.sums[i]?.length) pass.sums[i] = new Float32Array(total.length);
      pass.sums[i].set(this.floatsOf(total));
      return pass.sums[i];
    });
  }

  get bytes(): number {
    return this.heap.bytes;
  }

  private chunkAddress({ id }: Table, chunk: number): number {
    const table = this.tables.get(id);
    if (!table) throw new Error(`Table ${id} was never allocated.`);
    return table.address + chunk * table.chunkBytes;
  }

  private addressOf({ id, length }: Vector): number {
    return entryOf(this.vectors, id, () => this.heap.allocate(length));
  }

  private floatsOf(vector: Vector): Float32Array {
    return this.heap.floats(this.addressOf(vector), vector.length);
  }

  private ownCounts(rows: number): number[] {
    const { index, threads, chunkRows } = this.place;
    return chunksOf(rows, chunkRows).flatMap(({ count }, chunk) => (chunk % threads === index ? count : []));
  }
}
