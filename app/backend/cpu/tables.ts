import { padded } from "../layout";
import type { Table } from "../operations";
import type { Heap } from "./heap";
import { sparseLists } from "./sparse";

interface Stored {
  address: number;
  /** 0 for a scratch table, whose one chunk serves for all. */
  chunkBytes: number;
  /** The rows in each chunk that the host has filled. */
  filled: number[];
  /** Whether an operation writes it. */
  computed: boolean;
  /** The address of each chunk's sparse lists, as it is and transposed. 0 where a chunk has none. */
  lists: (number[] | undefined)[];
}

/** One thread's chunks of every table. `chunk` counts that thread's own chunks. */
export class Tables {
  private readonly tables = new Map<number, Stored>();

  constructor(
    private readonly heap: Heap,
    private readonly chunkRows: number,
  ) {}

  /** With no `chunks`, a scratch table. */
  add({ id, cols }: Table, chunks?: number): void {
    const floats = this.chunkRows * padded(cols);
    const address = this.heap.allocate(floats * (chunks ?? 1));
    this.tables.set(id, {
      address,
      chunkBytes: chunks === undefined ? 0 : 4 * floats,
      filled: [],
      computed: false,
      lists: [],
    });
  }

  address(table: Table, chunk: number): number {
    const { address, chunkBytes } = this.stored(table);
    return address + chunk * chunkBytes;
  }

  /** A view that lasts until the next allocation. */
  floats(table: Table, chunk: number): Float32Array {
    return this.heap.floats(this.address(table, chunk), this.chunkRows * padded(table.cols));
  }

  write(table: Table, chunk: number, rows: number, floats: Float32Array): void {
    const { filled, lists } = this.stored(table);
    this.floats(table, chunk).set(floats);
    filled[chunk] = rows;
    for (const addresses of lists) if (addresses) addresses[chunk] = 0;
  }

  markComputed(table: Table): void {
    this.stored(table).computed = true;
  }

  /** Makes sparse lists for the chunks that suit them. The result gives a chunk's, or 0 if it has none by then. */
  index(table: Table, transposed: boolean): (chunk: number, rows: number) => number {
    const stored = this.stored(table);
    const addresses = (stored.lists[Number(transposed)] ??= stored.filled.map((rows, chunk) => {
      const words = sparseLists(this.floats(table, chunk), rows, table.cols, transposed);
      return words ? this.heap.store(words) : 0;
    }));
    return (chunk, rows) => (!stored.computed && rows === stored.filled[chunk] && addresses[chunk]) || 0;
  }

  private stored({ id }: Table): Stored {
    const stored = this.tables.get(id);
    if (!stored) throw new Error(`Table ${id} was never allocated.`);
    return stored;
  }
}
