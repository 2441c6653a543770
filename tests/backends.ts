import { afterAll, beforeAll, describe, onTestFinished } from "vitest";
import { serveThread } from "../app/backend/cpu/thread";
import { Gate } from "../app/common/gate";
import { mapInTurn } from "../app/common/views";
import { fileCache } from "../app/hosts/node-cache";
import { nodeHost } from "../app/hosts/node-host";
import { openBackend } from "../app/run/host";

export const host = {
  ...nodeHost("public", ""),
  lacksGpu: false,
  cache: fileCache("node_modules/.cache/dcca-lab"),
  // Three threads, all on this one: they talk through ports as real ones do, and need no built script.
  cores: 3,
  startThread() {
    const { port1, port2 } = new MessageChannel();
    serveThread(port1);
    return { endpoint: port2, stop: () => port1.close() };
  },
};

const USUAL = { webgpu: () => openBackend(host, "webgpu"), cpu: () => openBackend(host, "cpu") };

/** Runs a suite on every back end. One that cannot be opened fails the suite: nothing is skipped. */
export function onEachBackend(title, suite, variants = {}, slowOn = []) {
  for (const [name, open] of Object.entries({ ...USUAL, ...variants }))
    describe(`${title}, on ${name}`, { tags: slowOn.includes(name) ? ["slow"] : [] }, () => {
      const context = {
        backend: undefined,
        open(chunkRows = 64, gate = new Gate()) {
          const workspace = context.backend.open(chunkRows, gate);
          onTestFinished(() => workspace.dispose());
          return workspace;
        },
      };
      beforeAll(async () => {
        context.backend = await open();
      });
      afterAll(() => context.backend?.close());
      suite(context);
    });
}

/** For suites of whole trainings, which take minutes on a software adapter. */
export const trainingOnEachBackend = (title, suite) => onEachBackend(title, suite, {}, ["webgpu"]);

export async function tableOf(workspace, { rows, cols, values }) {
  const table = workspace.table(rows, cols);
  await workspace.fill(table, (first, count, out, stride) => {
    for (let i = 0; i < count; i++)
      out.set(values.subarray((first + i) * cols, (first + i + 1) * cols), i * stride);
  });
  return table;
}

export async function rowsOf(workspace, views) {
  return { rows: views[0].rows, tables: await mapInTurn(views, (view) => tableOf(workspace, view)) };
}
