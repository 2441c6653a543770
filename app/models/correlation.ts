/**
 * The objective of Deep CCA and its closed-form gradient.
 *
 *   corr(H₁, H₂) = ‖T‖_tr, the sum of the singular values of T        (eq. 10)
 *   ∂corr/∂H₁ = (2 H̄₁ ∇₁₁ + H̄₂ ∇₁₂′) / (m − 1)                        (eq. 11, with a sample to a row)
 */
import type { Workspace } from "../backend/backend";
import { Packed } from "../backend/layout";
import type { Operation, Product, Table } from "../backend/operations";
import { type Pair, VIEWS } from "../common/pair";
import {
  type Matrix,
  allFinite,
  plus,
  scaled,
  sum,
  times,
  timesTranspose,
  transpose,
  weightedGram,
} from "../math/matrix";
import { type CanonicalPairs, type Covariances, canonicalPairs } from "./cca";
import { CovariancePasses } from "./covariances";

export interface Correlation {
  /** Eq. 10. */
  value: number;
  covariances: Covariances;
  pairs: CanonicalPairs;
}

interface CovarianceGradient {
  cross: Matrix;
  own: Pair<Matrix>;
}

/** ∇₁₂ (eq. 12), and ∇₁₁ and ∇₂₂ (eq. 13). A₁ and A₂ already hold the whitening. */
export function covarianceGradient({ a1, a2, values }: CanonicalPairs): CovarianceGradient {
  return {
    cross: timesTranspose(a1, a2),
    own: [scaled(weightedGram(a1, values), -0.5), scaled(weightedGram(a2, values), -0.5)],
  };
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

    const { cross, own } = covarianceGradient(pairs);
    const downhill = -1 / (this.passes.rows - 1);
    this.factors.write(
      VIEWS.flatMap((view) => {
        const onOwn = scaled(own[view], 2 * downhill);
        const onOther = scaled(view === 0 ? transpose(cross) : cross, downhill);
        const offCentre = plus(times(leftover[view], onOwn), times(leftover[1 - view], onOther));
        return [onOwn, onOther, scaled(offCentre, -1)];
      }),
    );
    return { value: sum(pairs.values), covariances, pairs };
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
