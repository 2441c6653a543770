import { version } from "../../../package.json";
import { LabError } from "../../common/errors";
import { sum } from "../../math/matrix";
import type { Backend } from "../backend";
import { DeviceHealth, type GpuHost, describeAdapter, isSoftware } from "./device";
import type { Tile } from "./dispatches";
import { Kernels } from "./kernels";
import { TILES, fastestTile } from "./tile-choice";
import { type GpuContext, GpuWorkspace } from "./workspace";

/**
 * A GPU needs big launches and many splits to keep its threads busy. A software adapter has only a few
 * threads, and needs launches short enough for Pause to answer.
 */
export const HARDWARE = { workPerLaunch: 2 ** 33, splitBudget: 2 ** 21, tuningRows: 8192 };
const SOFTWARE = { workPerLaunch: 2 ** 28, splitBudget: 2 ** 17, tuningRows: 512 };

/** A quarter of the default limit on one binding. */
const CHUNK_BYTES = 2 ** 25;

/** The device has WebGPU's default limits whatever the adapter offers, so what runs on one GPU runs on all. */
export async function openWebGpu(
  adapter: GPUAdapter,
  host: GpuHost,
  { sizes = isSoftware(adapter) ? SOFTWARE : HARDWARE, tile }: { sizes?: typeof HARDWARE; tile?: Tile } = {},
): Promise<Backend> {
  const device = await adapter.requestDevice().catch((error: Error) => {
    throw new LabError(
      "no-adapter",
      `The graphics adapter could not be opened (${error.message}). ${host.gpuAdvice}`,
    );
  });
  const context: GpuContext = {
    device,
    health: new DeviceHealth(device),
    kernels: new Kernels(device),
    pace: { work: 1e8 },
    pollsSlowly: host.pollsSlowly ?? false,
    tile: TILES[0],
    splitBudget: sizes.splitBudget,
  };
  try {
    context.tile =
      tile ?? (await tileFor(adapter, host, (remember) => fastestTile(context, sizes.tuningRows, remember)));
  } catch (error) {
    device.destroy();
    throw error;
  }
  let workspaces: GpuWorkspace[] = [];

  return {
    name: "webgpu",
    device: describeAdapter(adapter),
    hasFailed: () => context.health.failed,
    chunkRows({ rows, largestMatrix, widestRow }) {
      const most = Math.min(
        sizes.workPerLaunch / largestMatrix,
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

/** An adapter is timed once for each release. Where nothing can be stored, it is timed on each visit. */
async function tileFor(
  { info }: GPUAdapter,
  { cache }: GpuHost,
  time: (remember: (index: number) => Promise<void>) => Promise<number>,
): Promise<Tile> {
  const key = ["tile", version, info.vendor, info.architecture, info.device, info.description].join(" ");
  const remembered = await cache.get(key).catch(() => undefined);
  if (typeof remembered === "number" && remembered in TILES) return TILES[remembered];
  return TILES[await time((index) => cache.set(key, index).catch(() => {}))];
}
