import { entryOf } from "../../common/entry";
import { padded } from "../layout";
import type { Table } from "../operations";
import type { Heap } from "./heap";

/** With a larger share of entries above their column's least, the dense kernel is about as fast. */
const DENSEST = 1 / 3;
/** A narrower result would leave most of a wide panel empty. */
const NARROWEST_RESULT = 20;
/** A thread keeps lists from pass to pass in at most this many floats. */
const MOST_KEPT = 2 ** 24;

/** Gives the address of a chunk's sparse lists (see wasm/lists.ts), or 0 where a dense product is the better. */
export type Lister = (chunk: number, rows: number) => number;

/** Makes one thread's sparse lists. Those of rows that were filled once, and have not changed, are kept. */
export class SparseLists {
  /** Under a chunk's address: how often it has been filled. */
  private readonly fills = new Map<number, number>();
  private readonly computed = new Set<number>();
  /** Operations on the same table share its lists. */
  private readonly listers = new Map<string, Lister>();
  private keptFloats = 0;

  constructor(
    private readonly heap: Heap,
    private readonly chunkRows: number,
  ) {}

  onFill(chunk: number): void {
    this.fills.set(chunk, (this.fills.get(chunk) ?? 0) + 1);
  }

  /** Some pass writes to this table. */
  onOutput({ id }: Table): void {
    this.computed.add(id);
  }

  lister(table: Table, resultCols: number, transposed: boolean): Lister {
    if (resultCols < NARROWEST_RESULT || table.positions > 1) return () => 0;
    return entryOf(this.listers, `${table.id} ${transposed}`, () => this.newLister(table, transposed));
  }

  private newLister({ id, cols }: Table, transposed: boolean): Lister {
    const { heap, chunkRows } = this;
    const floatsFor = (entries: number) => 2 * Math.ceil(entries) + 3 * (chunkRows + cols) + 4;
    const [base, spare] = [heap.allocate(padded(cols)), heap.allocate(floatsFor(DENSEST * chunkRows * cols))];
    const [kept, seen] = [new Map<string, number>(), new Set<string>()];
    let inSpare: string | undefined;
    return (chunk, rows) => {
      const key = `${chunk} ${rows}`;
      const constant = this.fills.get(chunk) === 1 && !this.computed.has(id);
      if (constant && kept.has(key)) return kept.get(key)!;
      if (constant && inSpare === key) return spare;
      const entries = heap.kernels.findBase(chunk, rows, cols, base);
      let lists = entries > DENSEST * rows * cols ? 0 : spare;
      // Many passes run only once, so lists are kept from the second time that they are made.
      const isReused = seen.has(key) || !seen.add(key);
      if (lists && constant && isReused && this.keptFloats < MOST_KEPT) {
        lists = heap.allocate(floatsFor(entries));
        this.keptFloats += floatsFor(entries);
      }
      if (lists === spare) inSpare = constant ? key : undefined;
      else if (constant) kept.set(key, lists);
      if (lists) heap.kernels.makeLists(chunk, rows, cols, base, Number(transposed), lists);
      return lists;
    };
  }
}
