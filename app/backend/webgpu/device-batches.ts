import { PICK, type Batches, type BatchSource } from "../backend";
import { chunksOf, padded } from "../layout";
import type { Table } from "../operations";
import type { Commands } from "./commands";
import { groupsFor, Kernels } from "./kernels";
import type { Storage } from "./storage";

/** The rows go up in pieces of about this many floats. */
const UPLOAD_FLOATS = 2 ** 20;

/** Keeps a view's rows on the GPU, so that a step uploads nothing. */
export async function deviceBatches(
  {
    storage,
    commands,
    kernels,
    mostKept,
  }: { storage: Storage; commands: Commands; kernels: Kernels; mostKept: number },
  table: Table,
  batchRows: number,
  { rows, cols, write, crop, noise }: BatchSource,
): Promise<Batches> {
  const [stride, pickBytes] = [padded(cols), 4 * PICK.length * batchRows];
  const owned: GPUBuffer[] = [];
  const allocate = (bytes: number, usage?: GPUBufferUsageFlags) => {
    const buffer = storage.allocate(bytes, usage);
    owned.push(buffer);
    return buffer;
  };
  const holding = (values: Float32Array | Uint32Array, usage?: GPUBufferUsageFlags) => {
    const buffer = allocate(values.byteLength, usage);
    commands.write(buffer, values);
    return buffer;
  };
  const [ofEpoch, ofBatch] = [allocate(4 * PICK.length * rows), allocate(pickBytes)];
  // A binding that the shader will not read still needs a buffer.
  const pools = noise ? [holding(noise.factors), holding(noise.normals)] : [ofBatch, ofBatch];
  const scaling = crop ? holding(Float32Array.from([...crop.mean, ...crop.factor])) : ofBatch;
  const { height, width, channels } = crop?.picture ?? { height: 0, width: 0, channels: 0 };

  const launches: { group: GPUBindGroup; groups: number }[] = [];
  for (const part of chunksOf(rows, Math.max(1, Math.floor(mostKept / stride)))) {
    const kept = allocate(4 * stride * part.count);
    for (const { first, count } of chunksOf(part.count, Math.ceil(UPLOAD_FLOATS / stride))) {
      const floats = new Float32Array(count * stride);
      for (let i = 0; i < count; i++)
        write(part.first + first + i, floats.subarray(i * stride, i * stride + cols));
      commands.write(kept, floats, 4 * stride * first);
      await commands.afterUpload();
    }
    chunksOf(batchRows, storage.chunkRows).forEach(({ first, count }, chunk) => {
      const shape = Uint32Array.of(
        ...[first, count, table.cols],
        ...[part.first, part.count, stride / 4],
        ...[height, width, channels, crop?.width ?? 0],
        ...[Number(Boolean(noise)), 0],
      );
      new Float32Array(shape.buffer)[shape.length - 1] = noise?.spread ?? 0;
      const buffers = [
        holding(shape, GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST),
        storage.buffer(table, chunk),
        kept,
        ofBatch,
        ...pools,
        scaling,
      ];
      launches.push({
        group: kernels.bind(
          "gather",
          0,
          buffers.map((buffer) => ({ buffer })),
        ),
        groups: groupsFor((count * padded(table.cols)) / 4),
      });
    });
  }

  const pipeline = kernels.pipeline("gather");
  return {
    plan: (picks) => commands.write(ofEpoch, picks),
    async load(batch) {
      commands.transfer().copyBufferToBuffer(ofEpoch, batch * pickBytes, ofBatch, 0, pickBytes);
      for (const { group, groups } of launches) {
        const pass = commands.compute();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group);
        pass.dispatchWorkgroups(groups);
      }
      await commands.afterUpload();
    },
    release() {
      commands.submit();
      storage.release(owned);
    },
  };
}
