/** Any loss of the three covariances, with eq. 11 of correlation.ts, on a back end where the outputs stay. */
import { Blocks, type Shape } from "../backend/layout";
import type { Operation } from "../backend/operations";
import { VIEWS } from "../common/pair";
import { scaled } from "../math/matrix";
import type { Covariances } from "./cca";
import { outputFactors, outputGradient } from "./correlation";
import { CovariancePasses, hasBlownUp } from "./covariances";
import type { Objective, Outputs } from "./objective";
import type { CovarianceLoss } from "./objectives/loss";

export function covarianceObjective(
  { workspace, rows, outputs, produce }: Outputs,
  lossOf: (covariances: Covariances) => ReturnType<CovarianceLoss>,
): Objective {
  const passes = new CovariancePasses(workspace, rows, outputs, produce);
  // For each view, eq. 11's factor on its own outputs, its factor on the other view's, and an offset.
  const shapes = VIEWS.flatMap((view) =>
    [outputs[view].cols, outputs[1 - view].cols, 1].map((height): Shape => [height, outputs[view].cols]),
  );
  const stored = new Blocks(workspace, shapes);
  return {
    async evaluate() {
      const { covariances, leftover } = await passes.measure();
      if (hasBlownUp(covariances)) return undefined;
      const { loss, gradient, pairs } = lossOf(covariances);
      stored.write(
        VIEWS.flatMap((view) => {
          const factors = outputFactors(gradient, view, rows);
          // The offset takes out what float32 left of the means in the centred outputs.
          return [factors.onOwn, factors.onOther, scaled(outputGradient(leftover, view, factors), -1)];
        }),
      );
      return { loss, covariances, pairs };
    },

    gradientOperations: (targets) => [
      ...passes.centring,
      ...VIEWS.flatMap((view): Operation[] => {
        const [onOwn, onOther, offset] = stored.blocks.slice(3 * view);
        const [own, other] = [passes.centred[view], passes.centred[1 - view]];
        const fromOther = workspace.scratch(own.cols);
        return [
          { kind: "product", input: other, weights: onOther, bias: offset, out: fromOther },
          {
            kind: "product",
            input: own,
            weights: onOwn,
            plus: { factor: 1, table: fromOther },
            ...targets[view],
          },
        ];
      }),
    ],
  };
}
