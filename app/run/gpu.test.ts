import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { host } from "../../tests/backends";
import { watchTraffic } from "../../tests/gpu-traffic";
import { expectClose } from "../../tests/matrices";
import { pairedData } from "../../tests/paired-data";
import { findAdapter } from "../backend/webgpu/device";
import { TILES } from "../backend/webgpu/tile-choice";
import { HARDWARE, openWebGpu } from "../backend/webgpu/webgpu-backend";
import { Features } from "../data/features";
import { Mnist } from "../data/mnist/mnist";
import { mnist } from "../data/sets/digits";
import { sum } from "../math/matrix";
import { Dcca } from "../models/dcca";
import { resolveSettings } from "./choices";
import { openBackend } from "./host";
import { Run } from "./run";

/** The adapter at hand, passed off as hardware, with its tile already chosen. */
const onHardware = {
  ...host,
  cache: { get: async () => 0 },
  gpu: async () => ({
    requestAdapter: async () => ({
      info: { vendor: "acme" },
      requestDevice: async () => (await findAdapter(host)).requestDevice(),
    }),
  }),
};

/** Changes the shaders that hold `marker`, on a device that never sends an error event. */
async function tamper(marker, change) {
  await host.gpu();
  const { createShaderModule } = GPUDevice.prototype;
  let changed = 0;
  vi.spyOn(GPUDevice.prototype, "addEventListener").mockImplementation(() => {});
  vi.spyOn(GPUDevice.prototype, "createShaderModule").mockImplementation(function ({ code }) {
    const text = code.includes(marker) ? change(code) : code;
    changed += Number(text !== code);
    return createShaderModule.call(this, { code: text });
  });
  onTestFinished(() => {
    vi.restoreAllMocks();
    expect(changed).toBeGreaterThan(0);
  });
}

async function complete(choices, backend, data = pairedData()) {
  const run = new Run(
    resolveSettings({ k: "2", hidden: "8", iterations: "3", ...choices }),
    new Features(data),
    backend,
  );
  try {
    while (!run.finished) await run.advance();
    return run.fit;
  } finally {
    run.dispose();
  }
}

