/** Which of a run's methods the dev rows favour. */
import { sum } from "../math/matrix";
import { METHOD_NAMES, type MethodName } from "../methods/registry";
import type { ByMethod, RunState } from "./run-state";

export interface Favoured {
  method: MethodName;
  /** Each method's total on dev rows, or for a guided run its score in predicting. */
  totals: ByMethod<number>;
  /** Whether a less simple method scored higher, but not by enough. */
  tied: boolean;
  /** A method whose total is too hopeful, since the dev rows chose its weights. */
  flattered?: MethodName;
}

/** The best of a training's many scores on dev rows is about this many standard errors too high. */
const OPTIMISM = 2;

/**
 * Undefined unless the run has finished, with dev scores for several methods. A simpler method wins a tie.
 * `independent` counts the dev rows, or their groups if they have any.
 */
export function favouredBy(
  { phase, scores, bestIteration }: RunState,
  chosen: MethodName,
  independent: number,
): Favoured | undefined {
  const flattered = bestIteration === undefined ? undefined : chosen;
  const scored = METHOD_NAMES.flatMap((method) => {
    const predicted = scores[method]?.predicted;
    const dev = predicted === undefined ? scores[method]?.dev : [predicted];
    if (!dev) return [];
    // A correlation r of n independent rows has a standard error of about (1 − r²) / √n.
    const error = Math.sqrt(sum(dev.map((r) => (1 - r * r) ** 2)) / independent);
    return { method, error, total: sum(dev), fair: sum(dev) - (method === flattered ? OPTIMISM * error : 0) };
  });
  if (phase !== "finished" || scored.length < 2) return undefined;
  const best = scored.reduce((a, b) => (b.fair > a.fair ? b : a));
  const { method, total } = scored.find(({ fair }) => fair >= best.fair - best.error)!;
  return {
    method,
    totals: Object.fromEntries(scored.map((each) => [each.method, each.total])),
    tied: scored.some((each) => each.total > total),
    flattered,
  };
}
