import { version } from "../../../package.json";
import { LabError } from "../../common/errors";
import { sum } from "../../math/matrix";
import type { Backend } from "../backend";
import { mostChunkRows } from "../layout";
import { describeAdapter, DeviceHealth, isSoftware, type GpuHost } from "./device";
import { PRODUCT_SHAPES, type ProductShape, type Tile } from "./dispatches";
import { Kernels } from "./kernels";
import { forEveryShape, TILES, tilesUpTo, tuneTiles } from "./tile-choice";
import { GpuWorkspace, type GpuContext } from "./workspace";

/**
 * A GPU needs big launches and many splits to keep its threads busy. A software adapter has only a few
 * threads, and needs launches short enough for Pause to answer.
 */
export const HARDWARE = {
  workPerLaunch: 2 ** 33,
  splitBudget: 2 ** 21,
  tuningRows: 8192,
  fewestGroups: 128,
  // The last tile needs more registers than a GPU's thread has.
  tiles: forEveryShape(TILES.slice(0, -1)),
  mostKept: 2 ** 25,
};
const SOFTWARE = {
  workPerLaunch: 2 ** 28,
  splitBudget: 2 ** 17,
  tuningRows: 512,
  fewestGroups: 1,
  tiles: forEveryShape(TILES),
  mostKept: 2 ** 25,
};

/** The device has WebGPU's default limits whatever the adapter offers, so what runs on one GPU runs on all. */
export async function openWebGpu(
  adapter: GPUAdapter,
  host: GpuHost,
  {
    sizes = isSoftware(adapter) ? SOFTWARE : HARDWARE,
    tile,
    firstWork = 1e8,
  }: { sizes?: typeof HARDWARE; tile?: Tile; firstWork?: number } = {},
): Promise<Backend> {
  const device = await adapter.requestDevice().catch((error: Error) => {
    throw new LabError(
      "no-adapter",
      `The graphics adapter could not be opened (${error.message}). ${host.gpuAdvice}`,
    );
  });
  const health = new DeviceHealth(device);
  const context: GpuContext = {
    ...sizes,
    device,
    health,
    kernels: new Kernels(device, health),
    pace: { work: firstWork, latencyMs: Infinity },
    pollsSlowly: host.pollsSlowly ?? false,
  };
  try {
    context.tiles = tile
      ? forEveryShape([tile])
      : await allowedTiles(adapter, host, context, sizes.tuningRows);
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

        2 * Math.max(rows, 1024),
        16384,
      );
      return Math.min(Math.max(64, 2 ** Math.floor(Math.log2(most))), mostChunkRows(widestRow));
    },
    open(chunkRows, gate) {
      const workspace = new GpuWorkspace(context, chunkRows, gate);
      workspaces = [...workspaces.filter(({ bytes }) => bytes > 0), workspace];
      return workspace;
    },
    variants: variantsOf(context),
    bytesInUse: () => sum(workspaces.map(({ bytes }) => bytes)),
    close: () => device.destroy(),
  };
}

/** An adapter is timed once for each release. Where nothing can be stored, it is timed on each visit. */
async function allowedTiles({ info }: GPUAdapter, { cache }: GpuHost, context: GpuContext, rows: number) {
  const allowed = { ...context.tiles };
  for (const shape of PRODUCT_SHAPES) {
    const key = ["tiles", shape, version, info.vendor, info.architecture, info.device, info.description].join(
      " ",
    );
    const remembered = await cache.get(key).catch(() => undefined);
    allowed[shape] = tilesUpTo(
      typeof remembered === "number" && remembered in context.tiles[shape]
        ? remembered
        : await tuneTiles(context, shape, rows, (index) => cache.set(key, index).catch(() => {})),
    );
  }
  return allowed;
}

/** For each tile that a product can be given, workspaces that use it wherever it may be used. */
function variantsOf(context: GpuContext): Backend["variants"] {
  // If one workgroup is enough, a product always takes the last.
  const choosable = (shape: ProductShape) => context.tiles[shape].slice(context.fewestGroups > 1 ? 0 : -1);
  return [...new Set(PRODUCT_SHAPES.flatMap(choosable))].map((tile) => {
    const [forward, backward, gradient] = PRODUCT_SHAPES.map((shape) =>
      choosable(shape).includes(tile) ? [tile] : choosable(shape).slice(-1),
    );
    return {
      name: `the ${tile.staged ? "staged " : ""}tile of ${4 * tile.rows} × ${4 * tile.cols}`,
      open: (chunkRows, gate) =>
        new GpuWorkspace({ ...context, tiles: { forward, backward, gradient } }, chunkRows, gate),
    };
  });
}
