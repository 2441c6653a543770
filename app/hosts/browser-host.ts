import { createStore, get, set } from "idb-keyval";
import type { Host } from "../run/host";
import { fetchKept, keptUnder } from "./kept-assets";

/** For browsers that do not say how much memory the computer has. */
const ASSUMED_GIGABYTES = 8;

/** `newThread` starts a worker on thread.worker.ts. */
export function browserHost(siteUrl: string, newThread: () => Worker): Host {
  const { deviceMemory = ASSUMED_GIGABYTES } = navigator as { deviceMemory?: number };
  const store = createStore("dcca-lab-cache", "values");
  return {
    cache: { get: async (key) => get(key, store), set: async (key, value) => set(key, value, store) },
    gpu: async () => navigator.gpu,
    gpuAdvice: isSecureContext
      ? "Choose the CPU back end, or use a recent Chrome, Edge or Safari with hardware acceleration on."
      : "Browsers offer it only to pages on https or localhost. The CPU back end works anywhere.",
    pollsSlowly: navigator.userAgent.includes("Firefox"),
    openAsset: (path) => fetchKept(new URL(path, siteUrl)),
    keptAssets: (settled) => keptUnder(siteUrl, settled),
    cores: navigator.hardwareConcurrency,
    startThread(onError) {
      const worker = newThread();
      worker.onerror = onError;
      return { endpoint: worker, stop: () => worker.terminate() };
    },
    memoryLimit: (deviceMemory * 2 ** 30) / 2,
  };
}
