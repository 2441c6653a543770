import type { Backend } from "../backend/backend";
import { openCpu } from "../backend/cpu/cpu-backend";
import type { CpuHost } from "../backend/cpu/threads";
import { describeAdapter, findAdapter, type GpuHost, isSoftware } from "../backend/webgpu/device";
import { describeFailure, LabError } from "../common/errors";
import type { OpenAsset } from "../data/mnist/mnist";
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
  if (choice === "cpu") return openCpu(host);
  if (choice === "webgpu") return openChecked(await findAdapter(host), host);
  const adapter = await findAdapter(host).catch(() => undefined);
  if (!adapter || isSoftware(adapter)) return openCpu(host);
  return openChecked(adapter, host).catch(async (error) => ({
    ...(await openCpu(host)),
    note: `The lab is using the CPU in place of ${describeAdapter(adapter)}. ${describeFailure(error).message}`,
  }));
}

/** No GPU is used until it has agreed with float64. */
async function openChecked(adapter: GPUAdapter, host: Host): Promise<Backend> {
  const [{ openWebGpu }, { QUICK_CHECK, selfCheck }] = await Promise.all([
    import("../backend/webgpu/webgpu-backend"),
    import("../models/self-check"),
  ]);
  const backend = await openWebGpu(adapter, host);
  try {
    const wrong = (await selfCheck(backend, QUICK_CHECK)).find(({ passed }) => !passed);
    if (wrong)
      throw new LabError(
        "gpu-fault",
        `In a check against exact arithmetic, the GPU got ${wrong.name} wrong, so it is not used. A newer driver or browser may mend that.`,
      );
    return backend;
  } catch (error) {
    backend.close();
    throw error;
  }
}
