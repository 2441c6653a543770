/** Eqs. 10 and 11 of correlation.ts on a back end, where the outputs stay. */
import type { Workspace } from "../backend/backend";
import { Packed } from "../backend/layout";
import type { Operation, Product, Table } from "../backend/operations";
import { type Pair, VIEWS } from "../common/pair";
import { allFinite, scaled } from "../math/matrix";
import { type CanonicalPairs, type Covariances, canonicalPairs } from "./cca";
import { covarianceGradient, outputFactors, outputGradient, totalCorrelation } from "./correlation";
import { CovariancePasses } from "./covariances";

export interface Correlation {
  /** Eq. 10. */
  value: number;
  covariances: Covariances;
  pairs: CanonicalPairs;
}

export class CorrelationObjective {
  private readonly passes: CovariancePasses;
  /** For each view, eq. 11's factor on its own outputs, its factor on the other view's, and an offset. */
  private readonly factors: Packed;

  constructor(
    private readonly workspace: Workspace,
    rows: number,
    private readonly outputs: Pair<Table>,
    produce: Operation[],
    private readonly ridge: Pair<number>,
  ) {
    this.passes = new CovariancePasses(workspace, rows, outputs, produce);
    this.factors = new Packed(
      workspace,
      VIEWS.flatMap((view) =>
        [outputs[view].cols, outputs[1 - view].cols, 1].map(
          (height) => [height, outputs[view].cols] as const,
        ),
      ),
    );
  }

  /** Measures the correlation, and readies `gradientOperations`. Undefined if the outputs are not finite. */
  async evaluate(): Promise<Correlation | undefined> {
    const { covariances, leftover } = await this.passes.measure();
    if (![covariances.first, covariances.second, covariances.cross].every(allFinite)) return undefined;
    const pairs = canonicalPairs(covariances, this.ridge);

    const gradient = covarianceGradient(pairs);
    this.factors.write(
      VIEWS.flatMap((view) => {
        const factors = outputFactors(gradient, view, this.passes.rows);
        // The loss is −corr. The offset takes out what float32 left of the means in the centred outputs.
        return [
          scaled(factors.onOwn, -1),
          scaled(factors.onOther, -1),
          outputGradient(leftover, view, factors),
        ];
      }),
    );
    return { value: totalCorrelation(pairs), covariances, pairs };
  }

  /** Operations that put the gradient of −corr with respect to each view's outputs, times `slope`, in `out`. */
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
