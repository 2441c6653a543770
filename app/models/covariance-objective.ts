/** Any loss of the three covariances, with eq. 11 of correlation.ts, on a back end where the outputs stay. */
import type { Workspace } from "../backend/backend";
import { Blocks } from "../backend/layout";
import type { Operation, Product, Table } from "../backend/operations";
import { type Pair, VIEWS } from "../common/pair";
import { scaled } from "../math/matrix";
import type { Covariances } from "./cca";
import { outputFactors, outputGradient } from "./correlation";
import { CovariancePasses, hasBlownUp } from "./covariances";
import type { Measured, Objective } from "./objective";
import type { CovarianceLoss } from "./objectives/loss";

export class CovarianceObjective implements Objective {
  private readonly passes: CovariancePasses;
  /** For each view, eq. 11's factor on its own outputs, its factor on the other view's, and an offset. */
  private readonly factors: Blocks;

  constructor(
    private readonly workspace: Workspace,
    rows: number,
    private readonly outputs: Pair<Table>,
    produce: Operation[],
    private readonly lossOf: (covariances: Covariances) => ReturnType<CovarianceLoss>,
  ) {
    this.passes = new CovariancePasses(workspace, rows, outputs, produce);
    this.factors = new Blocks(
      workspace,
      VIEWS.flatMap((view) =>
        [outputs[view].cols, outputs[1 - view].cols, 1].map(
          (height) => [height, outputs[view].cols] as const,
        ),
      ),
    );
  }

  async evaluate(): Promise<Measured | undefined> {
    const { covariances, leftover } = await this.passes.measure();
    if (hasBlownUp(covariances)) return undefined;
    const { loss, gradient, pairs } = this.lossOf(covariances);
    this.factors.write(
      VIEWS.flatMap((view) => {
        const factors = outputFactors(gradient, view, this.passes.rows);
        // The offset takes out what float32 left of the means in the centred outputs.
        return [factors.onOwn, factors.onOther, scaled(outputGradient(leftover, view, factors), -1)];
      }),
    );
    return { loss, covariances, pairs };
  }

  gradientOperations(targets: Pair<Pick<Product, "out" | "slope">>): Operation[] {
    const { centred, centring } = this.passes;
    return [
      ...centring,
      ...VIEWS.flatMap((view): Operation[] => {
        const [onOwn, onOther, offset] = this.factors.blocks.slice(3 * view);
        const fromOther = this.workspace.scratch(this.outputs[view].cols);
        return [
          { kind: "product", input: centred[1 - view], weights: onOther, bias: offset, out: fromOther },
          {
            kind: "product",
            input: centred[view],
            weights: onOwn,
            plus: { factor: 1, table: fromOther },
            ...targets[view],
          },
        ];
      }),
    ];
  }
}
