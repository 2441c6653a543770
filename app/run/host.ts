import type { Backend } from "../backend/backend";
import { openCpu } from "../backend/cpu/cpu-backend";
import type { CpuHost } from "../backend/cpu/threads";
import { type GpuHost, findAdapter, isSoftware } from "../backend/webgpu/device";
import { openWebGpu } from "../backend/webgpu/webgpu-backend";
import type { OpenAsset } from "../data/mnist";
import type { Settings } from "./settings-table";

/** What the engine needs from the place where it runs: a browser's worker, or Node. */
export interface Host extends GpuHost, CpuHost {
  openAsset: OpenAsset;
  /** The most that one run may hold, in bytes. */
  memoryLimit: number;
}

/** `auto` takes a hardware GPU if one works. The CPU back end is far faster than a software adapter. */
export async function openBackend(host: Host, choice: Settings["backend"]): Promise<Backend> {
  if (choice === "cpu") return openCpu(host);
  if (choice === "webgpu") return openWebGpu(await findAdapter(host), host);
  const onGpu = await findAdapter(host)
    .then((adapter) => (isSoftware(adapter) ? undefined : openWebGpu(adapter, host)))
    .catch(() => undefined);
  return onGpu ?? openCpu(host);
}
