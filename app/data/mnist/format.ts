/**
 * How the lab serves MNIST. A shard is gzip over its digits' labels and then their pixels. The index lists each
 * shard's size in bytes. The build script writes them, and mnist.ts reads them.
 */

export const MNIST_ROWS = { train: 54_000, dev: 6_000, test: 10_000 };
export const SHARD_ROWS = 2_000;
export const SIDE = 28;
export const PIXELS = SIDE * SIDE;
export const INDEX_FILE = "mnist/index.json";

export type ShardIndex = Record<string, number>;

/** Not ".gz": some servers would call that a content encoding, and the browser would unpack it first. */
export function shardFiles(split: string, rows: number): string[] {
  return Array.from({ length: Math.ceil(rows / SHARD_ROWS) }, (_, index) => `mnist/${split}-${index}.bin`);
}
