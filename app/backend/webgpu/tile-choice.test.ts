import { expect, test, vi } from "vitest";
import { host, rowsOf } from "../../../tests/backends";
import { randomMatrix } from "../../../tests/matrices";
import { Gate } from "../../common/gate";
import { Random } from "../../math/random";
import { Dcca } from "../../models/dcca";
import { layerShapes, randomLayer } from "../../models/network";
import { findAdapter } from "./device";
import { TILES } from "./tile-choice";
import { openWebGpu } from "./webgpu-backend";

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
  const sizes = { workPerLaunch: 2 ** 28, splitBudget: 2 ** 17, tuningRows: 16 };
  const visit = async () =>
    (await openWebGpu(await findAdapter(host), { ...host, cache }, { sizes })).close();
  await visit();
  expect(TILES[stored]).toBeDefined();
  cache.set.mockClear();
  await visit();
  expect(cache.set).not.toHaveBeenCalled();
});
