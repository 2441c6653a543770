import { newKey } from "./archive";

/** An insecure page has no Web Locks, and where storage is blocked they refuse. A tab then acts as if alone. */
export interface TabLinks {
  locks?: LockManager;
  channel?: BroadcastChannel;
}

const CLAIMS = "dcca-lab-claims";

/**
 * How this tab deals with the others on the same storage. Its claims are listed in the name of a lock that it holds,
 * so the browser withdraws them when it closes or crashes.
 */
export class Tabs {
  private readonly prefix = `${CLAIMS} ${newKey()}`;
  private held = { name: this.prefix, release: () => {} };
  private readonly watched = new Set<string>();

  constructor(
    private readonly links: TabLinks,
    private readonly onNews: () => void,
  ) {
    links.channel?.addEventListener("message", onNews);
  }

  announce(): void {
    this.links.channel?.postMessage("changed");
  }

  /** Resolves to the function that releases it. */
  lock(name: string, mode: LockMode = "exclusive"): Promise<() => void> {
    const { locks } = this.links;
    return new Promise((grant) => {
      const goWithout = () => grant(() => {});
      if (locks) locks.request(name, { mode }, () => new Promise<void>(grant)).catch(goWithout);
      else goWithout();
    });
  }

  /** Replaces this tab's claims. */
  async claim(keys: string[]): Promise<void> {
    const name = [this.prefix, ...new Set(keys)].join(" ");
    if (name === this.held.name) return;
    this.held.release();
    this.held = { name, release: keys.length > 0 ? await this.lock(name) : () => {} };
    this.announce();
  }

  async claimsOfOthers(): Promise<string[]> {
    const { held = [] } = (await this.links.locks?.query().catch(() => undefined)) ?? {};
    return held.flatMap(({ name = "", mode }) => {
      if (mode !== "exclusive" || !name.startsWith(CLAIMS) || name.startsWith(this.prefix)) return [];
      if (!this.watched.has(name)) void this.watch(name);
      return name.split(" ").slice(2);
    });
  }

  /** A tab that closes announces nothing, but its lock comes free. */
  private async watch(name: string): Promise<void> {
    this.watched.add(name);
    (await this.lock(name, "shared"))();
    this.watched.delete(name);
    this.onNews();
  }
}
