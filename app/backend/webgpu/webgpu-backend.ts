import { LabError } from "../../common/errors";
import { sum } from "../../math/matrix";
import type { Backend } from "../backend";
import { DeviceHealth, type GpuHost, describeAdapter, isSoftware } from "./device";
import { Kernels } from "./kernels";
import { type GpuContext, GpuWorkspace } from "./workspace";

/**
 * A GPU needs big launches and many splits to keep its threads busy. A software adapter has only a few
 * threads, and needs launches short enough for Pause to answer.
 */
const HARDWARE = { workPerLaunch: 2 ** 33, splitBudget: 2 ** 22, tile: { rows: 2, cols: 2 } };
const SOFTWARE = { workPerLaunch: 2 ** 28, splitBudget: 2 ** 17, tile: { rows: 4, cols: 4 } };

/** A quarter of the default limit on one binding. */
const CHUNK_BYTES = 2 ** 25;

/** The device has WebGPU's default limits whatever the adapter offers, so what runs on one GPU runs on all. */
export async function openWebGpu(
  adapter: GPUAdapter,
  host: GpuHost,
  overrides: Partial<GpuContext> = {},
): Promise<Backend> {
  const device = await adapter.requestDevice().catch((error: Error) => {
    throw new LabError(
      "no-adapter",
      `The graphics adapter could not be opened (${error.message}). ${host.gpuAdvice}`,
    );
  });
  const { workPerLaunch, splitBudget, tile } = isSoftware(adapter) ? SOFTWARE : HARDWARE;
  const context: GpuContext = {
    device,
    health: new DeviceHealth(device),
    kernels: new Kernels(device),
    pace: { work: 1e8 },
    pollsSlowly: host.pollsSlowly ?? false,
    tile,
    splitBudget,
    ...overrides,
  };
  let workspaces: GpuWorkspace[] = [];

  return {
    name: "webgpu",
    device: describeAdapter(adapter),
    hasFailed: () => context.health.failed,
    chunkRows({ rows, largestMatrix, widestRow }) {
      const most = Math.min(
        workPerLaunch / largestMatrix,
        CHUNK_BYTES / 4 / widestRow,
        2 * Math.max(rows, 1024),
        16384,
      );
      return Math.max(64, 2 ** Math.floor(Math.log2(most)));
    },
    open(chunkRows, gate) {
      const workspace = new GpuWorkspace(context, chunkRows, gate);
      workspaces = [...workspaces.filter(({ storage }) => storage.bytes > 0), workspace];
      return workspace;
    },
    bytesInUse: () => sum(workspaces.map(({ storage }) => storage.bytes)),
    close: () => device.destroy(),
  };
}
