/** Any loss of the covariances, with eq. 11 of correlation.ts, on a back end where the outputs stay. */
import { Blocks, type Shape } from "../backend/layout";
import type { Operation } from "../backend/operations";
import { othersThan, viewsUpTo } from "../common/views";
import { scaled } from "../math/matrix";
import { outputFactors, outputGradient } from "./correlation";
import { CovariancePasses, hasBlownUp } from "./covariances";
import type { ViewCovariances } from "./multiset";
import type { Objective, Outputs } from "./objective";
import type { CovarianceLoss } from "./objectives/loss";

export function covarianceObjective(
  { workspace, rows, outputs, produce }: Outputs,
  lossOf: (covariances: ViewCovariances) => ReturnType<CovarianceLoss>,
): Objective {
  const passes = new CovariancePasses(workspace, rows, outputs, produce);
  // For each view, eq. 11's factor on each view's outputs, and then an offset.
  const shapes = outputs.flatMap(({ cols }) =>
    [...outputs.map((each) => each.cols), 1].map((height): Shape => [height, cols]),
  );
  const stored = new Blocks(workspace, shapes);

  return {
    async evaluate() {
      const { covariances, leftover } = await passes.measure();
      if (hasBlownUp(covariances)) return undefined;
      const { loss, gradient, components } = lossOf(covariances);
      stored.write(
        outputs.flatMap((_, view) => {
          const factors = outputFactors(gradient, view, rows);
          // The offset takes out what float32 left of the means in the centred outputs.
          return [...factors, scaled(outputGradient(leftover, factors), -1)];
        }),
      );
      return { loss, covariances, components };
    },

    gradientOperations: (targets) => [
      ...passes.centring,
      ...outputs.flatMap(({ cols }, view) => {
        const blocks = stored.blocks.slice((outputs.length + 1) * view);
        const others = othersThan(viewsUpTo(outputs.length), view);
        const partial = others.slice(0, 2).map(() => workspace.scratch(cols));
        return [...others, view].map((each, term): Operation => ({
          kind: "product",
          input: passes.centred[each],
          weights: blocks[each],
          ...(term === 0
            ? { bias: blocks[outputs.length] }
            : { plus: { factor: 1, table: partial[(term - 1) % 2] } }),
          ...(each === view ? targets[view] : { out: partial[term % 2] }),
        }));
      }),
    ],
  };
}
