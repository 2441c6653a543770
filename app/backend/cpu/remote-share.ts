import { transfer, type Remote } from "comlink";
import { LabError } from "../../common/errors";
import type { Place, Share } from "./share";
import type { ShareMethod, ThreadService } from "./thread";

/** WebAssembly says that it has run out of memory with a RangeError. */
export function explainMemoryError(error: unknown): unknown {
  if ((error as Error).name !== "RangeError") return error;
  return new LabError(
    "out-of-memory",
    "The computer ran out of memory. Use narrower layers or fewer training rows.",
  );
}

/** Puts a question to one thread. */
export type Call = <T>(ask: (thread: ThreadService | Remote<ThreadService>) => T | Promise<T>) => Promise<T>;

/** A workspace's line to its share on one thread. Calls arrive in order, so most need not be awaited. */
export class RemoteShare {
  bytes = 0;
  private failure: unknown;

  constructor(
    private readonly call: Call,
    private readonly workspace: number,
    module: WebAssembly.Module,
    place: Place,
  ) {
    call((thread) => thread.open(workspace, module, place)).catch((error) => (this.failure ??= error));
  }

  /** Throws the first failure of any call so far. An argument that is an array of floats is handed over, not copied. */
  async ask<Method extends ShareMethod>(
    method: Method,
    ...args: Parameters<Share[Method]>
  ): Promise<ReturnType<Share[Method]>> {
    const buffers = args.flatMap((each) => (each instanceof Float32Array ? each.buffer : []));
    const answer = await this.call((thread) =>
      thread.ask(this.workspace, method, transfer(args, buffers)),
    ).catch((error) => void (this.failure ??= error));
    if (!answer || this.failure) throw explainMemoryError(this.failure);
    this.bytes = answer.bytes;
    return answer.result as ReturnType<Share[Method]>;
  }

  /** A failure shows at the next `ask`. */
  tell<Method extends ShareMethod>(method: Method, ...args: Parameters<Share[Method]>): void {
    this.ask(method, ...args).catch(() => {});
  }

  close(): void {
    this.call((thread) => thread.close(this.workspace)).catch(() => {});
  }
}
