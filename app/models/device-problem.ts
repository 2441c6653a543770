import type { Workspace } from "../backend/backend";
import { Blocks, type Shape } from "../backend/layout";
import type { Vector } from "../backend/operations";
import type { Evaluation, Problem, VectorSpace } from "../optimize/problem";

/** An optimisation problem whose parameters, gradient and optimiser's memory all stay on a back end. */
export abstract class DeviceProblem<E extends Evaluation> implements Problem<Vector, E> {
  readonly precision = 1e-6;
  readonly parameters: Blocks;
  readonly gradients: Blocks;
  readonly point: Vector;
  readonly gradient: Vector;
  readonly space: VectorSpace<Vector>;

  constructor(
    protected readonly workspace: Workspace,
    shapes: Shape[],
  ) {
    this.parameters = new Blocks(workspace, shapes);
    this.gradients = new Blocks(workspace, shapes);
    this.point = this.parameters.vector;
    this.gradient = this.gradients.vector;
    this.space = {
      create: () => workspace.vector(this.point.length),
      bank: (count) => workspace.bank(count, this.point.length),
      combine: (target, keep, terms) => workspace.combine(target, keep, terms),
      dots: (pairs) => workspace.dots(pairs),
    };
  }

  abstract evaluate(): Promise<E>;

  /** Σ(w² + b²), which every penalty multiplies. */
  protected async squaredNorm(): Promise<number> {
    return (await this.workspace.dots([[this.point, this.point]]))[0];
  }
}
