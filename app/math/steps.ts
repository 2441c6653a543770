import type { Gate } from "../common/gate";

/** A calculation that yields wherever it can be left for a while. It holds no borrowed array across a yield. */
export type Steps<T> = Generator<void, T, void>;

/** For small matrices, and for callers that cannot wait. */
export function atOnce<T>(steps: Steps<T>): T {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

/** Passes the gate between steps, so that the calculation can be paused or abandoned. */
export async function gated<T>(steps: Steps<T>, gate: Gate): Promise<T> {
  let step = steps.next();
  for (; !step.done; step = steps.next()) await gate.pass();
  return step.value;
}
