import nodeEndpoint from "comlink/dist/esm/node-adapter";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { availableParallelism, homedir, totalmem } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { LabError } from "../common/errors";
import type { Host } from "../run/host";
import { fileCache } from "./node-cache";

/** On Linux: the devices of the kernel's own drivers, of NVIDIA's, and of Windows' subsystem. */
const GPU_DEVICES = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];

/** Dawn crashes if its instance is collected while a device is alive, so this holds it for good. */
let dawn: Promise<GPU | undefined> | undefined;

async function loadDawn(): Promise<GPU> {
  const { create, globals } = await import("webgpu");
  Object.assign(globalThis, globals);
  return create([]);
}

export function nodeHost(siteFolder: string, threadFile: string): Host {
  // Node 20 keeps relaxed SIMD behind a flag, which later versions no longer know.
  if (parseInt(process.versions.node) === 20) setFlagsFromString("--experimental-wasm-relaxed-simd");
  return {
    cache: fileCache(join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "dcca-lab")),
    gpu: () =>
      (dawn ??= loadDawn().catch((error: Error) => {
        throw new LabError(
          "no-webgpu",
          `The webgpu package did not load, so use --backend cpu. Its macOS build needs macOS 26. The cause: ${error.message.trim()}`,
        );
      })),
    // Dawn writes warnings straight to the terminal when it finds no driver.
    lacksGpu: process.platform === "linux" && !GPU_DEVICES.some((path) => existsSync(path)),
    gpuAdvice:
      "The webgpu package needs a graphics driver for Vulkan, Metal or Direct3D 12. " +
      "Without one, use --backend cpu.",
    openAsset: async (path) => new Response(await readFile(join(siteFolder, path))),
    cores: availableParallelism(),
    startThread(onError) {
      const worker = new Worker(threadFile).on("error", onError).setMaxListeners(0);
      return { endpoint: nodeEndpoint(worker), stop: () => void worker.terminate() };
    },
    memoryLimit: totalmem() / 2,
  };
}
