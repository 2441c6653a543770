import type { Host } from "../run/host";
import { browserHost } from "./browser-host";

/** The host of the lab's own site, whose threads are files of it. */
export function siteHost(siteUrl: string): Host {
  return browserHost(
    siteUrl,
    () => new Worker(new URL("./thread.worker.ts", import.meta.url), { type: "module" }),
  );
}
