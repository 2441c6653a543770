import { LabError } from "../common/errors";
import { History } from "./history";
import { UPDATES_KEPT } from "./lbfgs-size";
import { isFinite, type LinePoint, searchLine } from "./line-search";
import type { Evaluation, Problem } from "./problem";

/** This many steps in a row that gain less than the loss's rounding error mean convergence. */
const IDLE_STEPS = 3;

/**
 * Work that the caller will want done at the new point. The first step is nearly always accepted, so that work is begun
 * there, and shares the optimiser's wait for `slope`. It returns a function that is called only if the step stands.
 */
export type Rider = (slope: Promise<unknown>) => Promise<() => void>;

/** Limited-memory BFGS with a strong Wolfe line search (Nocedal and Wright, 2006). */
export class Lbfgs<V, E extends Evaluation> {
  private readonly history: History<V>;
  private readonly origin: V;
  private readonly originGradient: V;
  private readonly direction: V;
  private idleSteps = 0;

  static async start<V, E extends Evaluation>(problem: Problem<V, E>): Promise<Lbfgs<V, E>> {
    const optimiser = new Lbfgs(problem, await problem.evaluate());
    if (!Number.isFinite(optimiser.current.loss)) throw nonFiniteLoss();
    await optimiser.history.restart();
    return optimiser;
  }

  private constructor(
    private readonly problem: Problem<V, E>,
    /** The evaluation at the problem's point. */
    public current: E,
  ) {
    const { space } = problem;
    this.history = new History(space, problem.gradient, UPDATES_KEPT);
    [this.origin, this.originGradient, this.direction] = [space.create(), space.create(), space.create()];
  }

  /** Moves the point downhill. Returns false, with the point unmoved, once it has converged. */
  async step(rider?: Rider): Promise<boolean> {
    if (this.idleSteps >= IDLE_STEPS) return false;
    if (await this.descend(rider)) return true;
    if (!this.history.isEmpty) {
      await this.history.restart();
      if (await this.descend()) return true;
    }
    this.idleSteps = IDLE_STEPS;
    return false;
  }

  private async descend(rider?: Rider): Promise<boolean> {
    const { space, point, gradient, precision } = this.problem;
    const slope = this.history.direct(this.direction);
    if (!Number.isFinite(slope) && this.history.isEmpty) throw nonFiniteLoss();
    if (!(slope < 0)) return false;
    space.combine(this.origin, 0, [[1, point]]);
    space.combine(this.originGradient, 0, [[1, gradient]]);

    const start = { step: 0, loss: this.current.loss, slope, evaluation: this.current };
    const noise = precision * Math.abs(start.loss);
    let latest: Tried<E> = start;
    const attempt = async (step: number) =>
      (latest = await (latest === start ? this.tryFirst(step, rider) : this.tryStep(step)));
    const best = await searchLine<Tried<E>>(attempt, start, 1, noise);

    if (best === start) {
      space.combine(point, 0, [[1, this.origin]]);
      space.combine(gradient, 0, [[1, this.originGradient]]);
      if (!isFinite(latest)) throw nonFiniteLoss();
      return false;
    }
    if (best !== latest) await this.tryStep(best.step);
    this.idleSteps = start.loss - best.loss <= noise ? this.idleSteps + 1 : 0;
    this.current = best.evaluation;
    const { dots } =
      (best === latest && best.ahead) ||
      (await this.history.measure(best.step, this.direction, this.originGradient));
    this.history.add(dots);
    if (best === latest) best.ahead?.accept?.();
    return true;
  }

  private async tryFirst(step: number, rider?: Rider): Promise<Tried<E>> {
    const evaluation = await this.evaluateAt(step);
    const measuring = this.history.measure(step, this.direction, this.originGradient);
    const [{ slope, dots }, accept] = await Promise.all([measuring, rider?.(measuring)]);
    return { step, loss: evaluation.loss, slope, evaluation, ahead: { dots, accept } };
  }

  private async tryStep(step: number): Promise<Tried<E>> {
    const evaluation = await this.evaluateAt(step);
    const [slope] = await this.problem.space.dots([[this.problem.gradient, this.direction]]);
    return { step, loss: evaluation.loss, slope, evaluation };
  }

  private evaluateAt(step: number): Promise<E> {
    const { space, point } = this.problem;
    space.combine(point, 0, [
      [1, this.origin],
      [step, this.direction],
    ]);
    return this.problem.evaluate();
  }
}

/** `ahead` is what has been done in the hope that the step is accepted. */
type Tried<E> = LinePoint & { evaluation: E; ahead?: { dots: number[]; accept?(): void } };

function nonFiniteLoss(): LabError {
  return new LabError(
    "non-finite",
    "The loss is no longer a finite number. Try a smaller initial gain, more ridge or more weight decay.",
  );
}
