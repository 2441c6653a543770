import type { Backend } from "../backend/backend";
import { type Host, openBackend } from "./host";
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

  async close(): Promise<void> {
    const all = [...this.opened.values()];
    this.opened.clear();
    await Promise.allSettled(all.map(async (backend) => (await backend).close()));
  }
}
