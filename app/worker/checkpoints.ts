import type { SavedRun } from "../saving/saved-run";
import { type Listing, newKey, runLibrary } from "./run-library";

const SECONDS_BETWEEN = 2;
/** Storing may take at most this share of the time. */
const MOST_SHARE = 0.03;

export type Stored = { key: string } | { problem: string };

/** Stores one run as it goes. A failure is reported, and never stops the training. */
export class Checkpoints {
  private readonly key = newKey();
  private next = 0;

  constructor(
    private readonly onStored: (outcome: Stored) => void,
    /** The stored run that this one carries on. */
    private earlier?: Listing,
  ) {}

  get due(): boolean {
    return performance.now() >= this.next;
  }

  async store(run: () => Promise<SavedRun>): Promise<void> {
    const start = performance.now();
    try {
      await runLibrary.put(this.key, await run());
      if (this.earlier) await runLibrary.supersede(this.earlier);
      this.earlier = undefined;
      this.onStored({ key: this.key });
    } catch (error) {
      const cause =
        (error as Error)?.name === "QuotaExceededError"
          ? "storage is full. Delete some stored runs"
          : "storage is blocked";
      this.onStored({
        problem: `The browser's ${cause}. Training goes on, but a reload would lose this run: keep it with Export, Save run.`,
      });
    }
    const end = performance.now();
    this.next = end + Math.max(1000 * SECONDS_BETWEEN, (end - start) / MOST_SHARE);
  }
}
