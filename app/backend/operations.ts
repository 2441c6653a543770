/** What a pass can do to a chunk of rows. All of it is plain data, so that it can be sent to a thread. */
import type { PatchShape } from "../math/patches";

export const ACTIVATIONS = ["cube-root", "tanh", "sigmoid", "relu", "linear"] as const;
export type Activation = (typeof ACTIVATIONS)[number];
/** What can follow a product. `exp` is for kernels, and takes anything above 0 as 0. */
export const FUNCTIONS = [...ACTIVATIONS, "exp"] as const;

/** A GPU holds a table's values within this, so that nothing overflows. Whatever comes near it has blown up. */
export const LARGEST_VALUE = 1e15;

/** Floats that every chunk sees: weights, gradients, moments. The length is a multiple of 4. */
export interface Vector {
  readonly id: number;
  readonly length: number;
}

/** Stored in chunks of samples. A sample has one row or, in a convolution, one for each of its `positions`. */
export interface Table {
  readonly id: number;
  readonly cols: number;
  readonly positions: number;
}

/** A row-major matrix inside a vector, padded with zeros to multiples of 4 in both directions. */
export interface Block {
  readonly vector: Vector;
  readonly offset: number;
  readonly rows: number;
  readonly cols: number;
}

/** out = activation(input · weights + bias + factor · table) ⊙ slope. `out` is none of the inputs. */
export interface Product {
  kind: "product";
  input: Table;
  weights: Block;
  /** Multiply by the transpose of `weights`. */
  transposed?: boolean;
  bias?: Block;
  plus?: { factor: number; table: Table };
  activation?: (typeof FUNCTIONS)[number];
  /** A whole power, taken after the activation. */
  power?: number;
  /** The derivative of an activation, at the points where it gave `output`. */
  slope?: { activation: Activation; output: Table };
  out: Table;
}

/** out = input − sums / (rows in the pass). */
export interface Centre {
  kind: "centre";
  input: Table;
  sums: Block;
  out: Table;
}

/** into += left′ · right: a weight gradient or a covariance. */
export interface OuterSum {
  kind: "outer-sum";
  left: Table;
  right: Table;
  into: Block;
}

/** into += the sum of the rows, or of their squares. */
export interface RowSum {
  kind: "row-sum";
  input: Table;
  squared?: boolean;
  into: Block;
}

/** out = a row for each patch of each sample. `input` holds a sample's grid in one row, or in a row for each pixel. */
export interface Patches {
  kind: "patches";
  input: Table;
  shape: PatchShape;
  out: Table;
}

/** The transpose of that, times a slope. `out` has a row for each pixel. */
export interface PatchSum {
  kind: "patch-sum";
  input: Table;
  shape: PatchShape;
  slope: NonNullable<Product["slope"]>;
  out: Table;
}

export type Operation = Product | Centre | OuterSum | RowSum | Patches | PatchSum;

/** The vectors that these operations sum into. */
export function summedVectors(operations: readonly Operation[]): Vector[] {
  return [
    ...new Set(operations.flatMap((operation) => ("into" in operation ? [operation.into.vector] : []))),
  ];
}

/** The vectors that these operations read. */
export function readVectors(operations: readonly Operation[]): Vector[] {
  const blocks = operations.flatMap((operation) => {
    if (operation.kind === "product") return [operation.weights, operation.bias ?? operation.weights];
    return operation.kind === "centre" ? operation.sums : [];
  });
  return [...new Set(blocks.map(({ vector }) => vector))];
}
