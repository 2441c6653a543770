import type { Entry } from "./problems";

const MOST_RUNS = 15;
/** A contender stops early once its timed runs have taken this long. */
const BUDGET_MS = 45_000;

export async function timeOnce(entry: Pick<Entry, "run">): Promise<number> {
  const start = performance.now();
  await entry.run();
  return performance.now() - start;
}

/** Times entries that are already warm, in turns, so that a change in the computer's load falls on all alike. */
export async function timeInTurns(
  entries: Pick<Entry, "run">[],
): Promise<{ medianMs: number; runs: number }[]> {
  const times: number[][] = entries.map(() => []);
  for (let round = 0; round < MOST_RUNS; round++) {
    for (const [index, entry] of entries.entries()) {
      if (times[index].reduce((a, b) => a + b, 0) < BUDGET_MS) times[index].push(await timeOnce(entry));
    }
  }
  return times.map((each) => {
    const sorted = each.toSorted((a, b) => a - b);
    return { medianMs: (sorted[(each.length - 1) >> 1] + sorted[each.length >> 1]) / 2, runs: each.length };
  });
}
