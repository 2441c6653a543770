import { LabError } from "../../common/errors";
import type { Place, Share } from "./share";
import type { ShareMethod } from "./thread";
import type { Threads } from "./threads";

/** WebAssembly says that it has run out of memory with a RangeError. */
export function explainMemoryError(error: unknown): unknown {
  if ((error as Error).name !== "RangeError") return error;
  return new LabError(
    "out-of-memory",
    "The computer ran out of memory. Use narrower layers or fewer training rows.",
  );
}

/** A workspace's line to its share on one thread. Calls arrive in order, so most need not be awaited. */
export class RemoteShare {
  bytes = 0;
  private failure: unknown;

  constructor(
    private readonly threads: Threads,
    private readonly workspace: number,
    module: WebAssembly.Module,
    private readonly place: Place,
  ) {
    threads
      .call(place.index, (thread) => thread.open(workspace, module, place))
      .catch((error) => (this.failure ??= error));
  }

  /** Throws the first failure of any call so far. */
  async ask<Method extends ShareMethod>(
    method: Method,
    ...args: Parameters<Share[Method]>
  ): Promise<ReturnType<Share[Method]>> {
    const answer = await this.threads
      .call(this.place.index, (thread) => thread.ask(this.workspace, method, args))
      .catch((error) => void (this.failure ??= error));
    if (!answer || this.failure) throw explainMemoryError(this.failure);
    this.bytes = answer.bytes;
    return answer.result as ReturnType<Share[Method]>;
  }

  /** A failure shows at the next `ask`. */
  tell<Method extends ShareMethod>(method: Method, ...args: Parameters<Share[Method]>): void {
    this.ask(method, ...args).catch(() => {});
  }

  close(): void {
    this.threads.call(this.place.index, (thread) => thread.close(this.workspace)).catch(() => {});
  }
}
