import type { Gate } from "../../common/gate";
import { sum } from "../../math/matrix";
import type {
  AdamFactors,
  AdamVectors,
  Batches,
  BatchSource,
  Pass,
  RowSource,
  Term,
  Workspace,
} from "../backend";
import { chunksOf, paddedRows, unpadRows } from "../layout";
import { summedVectors, type Operation, type Table, type Vector } from "../operations";
import { Commands, type SubmissionPace } from "./commands";
import type { DeviceHealth } from "./device";
import { deviceBatches } from "./device-batches";
import { dispatchesFor, SPLITS, type ChunkPlan, type Dispatch, type TilesByShape } from "./dispatches";
import type { Kernels } from "./kernels";
import { stagesOf } from "./schedule";
import { Storage } from "./storage";
import { VectorOperations } from "./vectors";

/** Each launch's shape has a slot of a uniform buffer, and offsets into one are multiples of this. */
const SLOT_BYTES = 256;

/** What the workspaces of one device share. */
export interface GpuContext {
  device: GPUDevice;
  health: DeviceHealth;
  kernels: Kernels;
  pace: SubmissionPace;
  pollsSlowly: boolean;
  /** The tiles that each shape of product may use, smallest first. */ tiles: TilesByShape;
  /** The floats that one buffer of kept rows may hold. */
  mostKept: number;
  fewestGroups: number;
  splitBudget: number;
}

export class GpuWorkspace extends Storage implements Workspace {
  private readonly commands: Commands;
  private readonly vectors: VectorOperations;
  private splits: GPUBuffer[] = [];

  constructor(
    private readonly context: GpuContext,
    chunkRows: number,
    gate: Gate,
  ) {
    super(context.health, chunkRows);
    this.commands = new Commands(context, this, gate);
    this.vectors = new VectorOperations(context.device.queue, context.kernels, this, this.commands);
  }

  async fill(table: Table, source: RowSource): Promise<void> {
    // The GPU can get on with what has been recorded while the rows are gathered.
    this.commands.submit();
    for (const [chunk, { first, count }] of this.chunksIn(table).entries()) {
      this.commands.write(this.buffer(table, chunk), paddedRows(source, first, count, table.cols));
      await this.commands.afterUpload();
    }
  }

  batches(table: Table, batchRows: number, source: BatchSource): Promise<Batches> {
    const { kernels, mostKept } = this.context;
    return deviceBatches(
      { storage: this, commands: this.commands, kernels, mostKept },
      table,
      batchRows,
      source,
    );
  }

  async readTable(table: Table): Promise<Float32Array> {
    const chunks = this.chunksIn(table);
    const values = new Float32Array(sum(chunks.map(({ count }) => count)) * table.cols);
    for (const [chunk, { first, count }] of chunks.entries()) {
      const floats = await this.commands.read(this.buffer(table, chunk));
      unpadRows(floats, count, table.cols, values.subarray(first * table.cols));
    }
    return values;
  }

  write(vector: Vector, values: Float32Array): void {
    this.commands.write(this.buffer(vector), values, 4 * this.offsetOf(vector));
  }

  read(vector: Vector): Promise<Float32Array> {
    return this.commands.read(this.buffer(vector), 4 * vector.length, 4 * this.offsetOf(vector));
  }

  combine(target: Vector, keep: number, terms: readonly Term[]): void {
    this.vectors.combine(target, keep, terms);
  }

  adam(vectors: AdamVectors<Vector>, factors: AdamFactors): void {
    this.vectors.adam(vectors, factors);
  }

  dots(pairs: readonly (readonly [Vector, Vector])[]): Promise<number[]> {
    return this.vectors.dots(pairs);
  }

  compile(rowsInPass: number, operations: readonly Operation[]): Pass {
    const { device, kernels } = this.context;
    const stages = stagesOf(operations);
    const dispatches = chunksOf(rowsInPass, this.chunkRows).flatMap(({ count: rows }, chunk) =>
      stages.flatMap((stage) => this.stageDispatches(stage, { ...this.context, rows, rowsInPass }, chunk)),
    );
    const shapes = new ArrayBuffer(dispatches.length * SLOT_BYTES);
    const uniforms = this.allocate(shapes.byteLength, GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST);

    const steps = dispatches.map(({ kernel, constants, shape, float, buffers, groups, work }, index) => {
      const offset = index * SLOT_BYTES;
      new Uint32Array(shapes, offset).set(shape);
      new Float32Array(shapes, offset)[shape.length] = float ?? 0;
      const group = kernels.bind(kernel, 0, [{ buffer: uniforms, offset, size: SLOT_BYTES }, ...buffers]);
      return { pipeline: kernels.pipeline(kernel, constants), group, groups, work };
    });
    device.queue.writeBuffer(uniforms, 0, shapes);
    const totals = summedVectors(operations).map((vector) => this.buffer(vector));

    return async () => {
      for (const total of totals) this.commands.transfer().clearBuffer(total);
      for (const { pipeline, group, groups, work } of steps) {
        const pass = this.commands.compute();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group);
        pass.dispatchWorkgroups(...groups);
        if (this.commands.isFullAfter(work)) await this.commands.drain();
      }
    };
  }

  /** Every operation's first launch, and then the launches that add up splits, each with its buffers. */
  private stageDispatches(stage: Operation[], plan: ChunkPlan, chunk: number) {
    const taken = new Set<GPUBuffer>();
    const launches = stage.map((operation) => {
      const dispatches = dispatchesFor(operation, plan);
      let splits: GPUBuffer | undefined;
      const bufferFor = (binding: Dispatch["bindings"][number]) =>
        binding === SPLITS
          ? (splits ??= this.takeSplits(dispatches[0].splitFloats ?? 0, taken))
          : this.buffer(binding, chunk);
      return dispatches.map((each) => ({
        ...each,
        buffers: each.bindings.map((binding) => ({ buffer: bufferFor(binding) })),
      }));
    });
    return [...launches.map(([first]) => first), ...launches.flatMap((each) => each.slice(1))];
  }

  /** The smallest buffer that will do. Reductions in one stage must not share, or each would wait for the last. */
  private takeSplits(floats: number, taken: Set<GPUBuffer>): GPUBuffer {
    const free = this.splits.find((each) => !taken.has(each) && each.size >= 4 * floats);
    const buffer = free ?? this.allocate(4 * floats);
    if (!free) this.splits = [...this.splits, buffer].sort((a, b) => a.size - b.size);
    taken.add(buffer);
    return buffer;
  }
}
