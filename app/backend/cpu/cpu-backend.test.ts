import { expect, onTestFinished, test, vi } from "vitest";
import { host, tableOf } from "../../../tests/backends";
import { expectClose, randomMatrix } from "../../../tests/matrices";
import { Gate } from "../../common/gate";
import { matrixOf, rowOf, rowsFrom } from "../../math/matrix";
import { times, transposeTimes } from "../../math/products";
import { Random } from "../../math/random";
import { Blocks } from "../layout";
import { openCpu } from "./cpu-backend";
import { ThreadService } from "./thread";

test("every thread drops its share of a workspace, and a huge model gets fewer threads", async () => {
  const backend = await openCpu(host);
  const [opened, closed] = ["open", "close"].map((method) => vi.spyOn(ThreadService.prototype, method));
  onTestFinished(() => void vi.restoreAllMocks());
  backend.open(64, new Gate(), { weights: 1e5 }).dispose();
  backend.open(64, new Gate(), { weights: 2e7 }).dispose();
  await vi.waitFor(() => expect(closed).toHaveBeenCalledTimes(3 + 2));
  expect(opened).toHaveBeenCalledTimes(3 + 2);
  expect(opened.mock.contexts.map(({ shares }) => shares.size)).toEqual([0, 0, 0, 0, 0]);
  backend.close();
});

test("a thread that dies fails the work in hand, and the back end", async () => {
  let die;
  const startThread = (onError) => ((die = onError), host.startThread());
  const backend = await openCpu({ ...host, startThread });
  const workspace = backend.open(64, new Gate());
  const reading = workspace.readTable(workspace.table(500, 4));
  die();
  await expect(reading).rejects.toThrow("A thread stopped");
  expect(backend.hasFailed()).toBe(true);
});

test.each([1e3, 1e12])("with work of %d, sums follow each change of the weights", async (work) => {
  const backend = await openCpu(host);
  onTestFinished(() => backend.close());
  const [random, workspace] = [new Random(1), backend.open(16, new Gate(), { work })];
  const x = randomMatrix(random, 70, 5);
  const [input, out] = [await tableOf(workspace, x), workspace.scratch(3)];
  const [weights, sums] = [0, 1].map(() => new Blocks(workspace, [[5, 3]]));
  const pass = workspace.compile(70, [
    { kind: "product", input, weights: weights.blocks[0], out },
    { kind: "outer-sum", left: input, right: out, into: sums.blocks[0] },
  ]);
  for (let step = 0; step < 3; step++) {
    const w = randomMatrix(random, 5, 3);
    weights.write([w]);
    await pass();
    expectClose((await sums.read())[0], transposeTimes(x, times(x, w)), 1e-4);
  }
});

test("slight work on a single chunk sends no thread a pass", async () => {
  const posted = [];
  function startThread() {
    const thread = host.startThread();
    const post = thread.endpoint.postMessage.bind(thread.endpoint);
    thread.endpoint.postMessage = (message, ...rest) => {
      posted.push(message.argumentList[1]?.value);
      post(message, ...rest);
    };
    return thread;
  }
  const backend = await openCpu({ ...host, startThread });
  onTestFinished(() => backend.close());
  for (const [work, passes] of [
    [1e3, 0],
    [1e12, 1],
  ]) {
    const workspace = backend.open(16, new Gate(), { work });
    const input = workspace.table(16, 4);
    await workspace.compile(16, [
      { kind: "row-sum", input, into: Blocks.forSums(workspace, [input]).blocks[0] },
    ])();
    expect(posted.filter((method) => method === "run")).toHaveLength(passes);
  }
});

test("products that share a sparse table follow its rows, in passes of any length", async () => {
  const backend = await openCpu(host);
  onTestFinished(() => backend.close());
  const [random, workspace] = [new Random(2), backend.open(16, new Gate())];
  const [input, w] = [workspace.table(40, 30), randomMatrix(random, 30, 24)];
  const [weights] = Blocks.holding(workspace, [w]).blocks;
  const passes = [10, 40, 13].map((rows) => {
    const outs = [0, 1].map(() => workspace.table(rows, 24));
    return {
      rows,
      outs,
      run: workspace.compile(
        rows,
        outs.map((out) => ({ kind: "product", input, weights, out })),
      ),
    };
  });
  await passes[0].run();
  for (let fills = 0; fills < 2; fills++) {
    const x = matrixOf(40, 30, () => Number(random.uniform() < 0.1));
    await workspace.fill(input, (first, count, out, stride) => {
      for (let i = 0; i < count; i++) out.set(rowOf(x, first + i), i * stride);
    });
    for (const { rows, outs, run } of [...passes, ...passes, ...passes]) {
      await run();
      for (const out of outs)
        expectClose(await workspace.readTable(out), times(rowsFrom(x, 0, rows), w), 1e-5);
    }
  }
});
