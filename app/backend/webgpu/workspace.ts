import type { Gate } from "../../common/gate";
import type { Pass, RowSource, Term, Workspace } from "../backend";
import { chunksOf, padded, unpadRows } from "../layout";
import { type Operation, type Table, type Vector, summedVectors } from "../operations";
import { Commands, type Pace } from "./commands";
import type { DeviceHealth } from "./device";
import { SPLITS, type Tile, dispatchesFor } from "./dispatches";
import type { Kernels } from "./kernels";
import { Storage } from "./storage";
import { SLOT_BYTES, VectorOperations } from "./vectors";

/** What the workspaces of one device share. */
export interface GpuContext {
  device: GPUDevice;
  health: DeviceHealth;
  kernels: Kernels;
  pace: Pace;
  pollsSlowly: boolean;
  tile: Tile;
  splitBudget: number;
}

export class GpuWorkspace implements Workspace {
  readonly storage: Storage;
  private readonly commands: Commands;
  private readonly vectors: VectorOperations;
  private splits: GPUBuffer | undefined;

  constructor(
    private readonly context: GpuContext,
    private readonly chunkRows: number,
    gate: Gate,
  ) {
    this.storage = new Storage(context.health, chunkRows);
    this.commands = new Commands(context, this.storage, gate);
    this.vectors = new VectorOperations(context.device.queue, context.kernels, this.storage, this.commands);
  }

  vector(length: number): Vector {
    return this.vectors.create(length);
  }

  table(rows: number, cols: number): Table {
    return this.storage.table(rows, cols);
  }

  scratch(cols: number): Table {
    return this.storage.table(this.chunkRows, cols);
  }

  async fill(table: Table, source: RowSource): Promise<void> {
    const stride = padded(table.cols);
    for (const [chunk, { first, count }] of chunksOf(this.storage.rowsOf(table), this.chunkRows).entries()) {
      const floats = new Float32Array(padded(count) * stride);
      source(first, count, floats, stride);
      this.commands.write(this.storage.buffer(table, chunk), floats);
      await this.commands.drain();
    }
  }

  async readTable(table: Table): Promise<Float32Array> {
    const rows = this.storage.rowsOf(table);
    const values = new Float32Array(rows * table.cols);
    for (const [chunk, { first, count }] of chunksOf(rows, this.chunkRows).entries()) {
      const floats = await this.commands.read(this.storage.buffer(table, chunk));
      unpadRows(floats, count, table.cols, values.subarray(first * table.cols));
    }
    return values;
  }

  write(vector: Vector, values: Float32Array): void {
    this.commands.write(this.storage.buffer(vector), values);
  }

  read(vector: Vector): Promise<Float32Array> {
    return this.commands.read(this.storage.buffer(vector));
  }

  combine(target: Vector, keep: number, terms: readonly Term[]): void {
    this.vectors.combine(target, keep, terms);
  }

  dots(pairs: readonly (readonly [Vector, Vector])[]): Promise<number[]> {
    return this.vectors.dots(pairs);
  }

  compile(rowsInPass: number, operations: readonly Operation[]): Pass {
    const { device, kernels, tile, splitBudget } = this.context;
    const dispatches = chunksOf(rowsInPass, this.chunkRows).flatMap(({ count: rows }, chunk) =>
      operations
        .flatMap((operation) => dispatchesFor(operation, { rows, rowsInPass, tile, splitBudget }))
        .map((dispatch) => ({ ...dispatch, chunk })),
    );
    const splits = this.splitsBuffer(
      dispatches.reduce((most, each) => Math.max(most, each.splitFloats ?? 0), 4),
    );
    const shapes = new ArrayBuffer(dispatches.length * SLOT_BYTES);
    const uniforms = this.storage.allocate(
      shapes.byteLength,
      GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
    );

    const steps = dispatches.map(
      ({ kernel, constants, shape, float, bindings, groups, work, chunk }, index) => {
        const offset = index * SLOT_BYTES;
        new Uint32Array(shapes, offset).set(shape);
        new Float32Array(shapes, offset)[shape.length] = float ?? 0;
        const buffers = bindings.map((each) => ({
          buffer: each === SPLITS ? splits : this.storage.buffer(each, chunk),
        }));
        const group = kernels.bind(kernel, 0, [{ buffer: uniforms, offset, size: SLOT_BYTES }, ...buffers]);
        return { pipeline: kernels.pipeline(kernel, constants), group, groups, work };
      },
    );
    device.queue.writeBuffer(uniforms, 0, shapes);
    const totals = summedVectors(operations).map((vector) => this.storage.buffer(vector));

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

  dispose(): void {
    this.storage.dispose();
  }

  private splitsBuffer(floats: number): GPUBuffer {
    if (!this.splits || this.splits.size < 4 * floats) this.splits = this.storage.allocate(4 * floats);
    return this.splits;
  }
}
