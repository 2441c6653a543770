import type { Backend } from "../backend/backend";
import { type GpuHost, findAdapter } from "../backend/webgpu/device";
import { openWebGpu } from "../backend/webgpu/webgpu-backend";
import type { OpenAsset } from "../data/mnist";

/** What the engine needs from the place where it runs: a browser's worker, or Node. */
export interface Host extends GpuHost {
  openAsset: OpenAsset;
  /** The most that one run may hold, in bytes. */
  memoryLimit: number;
}

export async function openBackend(host: Host): Promise<Backend> {
  return openWebGpu(await findAdapter(host), host);
}
