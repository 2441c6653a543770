const LONGEST_BUSY_MS = 50;

/** Long work passes through a gate every so often, which is where it can be paused or abandoned. */
export class Gate {
  private readonly controller = new AbortController();
  private closed: { opened: Promise<void>; open: () => void; since: number } | undefined;
  private lastYield = performance.now();
  private pausedMs = 0;

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** A clock, in seconds, that stands still while the gate is paused. */
  now(): number {
    return ((this.closed?.since ?? performance.now()) - this.pausedMs) / 1000;
  }

  pause(): void {
    if (this.closed) return;
    let open = () => {};
    const opened = new Promise<void>((resolve) => (open = resolve));
    this.closed = { opened, open, since: performance.now() };
  }

  resume(): void {
    if (!this.closed) return;
    this.pausedMs += performance.now() - this.closed.since;
    this.closed.open();
    this.closed = undefined;
  }

  /** A gate that is aborted with this one, and can also be aborted alone. */
  inner(): Gate {
    const gate = new Gate();
    if (this.signal.aborted) gate.abort();
    this.signal.addEventListener("abort", () => gate.abort(), { once: true });
    return gate;
  }

  abort(): void {
    this.controller.abort();
    this.resume();
  }

  /** Lets waiting messages in, waits out a pause, and throws once the gate has been aborted. */
  async pass(): Promise<void> {
    if (performance.now() - this.lastYield > LONGEST_BUSY_MS) {
      await nextTask();
      this.lastYield = performance.now();
    }
    while (this.closed && !this.signal.aborted) await this.closed.opened;
    this.signal.throwIfAborted();
  }
}

/** Browsers delay nested timers by 4 ms or more, but deliver messages at once. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
