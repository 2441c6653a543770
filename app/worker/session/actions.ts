import { describeFailure } from "../../common/errors";
import type { SessionView } from "./session-view";

type Problem = NonNullable<SessionView["problem"]>;

/** Runs a session's slow actions. Only the latest one counts: it aborts the one before it, and clears that one's problem. */
export class Actions {
  problem: Problem | undefined;
  private pending: { doing: string; controller: AbortController } | undefined;

  /** No action starts before `ready`. `onEnd` is called before an action's caller hears of its result. */
  constructor(
    readonly ready: Promise<void>,
    private readonly onChange: () => void,
    private readonly onEnd: () => void,
  ) {}

  get doing(): string | undefined {
    return this.pending?.doing;
  }

  /** Resolves to undefined if the work fails or is overtaken. */
  async run<T>(about: Problem["about"], work: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    this.overtake();
    const controller = new AbortController();
    const { signal } = controller;
    this.pending = { doing: about === "saved run" ? "Opening" : "Preparing", controller };
    // What an overtaken action waits for may never answer, so its caller is released at once.
    const overtaken = new Promise<undefined>((resolve) =>
      signal.addEventListener("abort", () => resolve(undefined)),
    );
    try {
      return await Promise.race([this.ready.then(() => work(signal)), overtaken]);
    } catch (error) {
      if (!signal.aborted) this.problem = { about, message: describeFailure(error).message };
    } finally {
      if (!signal.aborted) this.pending = undefined;
      controller.abort();
      this.onEnd();
    }
  }

  overtake(): void {
    this.pending?.controller.abort();
    this.pending = this.problem = undefined;
    this.onChange();
  }
}
