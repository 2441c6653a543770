import type { Gate } from "../common/gate";
import type { TileWorker } from "../math/tile-jobs";
import type { PixelGrid } from "../math/patches";
import type { Operation, Table, Vector } from "./operations";

/** Where the float32 arithmetic runs. Models are written once against this. */
export interface Backend {
  readonly name: "webgpu" | "cpu";
  /** The hardware, in words. */
  readonly device: string;
  /** Why this one was taken, if a GPU was wanted and could not be used. */
  readonly note?: string;
  /** A back end that has failed stays failed. Open another. */
  hasFailed(): boolean;
  /** A chunk size that suits this device, from the training rows, a batch's rows, and one sample's largest product and most floats. */
  chunkRows(shape: { rows: number; batchRows?: number; largestMatrix: number; widestRow: number }): number;
  open(chunkRows: number, gate: Gate, load?: Load): Workspace;
  /** If the sizes of a product decide its kernel: each of those kernels, for the self-check. */
  readonly variants?: { name: string; open: Backend["open"] }[];
  /** Threads that can take float64 work off the calling one. */
  readonly tileWorkers?: TileWorker[];
  /** Bytes held by the workspaces that are still open. */
  bytesInUse(): number;
  close(): void;
}

/** What a workspace's passes will be like, roughly. */
export interface Load {
  /** The floats that they read from vectors. */
  weights?: number;
  /** The multiply-adds between one change of those and the next. */
  work?: number;
}

/** Operations that have been prepared for repeated use. Running them again allocates nothing. */
export type Pass = () => Promise<void>;

/** Writes `count` rows, from row `first` on, into `out`, `stride` floats apart. */
export type RowSource = (first: number, count: number, out: Float32Array, stride: number) => void;

export type Term = readonly [factor: number, vector: Vector];

/** The vectors of one of Adam's updates. `mean` and `square` are running averages of the gradient and its square. */
export interface AdamVectors<V> {
  point: V;
  gradient: V;
  mean: V;
  square: V;
}

/** The averages keep these shares of themselves, and then point ← point − rate · mean / (√square + floor). */
export type AdamFactors = [keepMean: number, keepSquare: number, rate: number, floor: number];

/** Drawing random numbers for every cell would cost as much as the step itself, so each row takes a stretch of each pool. */
export interface NoisePools {
  /** What each value is multiplied by, and what is then added to it, times `spread`. */
  factors: Float32Array;
  normals: Float32Array;
  spread: number;
}

/** A row of the table is a rectangle of a picture, scaled. Where it passes the picture's edge, the edge repeats. */
export interface Crop {
  /** The shape of the source's rows. */
  picture: PixelGrid;
  width: number;
  /** Each column of the table is (pixel − mean) · factor. */
  mean: Float64Array;
  factor: Float64Array;
}

export interface BatchSource {
  rows: number;
  cols: number;
  write(row: number, out: Float32Array): void;
  crop?: Crop;
  noise?: NoisePools;
}

/** The places of what a row of a batch takes: its row of the source, the starts of its stretches of the pools, and its crop's corner. */
export const PICK = { row: 0, factors: 1, normals: 2, top: 3, left: 4, length: 5 } as const;

export interface Batches {
  /** Takes the picks of an epoch's batches, one after another. */
  plan(picks: Int32Array<ArrayBuffer>): void;
  /** Fills the table with one of them. */
  load(batch: number): Promise<void>;
  /** Frees the rows that were kept, before the workspace ends. */
  release(): void;
}

/**
 * Storage with one lifetime, and the arithmetic on it. Calls take effect in the order they are made, provided
 * that `fill` and passes are awaited. Both go through the workspace's gate about every 100 ms.
 */
export interface Workspace {
  /** New storage holds zeros. */
  vector(length: number): Vector;
  /**
   * Vectors that `combine` and `dots` can take many at a time. Passes and `adam` cannot use them, and one of them
   * cannot be combined into another.
   */
  bank(count: number, length: number): Vector[];
  table(rows: number, cols: number, positions?: number): Table;
  /** A table that holds only the chunk in hand, for values that one pass both makes and uses. */
  scratch(cols: number, positions?: number): Table;

  fill(table: Table, source: RowSource): Promise<void>;
  /** Batches of `batchRows` rows for a table. A GPU keeps the source, and gathers them itself. */
  batches(table: Table, batchRows: number, source: BatchSource): Promise<Batches>;
  /** The table's rows, without padding. */
  readTable(table: Table): Promise<Float32Array>;
  write(vector: Vector, values: Float32Array): void;
  read(vector: Vector): Promise<Float32Array>;

  /** target ← keep · target + Σ factor · vector. With `keep` 0, the old target is not read. */
  combine(target: Vector, keep: number, terms: readonly Term[]): void;
  adam(vectors: AdamVectors<Vector>, factors: AdamFactors): void;
  dots(pairs: readonly (readonly [Vector, Vector])[]): Promise<number[]>;

  /**
   * A pass applies the operations, in order, to each chunk of `rows` rows. The vectors that it sums into start
   * from zero, and the chunks are added in a fixed order, so the result repeats exactly.
   */
  compile(rows: number, operations: readonly Operation[]): Pass;

  dispose(): void;
}
