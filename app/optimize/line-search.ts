/** The loss, and its derivative along the search direction, a given step from the start. */
export interface LinePoint {
  step: number;
  loss: number;
  slope: number;
}

/** The constants c₁ and c₂ of the strong Wolfe conditions, at their usual values for quasi-Newton methods. */
export const SUFFICIENT_DECREASE = 1e-4;
export const CURVATURE = 0.9;
const MOST_TRIALS = 25;

/**
 * Finds a step that meets the strong Wolfe conditions, by bracketing and then zooming in.
 * Once the steps still in question differ in loss by less than `noise`, it settles for the best that it has
 * seen, which may be `start` itself. A non-finite trial counts as a step too far.
 */
export async function searchLine<T extends LinePoint>(
  tryStep: (step: number) => Promise<T>,
  start: T,
  firstStep: number,
  noise: number,
): Promise<T> {
  let best = start;
  /** The other end of an interval that holds an acceptable step. */
  let bound: LinePoint | undefined;
  let step = firstStep;

  for (let trials = 0; trials < MOST_TRIALS; trials++) {
    const trial = await tryStep(step);
    const previous = best;
    const lowEnough = trial.loss <= start.loss + SUFFICIENT_DECREASE * step * start.slope;
    if (!isFinite(trial) || !lowEnough || trial.loss >= best.loss) {
      bound = trial;
    } else {
      if (Math.abs(trial.slope) <= -CURVATURE * start.slope) return trial;
      if (trial.slope * (bound ? bound.step - step : 1) >= 0) bound = best;
      best = trial;
    }

    if (!bound) {
      step = interpolate(previous, best, 2 * step, 10 * step) ?? 10 * step;
      continue;
    }
    const width = bound.step - best.step;
    if (Math.abs(width * start.slope) <= noise) break;
    const [near, far] = [best.step + 0.1 * width, best.step + 0.9 * width];
    step = isFinite(bound) ? (interpolate(best, bound, near, far) ?? best.step + width / 2) : near;
  }
  return best;
}

export function isFinite({ loss, slope }: LinePoint): boolean {
  return Number.isFinite(loss) && Number.isFinite(slope);
}

/** The minimum of the cubic through two trials, held between two steps. Undefined if the cubic has none. */
function interpolate(a: LinePoint, b: LinePoint, from: number, to: number): number | undefined {
  const bend = a.slope + b.slope - (3 * (a.loss - b.loss)) / (a.step - b.step);
  const root = Math.sign(b.step - a.step) * Math.sqrt(bend ** 2 - a.slope * b.slope);
  const step = b.step - ((b.step - a.step) * (b.slope + root - bend)) / (b.slope - a.slope + 2 * root);
  if (!Number.isFinite(step)) return undefined;
  return Math.min(Math.max(step, Math.min(from, to)), Math.max(from, to));
}
