import { entryOf } from "../common/entry";
import { zeros, type Matrix } from "../math/matrix";
import type { PixelGrid } from "../math/patches";
import type { RowSource, Workspace } from "./backend";
import type { Block, Table, Vector } from "./operations";

export type Shape = readonly [rows: number, cols: number];

/** Kernels work on 4 × 4 blocks, so every dimension is stored rounded up to a multiple of 4. */
export function padded(size: number): number {
  return Math.ceil(size / 4) * 4;
}

/** The floats that these matrices take in a vector. */
export function storedLength(shapes: readonly Shape[]): number {
  return shapes.reduce((length, [rows, cols]) => length + padded(rows) * padded(cols), 0);
}

/** The rows of each chunk, in order. */
export function chunksOf(rows: number, chunkRows: number): { first: number; count: number }[] {
  return Array.from({ length: Math.ceil(rows / chunkRows) }, (_, index) => ({
    first: index * chunkRows,
    count: Math.min(chunkRows, rows - index * chunkRows),
  }));
}

/** One chunk of a table, as it is stored. */
export function paddedRows(source: RowSource, first: number, count: number, cols: number): Float32Array {
  const floats = new Float32Array(padded(count) * padded(cols));
  source(first, count, floats, padded(cols));
  return floats;
}

/** Copies the first `cols` floats of each padded row into `out`. */
export function unpadRows(
  chunk: Float32Array,
  rows: number,
  cols: number,
  out: Float32Array | Float64Array,
): void {
  const stride = padded(cols);
  for (let row = 0; row < rows; row++) out.set(chunk.subarray(row * stride, row * stride + cols), row * cols);
}

/** Several matrices in one vector, so that they travel, and are optimised, as one. */
export class Blocks {
  readonly vector: Vector;
  readonly blocks: Block[];

  constructor(
    private readonly workspace: Workspace,
    shapes: readonly Shape[],
  ) {
    this.vector = workspace.vector(storedLength(shapes));
    this.blocks = shapes.map(([rows, cols], index) => ({
      vector: this.vector,
      offset: storedLength(shapes.slice(0, index)),
      rows,
      cols,
    }));
  }

  static holding(workspace: Workspace, matrices: readonly Matrix[]): Blocks {
    const shapes = matrices.map(({ rows, cols }): Shape => [rows, cols]);
    const packed = new Blocks(workspace, shapes);
    packed.write(matrices);
    return packed;
  }

  /** Room for each table's column sums. */
  static forSums(workspace: Workspace, tables: readonly Table[]): Blocks {
    const shapes = tables.map(({ cols }): Shape => [1, cols]);
    return new Blocks(workspace, shapes);
  }

  write(matrices: readonly Matrix[]): void {
    const floats = new Float32Array(this.vector.length);
    this.blocks.forEach(({ offset, rows, cols }, index) => {
      const { values } = matrices[index];
      for (let row = 0; row < rows; row++) {
        floats.set(values.subarray(row * cols, (row + 1) * cols), offset + row * padded(cols));
      }
    });
    this.workspace.write(this.vector, floats);
  }

  async read(): Promise<Matrix[]> {
    const floats = await this.workspace.read(this.vector);
    return this.blocks.map(({ offset, rows, cols }) => {
      const matrix = zeros(rows, cols);
      unpadRows(floats.subarray(offset), rows, cols, matrix.values);
      return matrix;
    });
  }
}

/** One scratch table for each width. Operations that take turns with it keep it in the processor's cache. */
export function sharedScratch(workspace: Workspace): (cols: number) => Table {
  const tables = new Map<number, Table>();
  return (cols) => entryOf(tables, cols, () => workspace.scratch(cols));
}

/** How many floats apart a table's grids lie, and how many the pixels of one. */
export function gridStrides(
  { cols, positions }: Table,
  { channels }: PixelGrid,
): { sample: number; pixel: number } {
  return { sample: positions * padded(cols), pixel: positions > 1 ? padded(cols) : channels };
}

/** A quarter of WebGPU's default limit on one binding. */
const CHUNK_BYTES = 2 ** 25;

/** A power of two, which keeps a chunk of samples with so many floats each within bounds. */
export function mostChunkRows(floats: number, bytes = CHUNK_BYTES): number {
  return Math.max(4, 2 ** Math.floor(Math.log2(bytes / 4 / floats)));
}
