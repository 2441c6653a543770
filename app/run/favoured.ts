import { sum } from "../math/matrix";
import { METHOD_NAMES, type MethodName } from "../methods/registry";
import type { ByMethod, Report } from "./report";

/** Which of a run's methods the dev rows favour. */

export interface Favoured {
  method: MethodName;
  /** Each method's total on dev rows. */
  totals: ByMethod<number>;
  /** Whether a less simple method scored higher, but by no more than a standard error. */
  tied: boolean;
}

/** Undefined unless the run has finished, with dev scores for several methods. A simpler method wins a tie. */
export function favouredBy({ phase, scores }: Report, devRows: number): Favoured | undefined {
  const scored = METHOD_NAMES.flatMap((method) => {
    const dev = scores[method]?.dev;
    return dev ? { method, dev, total: sum(dev) } : [];
  });
  if (phase !== "finished" || scored.length < 2) return undefined;
  const best = scored.reduce((a, b) => (b.total > a.total ? b : a));
  // A correlation r of n independent rows has a standard error of about (1 − r²) / √n.
  const error = Math.sqrt(sum(best.dev.map((r) => (1 - r * r) ** 2)) / devRows);
  const { method } = scored.find(({ total }) => total >= best.total - error)!;
  return {
    method,
    totals: Object.fromEntries(scored.map((each) => [each.method, each.total])),
    tied: method !== best.method,
  };
}
