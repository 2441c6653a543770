import type { Backend } from "../backend/backend";
import { openCpu } from "../backend/cpu/cpu-backend";
import type { CpuHost } from "../backend/cpu/threads";
import { findAdapter, type GpuHost, isSoftware } from "../backend/webgpu/device";
import type { OpenAsset } from "../data/mnist";
import type { Settings } from "./settings-table";

/** What the engine needs from the place where it runs: a browser's worker, or Node. */
export interface Host extends GpuHost, CpuHost {
  openAsset: OpenAsset;
  /** In a browser that can keep files: the paths of those that `openAsset` could give with no network. `settled` waits for those on their way. */
  keptAssets?(settled: boolean): Promise<string[] | undefined>;
  /** The most that one run may hold, in bytes. */
  memoryLimit: number;
}

/** `auto` takes a hardware GPU if one works. The CPU back end is far faster than a software adapter. */
export async function openBackend(host: Host, choice: Settings["backend"]): Promise<Backend> {
  const openWebGpu = async (adapter: GPUAdapter) =>
    (await import("../backend/webgpu/webgpu-backend")).openWebGpu(adapter, host);
  if (choice === "cpu") return openCpu(host);
  if (choice === "webgpu") return openWebGpu(await findAdapter(host));
  const onGpu = await findAdapter(host)
    .then((adapter) => (isSoftware(adapter) ? undefined : openWebGpu(adapter)))
    .catch(() => undefined);
  return onGpu ?? openCpu(host);
}
