import type { PatchShape } from "../../app/math/patches";

type Unary<T> = (a: T) => T;
type Binary<T> = (a: T, b: T | number) => T;

/** The little that the benchmark needs from an array library. No call uses up its arguments. */
export interface Peer<T> {
  array(values: Float32Array, rows: number, cols: number): T;
  read(a: T): Promise<ArrayLike<number>>;
  dispose(arrays: T[]): void;
  /** Compiles a function if the library can, and frees the values made inside it. All arithmetic goes in one. */
  stage(body: (...arrays: T[]) => T[]): (...arrays: T[]) => T[];

  matmul(a: T, b: T, transposed?: "a" | "b"): T;
  /** x · w + b. */
  affine(x: T, w: T, b: T): T;
  reshape(a: T, shape: number[]): T;
  /** Of samples × height × width × channels, with filters of height × width × inputs × outputs. */
  convolve(x: T, filters: T, shape: PatchShape): T;
  /** The gradient of that with respect to the filters, or to x. */
  convolveBack(x: T, filters: T, delta: T, shape: PatchShape, wanted: "filters" | "x"): T;
  relu: Unary<T>;
  /** The sum of the rows, as one row. */
  sumRows: Unary<T>;
  sumAll: Unary<T>;
  /** The entry at the top left. */
  corner: Unary<T>;
  add: Binary<T>;
  sub: Binary<T>;
  mul: Binary<T>;
  div: Binary<T>;
  min: Binary<T>;
  abs: Unary<T>;
  sign: Unary<T>;
  sqrt: Unary<T>;
  exp: Unary<T>;
  log: Unary<T>;
  reciprocal: Unary<T>;
}
