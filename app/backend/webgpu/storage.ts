import { chunksOf, padded } from "../layout";
import type { Table, Vector } from "../operations";
import type { DeviceHealth } from "./device";

/** Every buffer of one workspace. A table has a buffer for each chunk, which keeps it within a binding's limit. */
export class Storage {
  bytes = 0;
  private readonly buffers = new Set<GPUBuffer>();
  private readonly chunks: GPUBuffer[][] = [];
  private readonly offsets = new Map<number, number>();
  private readonly tableRows = new Map<number, number>();

  constructor(
    private readonly health: DeviceHealth,
    readonly chunkRows: number,
  ) {}

  allocate(
    size: number,
    usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
  ): GPUBuffer {
    const buffer = this.health.allocate(size, usage);
    this.buffers.add(buffer);
    this.bytes += size;
    return buffer;
  }

  vector(length: number): Vector {
    return { id: this.chunks.push([this.allocate(4 * length)]) - 1, length };
  }

  /** As many to a buffer as one binding can hold. */
  bank(count: number, length: number): Vector[] {
    const inBuffer = Math.max(1, Math.floor(this.health.largestBinding / (4 * length)));
    return chunksOf(count, inBuffer).flatMap((part) => {
      const buffer = this.allocate(4 * length * part.count);
      return Array.from({ length: part.count }, (_, place) => {
        const id = this.chunks.push([buffer]) - 1;
        this.offsets.set(id, place * length);
        return { id, length };
      });
    });
  }

  /** Where a vector starts in its buffer, in floats. */
  offsetOf({ id }: Vector): number {
    return this.offsets.get(id) ?? 0;
  }

  scratch(cols: number, positions?: number): Table {
    return this.table(this.chunkRows, cols, positions);
  }

  table(rows: number, cols: number, positions = 1): Table {
    const buffers = chunksOf(rows, this.chunkRows).map(({ count }) =>
      this.allocate(4 * padded(count * positions) * padded(cols)),
    );
    const id = this.chunks.push(buffers) - 1;
    this.tableRows.set(id, rows);
    return { id, cols, positions };
  }

  /** The rows of each of a table's chunks. */
  protected chunksIn({ id, positions }: Table): { first: number; count: number }[] {
    return chunksOf((this.tableRows.get(id) ?? 0) * positions, this.chunkRows * positions);
  }

  /** A vector, or a scratch table, has one buffer that serves every chunk. */
  buffer({ id }: Table | Vector, chunk = 0): GPUBuffer {
    return this.chunks[id][chunk] ?? this.chunks[id][0];
  }

  /** Work that has been submitted still finishes with them. */
  release(buffers: Iterable<GPUBuffer>): void {
    for (const buffer of buffers) {
      this.buffers.delete(buffer);
      this.bytes -= buffer.size;
      buffer.destroy();
    }
  }

  dispose(): void {
    this.release(this.buffers);
  }
}
