import { sum } from "../../math/matrix";
import type { AdamFactors, AdamVectors, Term } from "../backend";
import type { Vector } from "../operations";
import type { Commands } from "./commands";
import { type Kernels, groupsFor } from "./kernels";
import type { Storage } from "./storage";

/** Dynamic offsets are multiples of this. */
export const SLOT_BYTES = 256;
const SLOTS = 128;
/** A dot product leaves one partial sum for each of at most this many workgroups. */
const PARTIALS = 256;

/** Linear combinations and dot products of whole vectors: all that an optimiser needs. */
export class VectorOperations {
  private readonly factors: GPUBuffer;
  private readonly partials: GPUBuffer;
  private readonly factorsGroup: GPUBindGroup;
  private readonly partialsGroup: GPUBindGroup;
  private readonly groups: { written: GPUBindGroup; read: GPUBindGroup }[] = [];
  private slots = { used: 0, inSubmission: 0 };

  constructor(
    private readonly queue: GPUQueue,
    private readonly kernels: Kernels,
    private readonly storage: Storage,
    private readonly commands: Commands,
  ) {
    this.factors = storage.allocate(SLOTS * SLOT_BYTES, GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST);
    this.partials = storage.allocate(SLOTS * PARTIALS * 4);
    this.factorsGroup = kernels.bind("combine", 0, [{ buffer: this.factors, size: 16 }]);
    this.partialsGroup = kernels.bind("dot", 0, [{ buffer: this.partials, size: PARTIALS * 4 }]);
  }

  create(length: number): Vector {
    const vector = this.storage.vector(length);
    const binding = [{ buffer: this.storage.buffer(vector) }];
    this.groups[vector.id] = {
      written: this.kernels.bind("combine", 1, binding),
      read: this.kernels.bind("combine", 2, binding),
    };
    return vector;
  }

  combine(target: Vector, keep: number, terms: readonly Term[]): void {
    terms.forEach(([factor, vector], index) => {
      const offset = this.nextSlot() * SLOT_BYTES;
      this.queue.writeBuffer(this.factors, offset, Float32Array.of(index === 0 ? keep : 1, factor));
      const pass = this.commands.compute();
      pass.setPipeline(this.kernels.pipeline("combine"));
      pass.setBindGroup(0, this.factorsGroup, [offset]);
      pass.setBindGroup(1, this.groups[target.id].written);
      pass.setBindGroup(2, this.groups[vector.id].read);
      pass.dispatchWorkgroups(groupsFor(target.length / 16));
    });
  }

  adam({ point, gradient, mean, square }: AdamVectors<Vector>, factors: AdamFactors): void {
    const offset = this.nextSlot() * SLOT_BYTES;
    this.queue.writeBuffer(this.factors, offset, Float32Array.from(factors));
    const written = [point, mean, square].map((vector) => ({ buffer: this.storage.buffer(vector) }));
    const pass = this.commands.compute();
    pass.setPipeline(this.kernels.pipeline("adam"));
    pass.setBindGroup(0, this.factorsGroup, [offset]);
    pass.setBindGroup(1, this.kernels.bind("adam", 1, written));
    pass.setBindGroup(2, this.groups[gradient.id].read);
    pass.dispatchWorkgroups(groupsFor(point.length / 16));
  }

  async dots(pairs: readonly (readonly [Vector, Vector])[]): Promise<number[]> {
    if (pairs.length > SLOTS) {
      return (await Promise.all([this.dots(pairs.slice(0, SLOTS)), this.dots(pairs.slice(SLOTS))])).flat();
    }
    const counts = pairs.map(([x, y], index) => {
      const count = groupsFor(x.length / 128, PARTIALS);
      const pass = this.commands.compute();
      pass.setPipeline(this.kernels.pipeline("dot"));
      pass.setBindGroup(0, this.partialsGroup, [index * PARTIALS * 4]);
      pass.setBindGroup(1, this.groups[x.id].read);
      pass.setBindGroup(2, this.groups[y.id].read);
      pass.dispatchWorkgroups(count);
      return count;
    });
    const partials = await this.commands.read(this.partials, pairs.length * PARTIALS * 4);
    return counts.map((count, index) => sum(partials.subarray(index * PARTIALS, index * PARTIALS + count)));
  }

  /** Writes land before the submission that uses them, so within one submission each needs its own slot. */
  private nextSlot(): number {
    if (this.slots.used === SLOTS) this.commands.submit();
    if (this.slots.inSubmission !== this.commands.submissions) {
      this.slots = { used: 0, inSubmission: this.commands.submissions };
    }
    return this.slots.used++;
  }
}
