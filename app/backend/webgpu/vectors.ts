import { entryOf } from "../../common/entry";
import { grouped } from "../../common/grouped";
import { sum } from "../../math/matrix";
import type { AdamFactors, AdamVectors, Term } from "../backend";
import { chunksOf } from "../layout";
import { LARGEST_VALUE, type Vector } from "../operations";
import type { Commands } from "./commands";
import { groupsFor, type Kernels, MOST_TERMS } from "./kernels";
import type { Storage } from "./storage";

/** A launch's arguments take one slot of a uniform buffer: a header, and then 16 bytes for each term. */
const SLOT_BYTES = 16 * (MOST_TERMS + 1);
const SLOTS = 128;
/** A dot product leaves one partial sum for each of at most this many workgroups. */
const PARTIALS = 256;

/** Linear combinations and dot products of whole vectors: all that an optimiser needs. Vectors that share a buffer share a launch. */
export class VectorOperations {
  private readonly arguments: GPUBuffer;
  private readonly partials: GPUBuffer;
  private readonly argumentGroups: Record<"combine" | "dot", GPUBindGroup>;
  private readonly groups = new Map<GPUBuffer, { written: GPUBindGroup; read: GPUBindGroup }>();
  private slots = { used: 0, inSubmission: 0 };

  constructor(
    private readonly queue: GPUQueue,
    private readonly kernels: Kernels,
    private readonly storage: Storage,
    private readonly commands: Commands,
  ) {
    this.arguments = storage.allocate(SLOTS * SLOT_BYTES, GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST);
    this.partials = storage.allocate(SLOTS * PARTIALS * 4);
    const slot = { buffer: this.arguments, size: SLOT_BYTES };
    this.argumentGroups = {
      combine: kernels.bind("combine", 0, [slot]),
      dot: kernels.bind("dot", 0, [slot, { buffer: this.partials }]),
    };
  }

  combine(target: Vector, keep: number, terms: readonly Term[]): void {
    const { storage } = this;
    inLaunches(terms, ([, vector]) => storage.buffer(vector)).forEach((batch, launch) => {
      const wholes = new Uint32Array(4 + 4 * batch.length);
      const floats = new Float32Array(wholes.buffer);
      wholes.set([target.length / 4, batch.length, storage.offsetOf(target) / 4]);
      floats[3] = launch === 0 ? keep : 1;
      batch.forEach(([factor, vector], t) => {
        wholes[4 + 4 * t] = storage.offsetOf(vector) / 4;
        floats[6 + 4 * t] = factor;
      });
      const groups = [this.groupsOf(target).written, this.groupsOf(batch[0][1]).read];
      this.launch("combine", wholes, groups, groupsFor(target.length / 16));
    });
  }

  adam({ point, gradient, mean, square }: AdamVectors<Vector>, factors: AdamFactors): void {
    const written = [point, mean, square].map((vector) => ({ buffer: this.storage.buffer(vector) }));
    const groups = [this.kernels.bind("adam", 1, written), this.groupsOf(gradient).read];
    this.launch("adam", Float32Array.from(factors), groups, groupsFor(point.length / 16));
  }

  async dots(pairs: readonly (readonly [Vector, Vector])[]): Promise<number[]> {
    if (pairs.length > SLOTS) {
      return (await Promise.all([this.dots(pairs.slice(0, SLOTS)), this.dots(pairs.slice(SLOTS))])).flat();
    }
    const { storage } = this;
    const count = groupsFor(Math.max(...pairs.map(([x]) => x.length)) / 128, PARTIALS);
    for (const sharing of grouped(pairs.entries(), ([, [, y]]) => storage.buffer(y))) {
      for (const batch of inLaunches(sharing, ([, [x]]) => storage.buffer(x))) {
        const products = batch.flatMap(([index, [x, y]]) => [
          storage.offsetOf(x) / 4,
          storage.offsetOf(y) / 4,
          x.length / 4,
          index * count,
        ]);
        const groups = batch[0][1].map((vector) => this.groupsOf(vector).read);
        this.launch("dot", Uint32Array.from(products), groups, count, batch.length);
      }
    }
    const partials = await this.commands.read(this.partials, pairs.length * count * 4, 0, this.partials.size);
    // The shader holds its values at the bound, so a total that reaches the bound's square stands for an overflow.
    return pairs
      .map((_, index) => sum(partials.subarray(index * count, (index + 1) * count)))
      .map((total) => (Math.abs(total) < 0.99 * LARGEST_VALUE ** 2 ? total : NaN));
  }

  private launch(
    kernel: "combine" | "adam" | "dot",
    values: Uint32Array<ArrayBuffer> | Float32Array<ArrayBuffer>,
    groups: GPUBindGroup[],
    across: number,
    down = 1,
  ): void {
    const offset = this.nextSlot() * SLOT_BYTES;
    this.queue.writeBuffer(this.arguments, offset, values);
    const pass = this.commands.compute();
    pass.setPipeline(this.kernels.pipeline(kernel));
    pass.setBindGroup(0, this.argumentGroups[kernel === "dot" ? "dot" : "combine"], [offset]);
    groups.forEach((group, index) => pass.setBindGroup(index + 1, group));
    pass.dispatchWorkgroups(across, down);
  }

  private groupsOf(vector: Vector) {
    const buffer = this.storage.buffer(vector);
    return entryOf(this.groups, buffer, () => ({
      written: this.kernels.bind("combine", 1, [{ buffer }]),
      read: this.kernels.bind("combine", 2, [{ buffer }]),
    }));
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

function inLaunches<T>(items: readonly T[], bufferOf: (item: T) => GPUBuffer): T[][] {
  return grouped(items, bufferOf).flatMap((sharing) =>
    chunksOf(sharing.length, MOST_TERMS).map(({ first, count }) => sharing.slice(first, first + count)),
  );
}
