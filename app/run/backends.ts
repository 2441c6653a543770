import type { Backend } from "../backend/backend";
import { counted } from "../common/format";
import { adapterFor, openBackend, type Host } from "./host";
import type { Settings } from "./settings-table";

/** Keeps a back end from run to run, with its threads or compiled kernels, for as long as it works. */
export class Backends {
  private readonly opened = new Map<Settings["backend"], Promise<Backend>>();

  constructor(private readonly host: Host) {}

  get(choice: Settings["backend"]): Promise<Backend> {
    const live = Promise.resolve(this.opened.get(choice)?.catch(() => undefined)).then((current) => {
      if (current && !current.hasFailed()) return current;
      current?.close();
      return openBackend(this.host, choice);
    });
    this.opened.set(choice, live);
    return live;
  }

  /** What `get` would give. The CPU's threads and kernels are not started just to be named. */
  async describe(choice: Settings["backend"]): Promise<Pick<Backend, "name" | "device" | "note">> {
    if (choice !== "webgpu" && !(await adapterFor(this.host, choice)))
      return { name: "cpu", device: counted(this.host.cores, "thread") };
    const { name, device, note } = await this.get(choice);
    return { name, device, note };
  }

  async close(): Promise<void> {
    const all = [...this.opened.values()];
    this.opened.clear();
    await Promise.allSettled(all.map(async (backend) => (await backend).close()));
  }
}
