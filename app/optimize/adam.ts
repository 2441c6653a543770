/** Adam (Kingma and Ba, 2015), with a rate that rises and then falls to nothing. */
import type { AdamFactors, AdamVectors } from "../backend/backend";
import type { Evaluation, Problem } from "./problem";

export const ADAM_VECTORS = 2;
const [KEEP_MEAN, KEEP_SQUARE, FLOOR] = [0.9, 0.99, 1e-8];
const WARM_UP = 0.15;

/** The share of the peak rate, at a `progress` from 0 to 1 through the training. */
export function rateShare(progress: number): number {
  return Math.min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP));
}

export class Adam<V> {
  private readonly vectors: AdamVectors<V>;
  private steps = 0;

  constructor(
    { space, point, gradient }: Problem<V, Evaluation>,
    private readonly update: (vectors: AdamVectors<V>, factors: AdamFactors) => void,
  ) {
    this.vectors = { point, gradient, mean: space.create(), square: space.create() };
  }

  /** Moves the point against the gradient that the problem's last evaluation left. */
  step(rate: number): void {
    // The averages start from zero, so the early ones are scaled up.
    const root = Math.sqrt(1 - KEEP_SQUARE ** ++this.steps);
    const corrected = (rate * root) / (1 - KEEP_MEAN ** this.steps);
    this.update(this.vectors, [KEEP_MEAN, KEEP_SQUARE, corrected, FLOOR * root]);
  }
}
