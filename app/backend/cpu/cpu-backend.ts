import { type Endpoint, wrap } from "comlink";
import { fused, plain } from "virtual:cpu-kernels";
import { LabError } from "../../common/errors";
import { sum } from "../../math/matrix";
import type { Backend } from "../backend";
import { Heap } from "./heap";
import { RemoteShare } from "./remote-share";
import type { ThreadService } from "./thread";
import { Vectors } from "./vectors";
import { CpuWorkspace } from "./workspace";

/** How a host, browser or Node, starts threads. */
export interface CpuHost {
  cores: number;
  /** Starts a thread that calls `serveThread`. `onError` hears if it cannot. */
  startThread(onError: () => void): { endpoint: Endpoint; stop(): void };
}

/** Small chunks stay in cache and spread evenly. A large gradient is worth visiting half as often. */
const CHUNK_ROWS = { usual: 128, forLargeMatrices: 256 };
const LARGE_MATRIX = 2 ** 18;

/** The kernels with fused multiply-add, if this engine has it. Early engines took its operands in another order. */
export async function bestKernels(): Promise<WebAssembly.Module> {
  if (WebAssembly.validate(fused)) {
    const module = await WebAssembly.compile(fused);
    const heap = new Heap(module);
    const address = heap.allocate(8);
    heap.floats(address, 8).set([2, 0, 0, 0, 3, 0, 0, 0]);
    if (heap.kernels.dot(address, address + 16, 4) === 6) return module;
  }
  if (WebAssembly.validate(plain)) return WebAssembly.compile(plain);
  throw new LabError(
    "no-simd",
    "The CPU back end needs WebAssembly SIMD, which is missing here. Use a newer browser.",
  );
}

export async function openCpu(host: CpuHost, kernels?: WebAssembly.Module): Promise<Backend> {
  const module = kernels ?? (await bestKernels());
  let onError = () => {};
  const failed = new Promise<never>((_, reject) => {
    onError = () =>
      reject(
        new LabError(
          "download",
          "The CPU back end's threads did not start. Check the connection, and reload.",
        ),
      );
  });
  const started = Array.from({ length: host.cores }, () => host.startThread(onError));
  const threads = started.map(({ endpoint }) => wrap<ThreadService>(endpoint));
  const close = () => started.forEach((thread) => thread.stop());
  // Closing a workspace that was never opened does nothing, but its answer shows that a thread is alive.
  await Promise.race([Promise.all(threads.map((thread) => thread.close(0))), failed]).catch((error) => {
    close();
    throw error;
  });

  const workspaces = new Map<number, CpuWorkspace>();
  let lastId = 0;
  return {
    name: "cpu",
    device: `${threads.length} ${threads.length === 1 ? "thread" : "threads"}`,
    hasFailed: () => false,
    chunkRows: ({ largestMatrix }) =>
      largestMatrix > LARGE_MATRIX ? CHUNK_ROWS.forLargeMatrices : CHUNK_ROWS.usual,
    open(chunkRows, gate) {
      const id = ++lastId;
      const shares = threads.map(
        (thread, index) => new RemoteShare(thread, id, module, { index, threads: threads.length, chunkRows }),
      );
      const workspace = new CpuWorkspace(shares, new Vectors(module), chunkRows, gate, () =>
        workspaces.delete(id),
      );
      workspaces.set(id, workspace);
      return workspace;
    },
    bytesInUse: () => sum(Array.from(workspaces.values(), ({ bytes }) => bytes)),
    close,
  };
}
