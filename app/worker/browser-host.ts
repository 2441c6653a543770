import type { Host } from "../experiment/host";

/** For browsers that do not say how much memory the computer has. */
const ASSUMED_GIGABYTES = 8;

export function browserHost(siteUrl: string): Host {
  const { deviceMemory = ASSUMED_GIGABYTES } = navigator as { deviceMemory?: number };
  return {
    gpu: async () => navigator.gpu,
    gpuAdvice: isSecureContext
      ? "Use a recent Chrome, Edge or Safari, with hardware acceleration turned on."
      : "Browsers offer it only to pages on https or localhost.",
    pollsSlowly: navigator.userAgent.includes("Firefox"),
    openAsset: (path) => fetch(new URL(path, siteUrl)),
    memoryLimit: (deviceMemory * 2 ** 30) / 2,
  };
}
