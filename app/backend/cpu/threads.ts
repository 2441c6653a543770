import { type Endpoint, type Remote, wrap } from "comlink";
import { LabError } from "../../common/errors";
import type { ThreadService } from "./thread";

/** How a host, browser or Node, starts threads. */
export interface CpuHost {
  cores: number;
  /** Starts a thread that calls `serveThread`. `onError` hears if it cannot start, or dies. */
  startThread(onError: () => void): { endpoint: Endpoint; stop(): void };
}

/** A thread for each core. A dead thread never answers, so when one dies, every call fails. */
export class Threads {
  failure: LabError | undefined;
  private alive = false;
  private readonly threads: { service: Remote<ThreadService>; stop(): void }[];
  private readonly waiting = new Set<(failure: LabError) => void>();

  static async start(host: CpuHost): Promise<Threads> {
    const pool = new Threads(host);
    // Closing a workspace that was never opened does nothing, but its answer shows that a thread is alive.
    await Promise.all(pool.threads.map((_, index) => pool.call(index, (thread) => thread.close(0))));
    pool.alive = true;
    return pool;
  }

  private constructor(host: CpuHost) {
    this.threads = Array.from({ length: host.cores }, () => {
      const { endpoint, stop } = host.startThread(() => this.fail());
      return { service: wrap<ThreadService>(endpoint), stop };
    });
  }

  call<T>(index: number, ask: (thread: Remote<ThreadService>) => T | Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.waiting.add(reject);
      void Promise.resolve(ask(this.threads[index].service))
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  stop(): void {
    for (const { stop } of this.threads) stop();
  }

  private fail(): void {
    const failure = (this.failure ??= this.alive
      ? new LabError(
          "out-of-memory",
          "A thread stopped, most likely for want of memory. Use narrower layers or fewer training rows.",
        )
      : new LabError(
          "download",
          "The CPU back end's threads did not start. Check the connection, and reload.",
        ));
    for (const reject of this.waiting) reject(failure);
    this.stop();
  }
}
