import { Blocks } from "../backend/layout";
import type { Views } from "../common/views";
import { type Matrix, rowOf } from "../math/matrix";
import { isTooLarge } from "./covariances";
import type { Objective, Outputs } from "./objective";
import { type OutputLoss, diagonal } from "./objectives/loss";

/** A loss that needs every row's outputs at once. They are few, so they go to the host, and their gradient comes back. */
export function outputObjective(
  { workspace, rows, outputs, produce }: Outputs,
  lossOf: (outputs: Views<Matrix>) => ReturnType<OutputLoss>,
): Objective {
  const forward = workspace.compile(rows, produce);
  const stored = outputs.map(({ cols }) => workspace.table(rows, cols));
  const [identity] = Blocks.holding(workspace, [diagonal(outputs[0].cols, () => 1)]).blocks;
  return {
    async evaluate() {
      await forward();
      const read = await Promise.all(outputs.map((table) => workspace.readTable(table)));
      const values = outputs.map(({ cols }, view) => ({
        rows,
        cols,
        values: Float64Array.from(read[view]),
      }));
      if (values.some((output) => isTooLarge(output))) return undefined;
      const { loss, gradients } = lossOf(values);
      for (const view of stored.keys())
        await workspace.fill(stored[view], (first, count, out, stride) => {
          for (let i = 0; i < count; i++) out.set(rowOf(gradients[view], first + i), i * stride);
        });
      return { loss };
    },

    gradientOperations: (targets) =>
      stored.map((input, view) => ({ kind: "product", input, weights: identity, ...targets[view] })),
  };
}
