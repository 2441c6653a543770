/** Times work on a back end whose readbacks may be slow, and uneven. */

const TRIES = 3;

/**
 * `run` does the work so many times, and then waits for one readback. The work is repeated until it outlasts
 * `shortestMs` and dwarfs the slowest bare readback, and then the quickest of a few tries counts, less the quickest readback.
 */
export async function timed(
  run: (repeats: number) => Promise<unknown>,
  shortestMs: number,
  now = () => performance.now(),
): Promise<{ eachMs: number; waitMs: number }> {
  async function times(repeats: number, count: number): Promise<number[]> {
    const all: number[] = [];
    while (all.length < count) {
      const start = now();
      await run(repeats);
      all.push(now() - start);
    }
    return all;
  }

  // The first run also compiles the kernels.
  await run(1);
  const waits = await times(0, TRIES);
  const [waitMs, enough] = [Math.min(...waits), shortestMs + 5 * Math.max(...waits)];
  let [repeats, [ms]] = [1, await times(1, 1)];
  while (ms < enough) [ms] = await times((repeats *= ms < enough / 4 ? 4 : 2), 1);
  return {
    eachMs: Math.max(1e-6, Math.min(ms, ...(await times(repeats, TRIES - 1))) - waitMs) / repeats,
    waitMs,
  };
}
