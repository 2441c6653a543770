import { expose, transfer, type Endpoint } from "comlink";
import type { Matrix } from "../../math/matrix";
import { doTileJob, type TileJob } from "../../math/tile-jobs";
import { Share, type Place } from "./share";

export type ShareMethod = "addTable" | "writeChunk" | "readChunk" | "compile" | "run";

/** What a thread does for the workspaces that use it. */
export class ThreadService {
  private readonly shares = new Map<number, Share>();

  open(workspace: number, module: WebAssembly.Module, place: Place): void {
    this.shares.set(workspace, new Share(module, place));
  }

  close(workspace: number): void {
    this.shares.delete(workspace);
  }

  makeTile(job: TileJob, args: unknown[]): Matrix {
    const tile = doTileJob(job, args);
    return transfer(tile, [tile.values.buffer]);
  }

  /** Calls a method of a workspace's share. Every answer also says how much memory the share holds. */
  ask(workspace: number, method: ShareMethod, args: unknown[]): { result: unknown; bytes: number } {
    const share = this.shares.get(workspace);
    if (!share) throw new Error("The workspace has been disposed of.");
    const result: unknown = Reflect.apply(share[method], share, args);
    const buffers = [result].flat().flatMap((each) => (each instanceof Float32Array ? each.buffer : []));
    return transfer({ result, bytes: share.bytes }, buffers as ArrayBuffer[]);
  }
}

/** The whole program of a thread. */
export function serveThread(endpoint?: Endpoint): void {
  expose(new ThreadService(), endpoint);
}
