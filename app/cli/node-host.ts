import { readFile } from "node:fs/promises";
import { totalmem } from "node:os";
import { join } from "node:path";
import type { Host } from "../experiment/host";

/** Dawn crashes if its instance is collected while a device is alive, so this holds it for good. */
let dawn: Promise<GPU | undefined> | undefined;

async function loadDawn(): Promise<GPU> {
  const { create, globals } = await import("webgpu");
  Object.assign(globalThis, globals);
  return create([]);
}

export function nodeHost(siteFolder: string): Host {
  return {
    gpu: () => (dawn ??= loadDawn().catch(() => undefined)),
    gpuAdvice:
      "The webgpu package needs a graphics driver for Vulkan, Metal or Direct3D 12. " +
      "On Linux, VK_ICD_FILENAMES can name a software driver.",
    openAsset: async (path) => new Response(await readFile(join(siteFolder, path))),
    memoryLimit: totalmem() / 2,
  };
}
