import { expect, test, vi } from "vitest";
import { host, rowsOf } from "../../../tests/backends";
import { randomMatrix } from "../../../tests/matrices";
import { Gate } from "../../common/gate";
import { Random } from "../../math/random";
import { Dcca } from "../../models/dcca";
import { layerShapes, randomLayer } from "../../models/network";
import { timed } from "../timing";
import { findAdapter } from "./device";
import { dispatchesFor } from "./dispatches";
import { bestTile, TILES } from "./tile-choice";
import { HARDWARE, openWebGpu } from "./webgpu-backend";

async function evaluation(backend) {
  const random = new Random(1);
  const workspace = backend.open(128, new Gate());
  const networks = [37, 21].map((inputs) => layerShapes([inputs, 70, 5], "cube-root", "cube-root"));
  const rows = await rowsOf(workspace, [randomMatrix(random, 301, 37), randomMatrix(random, 301, 21)]);
  const model = new Dcca(workspace, rows, {
    networks,
    ridge: [1e-3, 1e-3],
    weightDecay: 0.01,
    keepHidden: true,
  });
  model.parameters.write(networks.flat().flatMap((layer) => randomLayer(layer, 2, random)));
  return async () => ({
    loss: (await model.evaluate()).loss,
    gradient: await workspace.read(model.gradient),
  });
}

test("every tile gives the same bits, so the choice of tile cannot change a run", async () => {
  const results = [];
  for (const tile of TILES) {
    const backend = await openWebGpu(await findAdapter(host), host, { tile });
    results.push(await (await evaluation(backend))());
    backend.close();
  }
  expect(Math.hypot(results[0].loss, ...results[0].gradient)).toBeLessThan(Infinity);
  for (const result of results.slice(1)) expect(result).toEqual(results[0]);
});

test("an evaluation after the first creates no buffer, bind group or pipeline", async () => {
  const backend = await openWebGpu(await findAdapter(host), host, { tile: TILES[0] });
  const spies = ["createBuffer", "createBindGroup", "createComputePipeline"].map((name) =>
    vi.spyOn(GPUDevice.prototype, name),
  );
  const counts = () => spies.map(({ mock }) => mock.calls.length);
  const evaluate = await evaluation(backend);
  await evaluate();
  const before = counts();
  await evaluate();
  expect(Math.min(...before)).toBeGreaterThan(0);
  expect(counts()).toEqual(before);
  vi.restoreAllMocks();
  backend.close();
});

test("an adapter is timed once, and again if what was remembered is no tile", async () => {
  let stored = 99;
  const cache = { get: async () => stored, set: vi.fn(async (_, value) => void (stored = value)) };
  const sizes = { ...HARDWARE, tuningRows: 16 };
  const visit = async () =>
    (await openWebGpu(await findAdapter(host), { ...host, cache }, { sizes })).close();
  await visit();
  expect(TILES[stored]).toBeDefined();
  cache.set.mockClear();
  await visit();
  expect(cache.set).not.toHaveBeenCalled();
});

test("a tuning is kept only once every tile has been tried", async () => {
  const cache = { get: async () => undefined, set: vi.fn(async () => {}) };
  const { createShaderModule } = GPUDevice.prototype;
  vi.spyOn(GPUDevice.prototype, "createShaderModule").mockImplementation(function (shader) {
    if (shader.code.includes("var<workgroup> lefts")) throw new Error("cut short");
    return createShaderModule.call(this, shader);
  });
  const opening = openWebGpu(
    await findAdapter(host),
    { ...host, cache },
    { sizes: { ...HARDWARE, tuningRows: 16 } },
  );
  await expect(opening.finally(() => vi.restoreAllMocks())).rejects.toThrow("cut short");
  expect(cache.set).not.toHaveBeenCalled();
});

test("timing chooses only among tiles that give the same bits, and a wrong tile is never used", () => {
  const choice = (times, values) =>
    bestTile(times.map((ms, i) => ({ ms, result: Float32Array.of(1, values[i]) })));
  expect(choice([3, 1, 2], [5, 5, 5])).toBe(1);
  expect(
    [
      [3, 1, 2],
      [1, 2, 3],
    ].map((times) => choice(times, [5, 5.00001, 5])),
  ).toEqual([2, 2]);
  expect([0, NaN].map((wrong) => choice([3, 2, 1], [5, 5, wrong]))).toEqual([1, 1]);
});

test("a small product takes a small tile, so that it still fills the GPU", () => {
  const launch = (rows, cols) => {
    const [input, out, weights] = [
      { id: 0, cols: 392, positions: 1 },
      { id: 1, cols, positions: 1 },
      { offset: 0 },
    ];
    const [{ constants, groups }] = dispatchesFor(
      { kind: "product", input, weights, out },
      { ...HARDWARE, rows, rowsInPass: rows },
    );
    return [4 * constants.TILE_ROWS, 4 * constants.TILE_COLS, groups[0] * groups[1]];
  };
  expect([launch(2000, 64), launch(16384, 2048)]).toEqual([
    [4, 4, 126],
    [8, 8, 8192],
  ]);
});

test("work is timed truly although readbacks take 10 to 20 ms", async () => {
  const random = new Random(1);
  for (const each of [0.05, 1, 30]) {
    let clock = 0;
    const { eachMs, waitMs } = await timed(
      async (repeats) => (clock += repeats * each + 10 + 10 * random.uniform()),
      15,
      () => clock,
    );
    expect(Math.abs(eachMs / each - 1)).toBeLessThan(0.1);
    expect(waitMs).toBeGreaterThanOrEqual(10);
  }
});
