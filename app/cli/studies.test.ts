/** The built-in sets, folds and tuning, through the command. */
import { describe, expect, test } from "vitest";
import { csv } from "../../tests/file-writers";
import { runOn, runWith } from "../../tests/user-files";
import { linkedRows, named } from "../../tests/simulated-studies";

const [X, Y] = linkedRows(1, 100, [12, 9]);
const FILES = { x: csv(named("a", X)), y: csv(named("b", Y)) };
const SMALL = { dataset: "synthetic", "train-rows": 1000, iterations: 30, landmarks: 100 };

describe("on synthetic pairs", () => {
  test.each([
    [{ method: "dcca" }, 0.95, 1.02],
    [{ method: "kcca", landmarks: 512 }, 0.95, 1.02],
    [{ method: "cca" }, -0.1, 0.5],
    [{ method: "cca", nonlinearity: 0 }, 0.98, 1.02],
    [{ method: "kcca", nonlinearity: 0, landmarks: 256, k: 6 }, 0.95, 1.02],
  ])("%o finds from %d to %d of the true total", async (settings, least, most) => {
    const { total, trueTotal } = await runWith({ dataset: "synthetic", ...settings });
    expect(total.test / trueTotal).toBeGreaterThan(least);
    expect(total.test / trueTotal).toBeLessThan(most);
  });

  test("a result's settings give the same result", async () => {
    const result = await runWith({ ...SMALL, method: "kcca", ridge: 0.01 });
    expect(result.kernel.ridge).toEqual([0.01, 0.01]);
    expect(await runWith(result.settings)).toEqual(result);
  });
});

test(
  "noisy MNIST's views share the class: about nine directions, and no more",
  { tags: "slow" },
  async () => {
    const { correlations } = await runWith({
      dataset: "noisy-mnist",
      "train-rows": 6000,
      method: "cca",
      k: 14,
    });
    expect(correlations.test[0]).toBeGreaterThan(0.6);
    expect(Math.max(...correlations.test.slice(10))).toBeLessThan(0.06);
  },
);

test.each([
  [{ optimizer: "adam", "batch-size": 6 }, "6 rows is too small for k = 3"],
  [{ method: "kcca", ridge: 0 }, "needs a ridge above 0"],
  [{ method: "kcca", ridge: 1e-15 }, "rounding would decide"],
  [{ dataset: "mnist", nonlinearity: 1 }, "is for --dataset synthetic"],
  [{ folds: 2, fold: 3 }, "no fold 3"],
])("%o is refused with the reason", async (settings, message) => {
  await expect(runWith({ ...SMALL, ...settings })).rejects.toThrow(message);
});

test("copies of pairs get a warning", async () => {
  const { warnings } = await runOn({ x: csv(named("a", [...X, ...X])), y: csv(named("b", [...Y, ...Y])) });
  expect(warnings).toEqual([expect.stringContaining("100 rows repeat another in both views")]);
});

describe("folds", () => {
  test("give means, and each is the run of that fold alone", async () => {
    const result = await runOn(FILES, { folds: 4 });
    const totals = result.folds.map(({ total }) => total.test);
    expect(new Set(totals).size).toBe(4);
    expect(result.total.test).toBeCloseTo(totals.reduce((a, b) => a + b) / 4, 12);
    expect((await runOn(FILES, { folds: 4, fold: 3 })).total).toEqual(result.folds[2].total);
  });

  test.each([2, 3, 7])("hold each row out once, with %i", async (folds) => {
    const result = await runOn(FILES, { folds });
    expect(result.folds.reduce((count, { rows }) => count + rows.test, 0)).toBe(100);
  });

  test("need held-out rows", async () => {
    await expect(runOn(FILES, { folds: 3, split: "100/0/0" })).rejects.toThrow("folds rotates");
  });
});

describe("tuning", () => {
  test.each([
    { method: "dcca", "weight-decay": 0.5, hidden: 4 },
    { method: "kcca", bandwidth: 0.2, ridge: 1 },
  ])("improves the poor start %o, beyond the defaults", { tags: "slow" }, async (poor) => {
    const { trials, total, best } = await runWith({ ...SMALL, ...poor, trials: 12 });
    expect(trials).toHaveLength(12);
    expect(total.dev).toBeGreaterThan(trials[0].dev + 0.5);
    expect(total.dev).toBeGreaterThan(trials[1].dev);
    expect(trials.find(({ dev }) => dev === total.dev).settings).toEqual(best);
  });

  test("never reads test rows", async () => {
    const withTest = (seed) => {
      const [x, y] = linkedRows(seed, 30, [12, 9]);
      return runOn({ ...FILES, "x-test": csv(named("a", x)), "y-test": csv(named("b", y)) }, { trials: 6 });
    };
    const [first, second] = [await withTest(2), await withTest(3)];
    expect(second.trials).toEqual(first.trials);
    expect(second.total.test).not.toBe(first.total.test);
  });

  test("goes on after a failed trial", async () => {
    const { trials } = await runWith({ ...SMALL, ridge: 0, trials: 3 });
    expect(trials.map(({ dev }) => dev === null)).toEqual([true, false, false]);
    expect(trials[0].failure).toContain("ridge above 0");
  });

  test("tries the ridge that suits the data second, whatever ridge it starts from", async () => {
    const [usual, { trials }] = [await runOn(FILES), await runOn(FILES, { ridge: 5, trials: 2 })];
    expect(trials.map(({ settings }) => settings["linear-ridge"])).toEqual([
      "5",
      usual.settings["linear-ridge"],
    ]);
  });

  test("happens inside each fold", async () => {
    const { folds } = await runOn(FILES, { folds: 3, trials: 4 });
    expect(new Set(folds.map(({ trials }) => trials[0].dev)).size).toBe(3);
  });
});

describe("a sweep", () => {
  test("gives each value's own run, and goes on after one that fails", async () => {
    const { runs } = await runWith({
      ...SMALL,
      iterations: 3,
      ridge: 1,
      vary: "ridge",
      values: "0.1 0 0.001",
    });
    expect(runs.map(({ label, failure }) => [label, Boolean(failure)])).toEqual([
      ["ridge 0.1", false],
      ["ridge 0", true],
      ["ridge 0.001", false],
    ]);
    expect(runs[2].total).toEqual((await runWith({ ...SMALL, iterations: 3, ridge: 0.001 })).total);
  });

  test("can vary how the files are prepared", async () => {
    const { runs } = await runOn(FILES, { vary: "x-columns", values: "1,2 1-5" });
    expect(runs.map(({ features }) => features.x)).toEqual([2, 5]);
  });

  test.each([
    [{ vary: "widht" }, "--vary takes a setting"],
    [{ vary: "hiden" }, "Did you mean hidden?"],
    [{ vary: "seed" }, "give --values"],
    [{ vary: "depth", values: "2 deep" }, '"deep" is not a depth'],
    [{ vary: "folds", values: "2 3" }, "cannot vary folds"],
  ])("%o is refused with the reason", async (settings, message) => {
    await expect(runWith({ ...SMALL, ...settings })).rejects.toThrow(message);
  });
});
