import { chunksOf } from "../layout";
import { type Block, type Operation, type Table, type Vector, summedVectors } from "../operations";
import { Heap } from "./heap";
import { type Step, stepFor } from "./steps";
import { Tables } from "./tables";

/** A thread hands control back this often, so that a pass can be paused. */
const SLICE_MS = 100;

/** Thread `index` of `threads` owns every `threads`-th chunk, starting from chunk `index`. */
export interface Place {
  index: number;
  threads: number;
  chunkRows: number;
}

interface CompiledPass {
  steps: Step[];
  totals: Vector[];
  /** The rows in each chunk that this thread owns. */
  counts: number[];
  next: number;
}

/** One thread's share of a workspace: its chunks of every table, and its own copy of the vectors that passes use. */
export class Share {
  private readonly heap: Heap;
  private readonly tables: Tables;
  private readonly vectors = new Map<number, number>();
  private readonly passes: CompiledPass[] = [];

  constructor(
    module: WebAssembly.Module,
    private readonly place: Place,
  ) {
    this.heap = new Heap(module);
    this.tables = new Tables(this.heap, place.chunkRows);
  }

  /** With no `rows`, a scratch table. */
  addTable(table: Table, rows?: number): void {
    this.tables.add(table, rows === undefined ? undefined : this.ownCounts(rows).length);
  }

  /** Here and below, `chunk` counts this thread's own chunks. */
  writeChunk(table: Table, chunk: number, rows: number, floats: Float32Array): void {
    this.tables.write(table, chunk, rows, floats);
  }

  readChunk(table: Table, chunk: number): Float32Array {
    return this.tables.floats(table, chunk).slice();
  }

  /** Passes are numbered in the order of their compiling. */
  compile(rowsInPass: number, operations: readonly Operation[]): void {
    const { heap, tables } = this;
    const block = ({ vector, offset }: Block) => this.addressOf(vector) + 4 * offset;
    for (const operation of operations) if ("out" in operation) tables.markComputed(operation.out);
    const site = { heap, tables, block, rowsInPass, chunkRows: this.place.chunkRows };
    const steps = operations.map((operation) => stepFor(operation, site));
    this.passes.push({
      steps,
      totals: summedVectors(operations),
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
    return pass.totals.map((total) => this.floatsOf(total).slice());
  }

  get bytes(): number {
    return this.heap.bytes;
  }

  private addressOf({ id, length }: Vector): number {
    const address = this.vectors.get(id) ?? this.heap.allocate(length);
    this.vectors.set(id, address);
    return address;
  }

  private floatsOf(vector: Vector): Float32Array {
    return this.heap.floats(this.addressOf(vector), vector.length);
  }

  private ownCounts(rows: number): number[] {
    const { index, threads, chunkRows } = this.place;
    return chunksOf(rows, chunkRows).flatMap(({ count }, chunk) => (chunk % threads === index ? count : []));
  }
}
