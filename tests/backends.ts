import { afterAll, beforeAll, describe, onTestFinished } from "vitest";
import { nodeHost } from "../app/cli/node-host";
import { Gate } from "../app/common/gate";
import { openBackend } from "../app/experiment/host";

export const host = nodeHost("public");

/** Runs a suite on every back end. One that cannot be opened fails the suite: nothing is skipped. */
export function onEachBackend(title, suite) {
  describe.each(["webgpu"])(`${title}, on %s`, (name) => {
    const context = {
      backend: undefined,
      open(chunkRows = 64, gate = new Gate()) {
        const workspace = context.backend.open(chunkRows, gate);
        onTestFinished(() => workspace.dispose());
        return workspace;
      },
    };
    beforeAll(async () => {
      context.backend = await openBackend(host, name);
    });
    afterAll(() => context.backend?.close());
    suite(context);
  });
}

export async function tableOf(workspace, { rows, cols, values }) {
  const table = workspace.table(rows, cols);
  await workspace.fill(table, (first, count, out, stride) => {
    for (let i = 0; i < count; i++)
      out.set(values.subarray((first + i) * cols, (first + i + 1) * cols), i * stride);
  });
  return table;
}

export async function rowsOf(workspace, [first, second]) {
  return { rows: first.rows, tables: [await tableOf(workspace, first), await tableOf(workspace, second)] };
}
