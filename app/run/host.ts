import type { Backend } from "../backend/backend";
import type { CpuHost } from "../backend/cpu/threads";
import { describeAdapter, findAdapter, isSoftware, type GpuHost } from "../backend/webgpu/device";
import { describeFailure, LabError, loadingCode } from "../common/errors";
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

/** Undefined if the choice comes to the CPU, which is far faster than a software adapter. */
export async function adapterFor(host: Host, choice: Settings["backend"]): Promise<GPUAdapter | undefined> {
  if (choice !== "auto") return choice === "cpu" ? undefined : findAdapter(host);
  const adapter = host.lacksGpu ? undefined : await findAdapter(host).catch(() => undefined);
  return adapter && !isSoftware(adapter) ? adapter : undefined;
}

async function openCpu(host: Host): Promise<Backend> {
  return (await loadingCode(import("../backend/cpu/cpu-backend"), "the CPU back end")).openCpu(host);
}

/** `auto` takes a hardware GPU if one works. */
export async function openBackend(host: Host, choice: Settings["backend"]): Promise<Backend> {
  const adapter = await adapterFor(host, choice);
  if (!adapter) return openCpu(host);
  if (choice === "webgpu") return openChecked(adapter, host);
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