const SHADERS = {
  "forward product": "TRANSPOSE_A = false;\nconst TRANSPOSE_B = false",
  "backward product": "TRANSPOSE_B = true",
  "weight gradient": "TRANSPOSE_A = true",
  ...Object.fromEntries(
    ["adam", "add-splits", "centre", "combine", "dot", "gather", "patch-sum", "patches", "row-sum"].map(
      (name) => [name, readFileSync(`shaders/${name}.wgsl`, "utf8").split(/\r?\n/)[0]],
    ),
  ),
};
const FAULTS = {
  "does not compile": (code) => `${code}\n?`,
  "does nothing": (code) => code.replace(/(fn main\([^{]*\{)/, "$1 if THREADS > 0u { return; }"),
};

describe.each(Object.entries(FAULTS))("when a shader %s", { tags: "slow" }, (_, change) => {
  test.each(Object.entries(SHADERS))("%s: auto moves to the CPU, and says why", async (_name, marker) => {
    await tamper(marker, change);
    const backend = await openBackend(onHardware, "auto");
    backend.close();
    expect(backend).toMatchObject({
      name: "cpu",
      note: expect.stringMatching(/in place of acme.*(refused|wrong)/s),
    });
  });
});

test.each([
  ["return cubeRoot(x);", "return 1.02 * cubeRoot(x);"],
  ["return 1.0 - y * y;", "return 1.0 - y;"],
  ["return y * (1.0 - y);", "return y;"],
  ["max(x, vec4f(0.0));", "abs(x);"],
  ["vec4f(-30.0)", "vec4f(-0.5)"],
  ["i32(shape.width) - 1", "i32(shape.width)"],
])("a shader with %s miswritten is refused, even if WebGPU was asked for", async (right, wrong) => {
  await tamper(right, (code) => code.replace(right, wrong));
  await expect(openBackend(onHardware, "webgpu")).rejects.toMatchObject({ kind: "gpu-fault" });
});

test.each([
  [
    "the large tile's backward product",
    2,
    "TILE_COLS = 2u;\nconst TRANSPOSE_A = false;\nconst TRANSPOSE_B = true",
    "a backward product on the tile of 8 × 8",
  ],
  [
    "the staged kernel's weight gradient",
    3,
    "TILE_COLS = 2u;\nconst TRANSPOSE_A = true",
    "a weight gradient on the staged tile of 8 × 8",
  ],
])("a fault in %s alone is caught under a hardware adapter's plan", async (_, tile, marker, name) => {
  await tamper(marker, (code) => code.replace("fma(row.wwww", "fma(row.zzzz"));
  await expect(openBackend({ ...onHardware, cache: { get: async () => tile } }, "webgpu")).rejects.toThrow(
    name,
  );
});

test("both back ends draw the same batches and noise from a seed", async () => {
  const choices = {
    objective: "eckart-young",
    epochs: "3",
    "batch-size": "40",
    "input-noise": "0.5",
    dropout: "0.3",
  };
  const weightsOn = async (backend, seed) =>
    (await complete({ ...choices, seed }, backend)).checkpoint.kept.weights[0];
  const [gpu, cpu] = [await openBackend(onHardware, "webgpu"), await openBackend(host, "cpu")];
  onTestFinished(() => [gpu, cpu].forEach((backend) => backend.close()));
  expectClose((await weightsOn(gpu, "1")).values, await weightsOn(cpu, "1"), 1e-3);
});

test("shifted pictures are gathered on the device, as the CPU gathers them", { tags: "slow" }, async () => {
  const choices = {
    preset: "tiny",
    "train-rows": "400",
    hidden: "8",
    k: "2",
    baselines: "cca",
    "pretrain-iterations": "0",
  };
  const adam = {
    objective: "eckart-young",
    optimizer: "adam",
    epochs: "4",
    "batch-size": "40",
    shift: "2",
    dropout: "0.2",
  };
  const settings = resolveSettings({ ...choices, ...adam });
  const digits = await mnist.load(settings, new Mnist(host.openAsset));
  const [gpu, cpu] = [await openBackend(onHardware, "webgpu"), await openBackend(host, "cpu")];
  const written = vi.spyOn(GPUQueue.prototype, "writeBuffer");
  onTestFinished(() => {
    vi.restoreAllMocks();
    [gpu, cpu].forEach((backend) => backend.close());
  });
  async function trainedOn(backend) {
    const [run, uploads] = [
      new Run(settings, new Features({ ...digits, dev: null, test: null }), backend),
      [],
    ];
    while (!run.finished) {
      written.mockClear();
      await run.advance();
      uploads[run.state.iteration] ??= sum(written.mock.calls.map(([, , values]) => values.byteLength));
    }
    run.dispose();
    return { uploads, weights: run.fit.checkpoint.kept.weights[0] };
  }
  const [{ uploads, weights }, expected] = [await trainedOn(gpu), await trainedOn(cpu)];
  expectClose(weights.values, expected.weights, 1e-3);
  // The rows go up before the first epoch, and once more for the last, which is not shifted.
  const rowBytes = 4 * 400 * 784;
  expect(Math.max(uploads[2], uploads[3])).toBeLessThan(rowBytes / 10);
  expect(uploads[4]).toBeGreaterThan(rowBytes);
  expect(gpu.bytesInUse()).toBe(0);
});

test("a shader that breaks after the check stops the run", async () => {
  const backend = await openBackend(onHardware, "webgpu");
  onTestFinished(() => backend.close());
  await tamper("const POWER = 3u", FAULTS["does not compile"]);
  await expect(
    complete({ method: "kcca", kernel: "poly", degree: "3", landmarks: "20" }, backend),
  ).rejects.toMatchObject({ kind: "gpu-fault" });
});

test("a blow-up is found although the GPU never gives back NaN or infinity", async () => {
  const backend = await openBackend(onHardware, "webgpu");
  const { getMappedRange } = GPUBuffer.prototype;
  vi.spyOn(GPUBuffer.prototype, "getMappedRange").mockImplementation(function (...range) {
    return new Float32Array(getMappedRange.apply(this, range)).map((value) =>
      Number.isFinite(value) ? value : 0,
    ).buffer;
  });
  onTestFinished(() => {
    vi.restoreAllMocks();
    backend.close();
  });
  const deep = { hidden: "8,8,8,8,8,8,8,8,8,8,8,8", activation: "linear", gain: "1000" };
  for (const choices of [
    deep,
    { ...deep, optimizer: "adam" },
    { ...deep, objective: "infonce" },
    { ...deep, objective: "eckart-young", optimizer: "adam" },
  ])
    await expect(complete(choices, backend)).rejects.toMatchObject({ kind: "non-finite" });
});

describe("round trips of tiny", { tags: "slow" }, () => {
  /** A GPU does a whole pass of tiny within one submission's time, and a software adapter does not, so the pace is given. */
  async function trafficOf(choices, count) {
    const backend = await openWebGpu(await findAdapter(host), host, {
      sizes: HARDWARE,
      tile: TILES[2],
      firstWork: Infinity,
    });
    const settings = resolveSettings({ preset: "tiny", ...choices });
    const { train, dev } = await new Mnist(host.openAsset).load(settings["train-rows"]);
    const run = new Run(settings, new Features({ train, dev, test: null }), backend);
    const [traffic, evaluate, all] = [watchTraffic(), vi.spyOn(Dcca.prototype, "evaluate"), []];
    while (all.length < count) {
      evaluate.mockClear();
      const counts = await traffic.during(() => run.advance());
      all.push({
        ...counts,
        evaluations: evaluate.mock.calls.length,
        scored: run.state.scoredIteration === run.state.iteration,
      });
    }
    traffic.stop();
    vi.restoreAllMocks();
    run.dispose();
    backend.close();
    return all;
  }

  test("an L-BFGS iteration waits twice, scored or not, and its own dispatches are at most 60", async () => {
    const accepted = (await trafficOf({}, 20)).slice(15).filter(({ evaluations }) => evaluations === 1);
    expect(new Set(accepted.map(({ scored }) => scored)).size).toBe(2);
    expect(accepted.map(({ waits }) => waits)).toEqual(accepted.map(() => 2));
    expect(
      Math.max(...accepted.map(({ scored, dispatches }) => (scored ? 0 : dispatches))),
    ).toBeLessThanOrEqual(60);
  });

  test("an Adam step waits once, and its epoch twice more for the scores", async () => {
    const [, { waits }] = await trafficOf(
      { optimizer: "adam", "input-noise": "0.1", "batch-size": "200" },
      2,
    );
    expect(waits).toBe(12);
  });

  test.each(["200", "20"])(
    "an eckart-young epoch in batches of %s waits only for its scores",
    async (size) => {
      const [, { waits }] = await trafficOf(
        { objective: "eckart-young", "input-noise": "0.1", dropout: "0.2", "batch-size": size },
        2,
      );
      expect(waits).toBe(2);
    },
  );
});
