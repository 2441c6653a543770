/** Older measurements count for this much less at each new one, so that the estimate follows a change of pace. */
const MEMORY = 0.9;

/** Time spent, and the recent speed of work. Pauses and idle time are left out by timing only the work. */
export class Stopwatch {
  seconds = 0;
  private recent = { seconds: 0, work: 0 };

  add(seconds: number, work: number): void {
    this.seconds += seconds;
    if (work === 0) return;
    this.recent = { seconds: MEMORY * this.recent.seconds + seconds, work: MEMORY * this.recent.work + work };
  }

  secondsFor(work: number): number | undefined {
    return this.recent.work > 0 ? (work * this.recent.seconds) / this.recent.work : undefined;
  }
}
