import type { Pass, Workspace } from "../backend/backend";
import { Blocks } from "../backend/layout";
import type { Block, Operation, Product, Table } from "../backend/operations";
import { mapPair, type Pair, VIEWS } from "../common/pair";
import { type Matrix, rowOf } from "../math/matrix";
import { isTooLarge } from "./covariances";
import type { Measured, Objective } from "./objective";
import { diagonal, type OutputLoss } from "./objectives/loss";

/** A loss that needs every row's outputs at once. They are few, so they go to the host, and their gradient comes back. */
export class OutputObjective implements Objective {
  private readonly forward: Pass;
  private readonly gradients: Pair<Table>;
  private readonly identity: Block;

  constructor(
    private readonly workspace: Workspace,
    private readonly rows: number,
    private readonly outputs: Pair<Table>,
    produce: Operation[],
    private readonly lossOf: (outputs: Pair<Matrix>) => ReturnType<OutputLoss>,
  ) {
    this.forward = workspace.compile(rows, produce);
    this.gradients = mapPair(outputs, ({ cols }) => workspace.table(rows, cols));
    [this.identity] = Blocks.holding(workspace, [diagonal(outputs[0].cols, () => 1)]).blocks;
  }

  async evaluate(): Promise<Measured | undefined> {
    const { workspace, rows, outputs } = this;
    await this.forward();
    const read = await Promise.all(outputs.map((table) => workspace.readTable(table)));
    const values = mapPair(outputs, ({ cols }, view) => ({
      rows,
      cols,
      values: Float64Array.from(read[view]),
    }));
    if (values.some((output) => isTooLarge(output))) return undefined;
    const { loss, gradients } = this.lossOf(values);
    for (const view of VIEWS)
      await workspace.fill(this.gradients[view], (first, count, out, stride) => {
        for (let i = 0; i < count; i++) out.set(rowOf(gradients[view], first + i), i * stride);
      });
    return { loss };
  }

  gradientOperations(targets: Pair<Pick<Product, "out" | "slope">>): Operation[] {
    return VIEWS.map((view) => ({
      kind: "product",
      input: this.gradients[view],
      weights: this.identity,
      ...targets[view],
    }));
  }
}
