import { fused, plain } from "virtual:wasm/backend";
import { counted } from "../../common/format";
import { bestKernels } from "../../math/kernels";
import { sum } from "../../math/matrix";
import { clamp } from "../../math/statistics";
import type { Backend } from "../backend";
import { mostChunkRows } from "../layout";
import { explainMemoryError, RemoteShare, type Call } from "./remote-share";
import { ThreadService } from "./thread";
import { Threads, type CpuHost } from "./threads";
import { CpuWorkspace } from "./workspace";

/** Small chunks stay in cache and spread evenly. A large gradient is worth visiting half as often. */
const CHUNK_ROWS = { usual: 128, forLargeMatrices: 256 };
/** Every thread has scratch tables of its own, and a convolution's are wide. */
const CHUNK_BYTES = 2 ** 23;
const LARGE_MATRIX = 2 ** 18;
/** Each thread holds about this many copies of the weights. A very large model gets fewer threads, to fit the budget. */
const COPIES = { perThread: 6, budgetBytes: 1e9 };

/** With fewer multiply-adds than this, messages cost as much as the work, so the calling thread does the first share itself. */
const SLIGHT_WORK = 3e8;

export async function openCpu(host: CpuHost, module = bestKernels(fused, plain)): Promise<Backend> {
  const threads = await Threads.start(host);
  const workspaces = new Map<number, CpuWorkspace>();
  let lastId = 0;
  const here = new ThreadService();
  // The other threads are set going first.
  const callHere: Call = async (ask) => ask(await here);
  return {
    name: "cpu",
    device: counted(host.cores, "thread"),
    hasFailed: () => threads.failure !== undefined,
    chunkRows({ largestMatrix, widestRow, batchRows = Infinity }) {
      // A batch that is one chunk would keep only one thread busy.
      const large = largestMatrix > LARGE_MATRIX && batchRows > CHUNK_ROWS.forLargeMatrices;
      return Math.min(
        large ? CHUNK_ROWS.forLargeMatrices : CHUNK_ROWS.usual,
        mostChunkRows(widestRow, CHUNK_BYTES),
      );
    },
    open(chunkRows, gate, { weights = 0, work = Infinity } = {}) {
      const id = ++lastId;
      const affordable = Math.floor(COPIES.budgetBytes / (4 * COPIES.perThread * weights));
      const count = clamp(affordable, 1, host.cores);
      const shares = Array.from({ length: count }, (_, index) => {
        const call: Call = index === 0 && work < SLIGHT_WORK ? callHere : (ask) => threads.call(index, ask);
        return new RemoteShare(call, id, module, { index, threads: count, chunkRows });
      });
      const workspace = new CpuWorkspace(shares, module, chunkRows, gate, () => workspaces.delete(id));
      workspaces.set(id, workspace);
      return workspace;
    },
    tileWorkers: Array.from(
      { length: host.cores },
      (_, index) => (job, args) =>
        threads
          .call(index, (thread) => thread.makeTile(job, args))
          .catch((error) => Promise.reject(explainMemoryError(error))),
    ),
    bytesInUse: () => sum(Array.from(workspaces.values(), ({ bytes }) => bytes)),
    close: () => threads.stop(),
  };
}
