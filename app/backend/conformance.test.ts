import { expect, test } from "vitest";
import { plain } from "virtual:wasm/backend";
import { host, onEachBackend, tableOf } from "../../tests/backends";
import { EXACT, checkKernels } from "../../tests/kernel-checks";
import { expectClose, fromRows, randomMatrix } from "../../tests/matrices";
import { Gate } from "../common/gate";
import { at, matrixOf, sum } from "../math/matrix";
import { gridOfPatches, gridSize, patchCount, patchesOf, patchSums } from "../math/patches";
import { Random } from "../math/random";
import { checkBatches } from "../models/kernel-checks";
import { openCpu } from "./cpu/cpu-backend";
import { Blocks } from "./layout";
import { findAdapter } from "./webgpu/device";
import { HARDWARE, openWebGpu } from "./webgpu/webgpu-backend";

function conformance(context) {
  async function activate(activation, values) {
    const workspace = context.open(1024);
    const one = new Blocks(workspace, [[1, 1]]);
    one.write([fromRows([[1]])]);
    const input = await tableOf(workspace, fromRows(values.map((value) => [value])));
    const out = workspace.table(values.length, 1);
    await workspace.compile(values.length, [
      { kind: "product", input, weights: one.blocks[0], activation, out },
    ])();
    return workspace.readTable(out);
  }

  test("match float64 loops on random shapes", async () => {
    const random = new Random(1);
    const edges = [
      [1, 1, 1],
      [3, 2, 5],
      [64, 16, 16],
      [65, 17, 15],
      [300, 130, 261],
      [700, 3, 2],
      [5, 600, 7],
    ];
    const drawn = Array.from({ length: 33 }, () => [
      1 + random.below(200),
      1 + random.below(70),
      1 + random.below(70),
    ]);
    for (const [trial, shape] of [...edges, ...drawn].entries()) {
      await checkKernels(context.open([64, 16, 256][trial % 3]), random, shape, trial);
    }
  });

  test("match float64 loops on rows that mostly hold each column's least value", async () => {
    const random = new Random(3);
    for (let trial = 0; trial < 15; trial++) {
      const shape = [1 + random.below(200), 1 + random.below(70), 17 + random.below(70)];
      // The share rises down the table, so that sparse and dense chunks meet in one pass.
      const sparse = (x) =>
        matrixOf(
          x.rows,
          x.cols,
          (i, j) => -(j % 5) / 4 + (random.uniform() < i / 300 ? Math.abs(at(x, i, j)) : 0),
        );
      await checkKernels(context.open([64, 16, 256][trial % 3]), random, shape, trial, sparse);
    }
  });

  test("patches and their sums match float64 loops on random shapes", async () => {
    const random = new Random(4);
    for (let trial = 0; trial < 12; trial++) {
      const grid = {
        height: 1 + random.below(9),
        width: 1 + random.below(9),
        channels: [1, 3, 4, 5, 8, 2][trial % 6],
      };
      const side = [5, 3][trial % 2];
      const shape =
        trial % 4 === 3 || trial === 4
          ? { ...grid, kernel: [grid.height, grid.width], stride: 1, padding: 0 }
          : { ...grid, kernel: [side, side], stride: 2, padding: side >> 1 };
      const [rows, workspace, pixels] = [1 + random.below(50), context.open(16), grid.height * grid.width];
      const x = randomMatrix(random, rows, gridSize(grid));
      const maps = workspace.table(rows, grid.channels, pixels);
      await workspace.fill(maps, (first, count, floats, stride) => {
        for (let i = 0; i < count; i++)
          floats.set(
            x.values.subarray((first + i) * grid.channels, (first + i + 1) * grid.channels),
            i * stride,
          );
      });
      const [ofRows, ofMaps] = [0, 1].map(() =>
        workspace.table(rows, gridOfPatches(shape).channels, patchCount(shape)),
      );
      const sums = workspace.table(rows, grid.channels, pixels);
      await workspace.compile(rows, [
        { kind: "patches", input: await tableOf(workspace, x), shape, out: ofRows },
        { kind: "patches", input: maps, shape, out: ofMaps },
        { kind: "patch-sum", input: ofMaps, shape, slope: { activation: "relu", output: maps }, out: sums },
      ])();
      const patches = patchesOf(x, shape);
      for (const table of [ofRows, ofMaps]) expectClose(await workspace.readTable(table), patches, 1e-6);
      expectClose(
        await workspace.readTable(sums),
        patchSums(patches, shape).values.map((value, i) => (x.values[i] > 0 ? value : 0)),
        1e-6,
      );
    }
  });

  test.each([
    [9, 1],
    [150, 13],
    [301, 64],
  ])("a batch of %i rows of %i is gathered with its noise, whole and cropped", async (rows, cols) => {
    const random = new Random(5);
    const [whole, cropped] = await checkBatches(context.open(16), randomMatrix(random, rows, cols), random);
    expect(whole.error).toBeLessThan(1e-6);
    expect(cropped.error).toBeLessThan(1e-6);
  });

  test("a compiled pass sees a table's new rows, whether filled or computed", async () => {
    const workspace = context.open();
    const mostlyZero = (value) => matrixOf(40, 24, (i, j) => (i === j ? value : 0));
    const [input, other] = [await tableOf(workspace, mostlyZero(1)), await tableOf(workspace, mostlyZero(1))];
    const identity = new Blocks(workspace, [[24, 24]]);
    identity.write([matrixOf(24, 24, (i, j) => Number(i === j))]);
    const out = workspace.table(40, 24);
    const copy = (from, to) =>
      workspace.compile(40, [{ kind: "product", input: from, weights: identity.blocks[0], out: to }]);
    const [fromInput, fromOther] = [copy(input, out), copy(other, out)];

    await workspace.fill(input, (_first, _count, floats) => floats.set(mostlyZero(2).values));
    await fromInput();
    expectClose(await workspace.readTable(out), mostlyZero(2), 0);
    await copy(input, other)();
    await fromOther();
    expectClose(await workspace.readTable(out), mostlyZero(2), 0);
  });

  test("the cube root is within 1e-6 of its value from 1e-6 to 1e30, on both sides", async () => {
    const sizes = Array.from({ length: 7201 }, (_, i) => Math.fround(10 ** (i / 200 - 6)));
    const xs = [...sizes, ...sizes.map((size) => -size)];
    const ys = await activate("cube-root", [...xs, 0]);
    expect(Math.max(...xs.map((x, i) => Math.abs(ys[i] / EXACT["cube-root"].value(x) - 1)))).toBeLessThan(
      1e-6,
    );
    expect(Math.abs(ys.at(-1))).toBe(0);
  });

  test.each(["tanh", "sigmoid"])("%s stays right far from zero", async (activation) => {
    const xs = [-1e30, -500, -90, -44, -9, -0.01, 0, 0.3, 9, 44, 90, 500, 1e30];
    expectClose(await activate(activation, xs), xs.map(EXACT[activation].value), 1e-5);
  });

  test("vector operations match float64 loops", async () => {
    const random = new Random(2);
    for (const length of [4, 260, 70_004]) {
      const workspace = context.open();
      const values = [0, 1, 2].map(() => Float32Array.from(randomMatrix(random, 1, length).values));
      const [x, y, z] = values.map((each) => {
        const vector = workspace.vector(length);
        workspace.write(vector, each);
        return vector;
      });
      workspace.combine(z, 0.5, [
        [2, x],
        [-3, y],
      ]);
      const expected = values[2].map((old, i) => 0.5 * old + 2 * values[0][i] - 3 * values[1][i]);
      const dot = (a, b) => sum(Array.from(a, (value, i) => value * b[i]));
      expectClose(await workspace.read(z), expected, 1e-6);
      expectClose(
        await workspace.dots([
          [x, z],
          [y, y],
        ]),
        [dot(values[0], expected), dot(values[1], values[1])],
        1e-6,
      );

      workspace.write(z, new Float32Array(length).fill(NaN));
      workspace.combine(
        z,
        0,
        Array.from({ length: 300 }, (_, i) => [i === 299 ? 1 : 0, x]),
      );
      expectClose(await workspace.read(z), values[0], 0);
    }
  });

  test("Adam's update matches float64 loops", async () => {
    const workspace = context.open();
    const random = new Random(4);
    const values = [0, 1, 2, 3].map(() => Float32Array.from({ length: 260 }, () => random.uniform() + 0.1));
    const [point, gradient, mean, square] = values.map((each) => {
      const vector = workspace.vector(260);
      workspace.write(vector, each);
      return vector;
    });
    workspace.adam({ point, gradient, mean, square }, [0.75, 0.5, 0.3, 0.01]);
    const m = values[2].map((old, i) => 0.75 * old + 0.25 * values[1][i]);
    const s = values[3].map((old, i) => 0.5 * old + 0.5 * values[1][i] ** 2);
    expectClose(await workspace.read(mean), m, 1e-6);
    expectClose(await workspace.read(square), s, 1e-6);
    expectClose(
      await workspace.read(point),
      values[0].map((old, i) => old - (0.3 * m[i]) / (Math.sqrt(s[i]) + 0.01)),
      1e-5,
    );
  });

  test("a long pass can be paused and abandoned part way", async () => {
    const gate = new Gate();
    const workspace = context.open(256, gate);
    const weights = new Blocks(workspace, [[1024, 1024]]).blocks[0];
    const layer = { kind: "product", input: workspace.scratch(1024), weights, out: workspace.scratch(1024) };
    // About 10¹² multiply-adds: several submissions on any device.
    const pass = workspace.compile(256 * 400, Array(10).fill(layer));
    gate.pause();
    const outcome = pass().then(
      () => "ended",
      ({ name }) => name,
    );
    expect(await Promise.race([outcome, new Promise((resolve) => setTimeout(resolve, 500, "held"))])).toBe(
      "held",
    );
    gate.abort();
    expect(await outcome).toBe("AbortError");
  });
}

onEachBackend(
  "kernels",
  conformance,
  {
    "cpu without fused multiply-add": async () => openCpu(host, await WebAssembly.compile(plain)),
    "webgpu sized for a hardware GPU": async () =>
      openWebGpu(await findAdapter(host), host, {
        sizes: { ...HARDWARE, mostKept: 500 },
        tile: { rows: 2, cols: 1 },
      }),
    "webgpu with the staged kernel": async () =>
      openWebGpu(await findAdapter(host), host, {
        sizes: HARDWARE,
        tile: { rows: 2, cols: 2, staged: true },
      }),
  },
  ["webgpu with the staged kernel"],
);
