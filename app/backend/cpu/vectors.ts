import type { AdamFactors, AdamVectors, Term } from "../backend";
import type { Vector } from "../operations";
import { Heap } from "./heap";
import { explainMemoryError } from "./remote-share";

/** Many vectors are walked together in runs of this many floats, so that the ones they share stay in cache. */
const RUN = 2048;

/** The master copy of every vector, on the thread that drives the optimiser. */
export class Vectors {
  protected readonly heap: Heap;
  private readonly addresses: number[] = [];
  /** Goes up whenever a vector changes, so that threads are sent only what they lack. */
  protected readonly versions: number[] = [];

  constructor(module: WebAssembly.Module) {
    this.heap = new Heap(module);
  }

  vector(length: number): Vector {
    try {
      this.addresses.push(this.heap.allocate(length));
    } catch (error) {
      throw explainMemoryError(error);
    }
    return { id: this.versions.push(0) - 1, length };
  }

  bank(count: number, length: number): Vector[] {
    return Array.from({ length: count }, () => this.vector(length));
  }

  async read(vector: Vector): Promise<Float32Array> {
    return this.floatsOf(vector).slice();
  }

  protected floatsOf({ id, length }: Vector): Float32Array {
    return this.heap.floats(this.addresses[id], length);
  }

  write(vector: Vector, values: Float32Array): void {
    this.floatsOf(vector).set(values);
    this.versions[vector.id]++;
  }

  combine(target: Vector, keep: number, terms: readonly Term[]): void {
    for (let start = 0; start < target.length; start += RUN) {
      const [into, length] = [this.address(target, start), Math.min(RUN, target.length - start)];
      terms.forEach(([factor, vector], index) => {
        this.heap.kernels.combine(into, index === 0 ? keep : 1, factor, this.address(vector, start), length);
      });
    }
    this.versions[target.id]++;
  }

  adam({ point, gradient, mean, square }: AdamVectors<Vector>, factors: AdamFactors): void {
    const addresses = [point, gradient, mean, square].map(({ id }) => this.addresses[id]);
    this.heap.kernels.adam(...addresses, point.length, ...factors);
    for (const { id } of [point, mean, square]) this.versions[id]++;
  }

  async dots(pairs: readonly (readonly [Vector, Vector])[]): Promise<number[]> {
    const totals = pairs.map(() => 0);
    const longest = Math.max(...pairs.map(([x]) => x.length));
    for (let start = 0; start < longest; start += RUN) {
      pairs.forEach(([x, y], index) => {
        const length = Math.max(0, Math.min(RUN, x.length - start));
        totals[index] += this.heap.kernels.dot(this.address(x, start), this.address(y, start), length);
      });
    }
    return totals;
  }

  private address({ id }: Vector, entry: number): number {
    return this.addresses[id] + 4 * entry;
  }
}
