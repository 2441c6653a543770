import { createStore, get, set } from "idb-keyval";
import type { Host } from "../run/host";
import { browserMemory } from "./browser-memory";
import { fetchKept, keptUnder } from "./kept-assets";

/** `newThread` starts a worker on thread.worker.ts. */
export function browserHost(siteUrl: string, newThread: () => Worker): Host {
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
    memoryLimit: browserMemory(),
  };
}
