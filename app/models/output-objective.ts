import { Blocks } from "../backend/layout";
import { mapPair, type Pair, VIEWS } from "../common/pair";
import { type Matrix, rowOf } from "../math/matrix";
import { isTooLarge } from "./covariances";
import type { Objective, Outputs } from "./objective";
import { diagonal, type OutputLoss } from "./objectives/loss";

/** A loss that needs every row's outputs at once. They are few, so they go to the host, and their gradient comes back. */
export function outputObjective(
  { workspace, rows, outputs, produce }: Outputs,
  lossOf: (outputs: Pair<Matrix>) => ReturnType<OutputLoss>,
): Objective {
  const forward = workspace.compile(rows, produce);
  const stored = mapPair(outputs, ({ cols }) => workspace.table(rows, cols));
  const [identity] = Blocks.holding(workspace, [diagonal(outputs[0].cols, () => 1)]).blocks;
  return {
    async evaluate() {
      await forward();
      const read = await Promise.all(outputs.map((table) => workspace.readTable(table)));
      const values = mapPair(outputs, ({ cols }, view) => ({
        rows,
        cols,
        values: Float64Array.from(read[view]),
      }));
      if (values.some((output) => isTooLarge(output))) return undefined;
      const { loss, gradients } = lossOf(values);
      for (const view of VIEWS)
        await workspace.fill(stored[view], (first, count, out, stride) => {
          for (let i = 0; i < count; i++) out.set(rowOf(gradients[view], first + i), i * stride);
        });
      return { loss };
    },

    gradientOperations: (targets) =>
      VIEWS.map((view) => ({ kind: "product", input: stored[view], weights: identity, ...targets[view] })),
  };
}
