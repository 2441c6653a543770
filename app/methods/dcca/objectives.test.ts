import { expect, test } from "vitest";
import { host, onEachBackend } from "../../../tests/backends";
import { pairedData, pairedRows } from "../../../tests/paired-data";
import { hostBatches } from "../../backend/host-batches";
import { shapeOf } from "../../data/dataset";
import { Features } from "../../data/features";
import { fitWith } from "../../library/fit";
import { sum } from "../../math/matrix";
import { mean, spread } from "../../math/statistics";
import { resolveSettings } from "../../run/choices";
import { favouredBy } from "../../run/favoured";
import { Run } from "../../run/run";
import { sweepRuns } from "../../study/sweeps";
import { noisePools, picksOfEpoch } from "./input-noise";

const SMALL = {
  method: "dcca",
  k: "2",
  hidden: "8",
  gain: "1",
  iterations: "30",
  epochs: "20",
  "batch-size": "50",
  "learning-rate": "0.03",
};
const TABLES = pairedRows(1, 700);

onEachBackend("objectives", (context) => {
  async function complete(choices, from) {
    const run = new Run(
      resolveSettings({ ...SMALL, ...choices }),
      new Features(pairedData()),
      context.backend,
      { from },
    );
    while (!run.finished) await run.advance();
    run.dispose();
    return run.state.scores[choices.method ?? "dcca"];
  }

  test("with linear networks, eckart-young reaches linear CCA's total", async () => {
    const linear = await complete({ method: "cca", ridge: "0" });
    const deep = await complete({
      objective: "eckart-young",
      hidden: "none",
      activation: "linear",
      "weight-decay": "0",
      ridge: "1e-8",
      iterations: "300",
    });
    expect(sum(deep.train)).toBeCloseTo(sum(linear.train), 3);
  });

  test.each(
    ["lbfgs", "adam"]
      .flatMap((optimizer) =>
        ["eckart-young", "barlow-twins", "vicreg", "infonce"].map((objective) => [objective, optimizer]),
      )
      .filter((pair) => String(pair) !== "infonce,lbfgs"),
  )("%s finds the shared cause with %s", { tags: "slow" }, async (objective, optimizer) => {
    expect((await complete({ objective, optimizer })).test[0]).toBeGreaterThan(0.85);
  });
});

test("only the trace norm needs batches larger than 2k, and noise needs Adam", async () => {
  const fit = (more) =>
    fitWith(() => host)(...TABLES, {
      ...SMALL,
      backend: "cpu",
      optimizer: "adam",
      epochs: 1,
      "batch-size": 4,
      ...more,
    });
  await expect(fit()).rejects.toThrow("too small for k = 2");
  expect((await fit({ objective: "eckart-young" })).result.k).toBe(2);
  await expect(fit({ optimizer: "lbfgs", dropout: 0.1 })).rejects.toThrow("Set optimizer to adam");
  await expect(fit({ optimizer: "lbfgs", objective: "infonce" })).rejects.toThrow("needs Adam");
});

test("noise has the stated spread, and dropout keeps the mean", () => {
  const disturbed = (noise) => {
    const row = new Float32Array(20_000).fill(1);
    const workspace = { fill: (_, source) => source(0, 1, row, row.length) };
    const batches = hostBatches(workspace, { cols: row.length }, 1, {
      write() {},
      noise: noisePools(noise, row.length, 1)[1],
    });
    batches.plan(picksOfEpoch({ rows: 1, batchRows: 1, views: 2, noisy: 2 }, 1, 0)[1]);
    batches.load(0);
    return [...row];
  };
  expect(spread(disturbed({ spread: [0, 0.5], dropout: 0 }))).toBeCloseTo(0.5, 1);
  const dropped = disturbed({ spread: [1, 0], dropout: 0.25 });
  expect(mean(dropped.map((each) => Number(each === 0)))).toBeCloseTo(0.25, 1);
  expect(mean(dropped)).toBeCloseTo(1, 1);
});

test("own data gets the noisy recipe, unless the optimiser, the iterations or the first data version is named", async () => {
  const settingsWith = async (more) =>
    (await fitWith(() => host)(...TABLES, { method: "dcca", backend: "cpu", epochs: 1, ...more })).result
      .settings;
  expect(await settingsWith()).toMatchObject({
    objective: "eckart-young",
    optimizer: "adam",
    "input-noise": "auto",
  });
  const former = {
    objective: "trace-norm",
    hidden: "32",
    activation: "cube-root",
    "input-noise": "0",
    dropout: "0",
    patience: "30",
  };
  for (const more of [
    { iterations: 2 },
    { optimizer: "adam" },
    { optimizer: "lbfgs" },
    { "data-version": 1 },
  ])
    expect(await settingsWith(more)).toMatchObject(former);
});

test("automatic noise takes the best trial, says so, and trains as that level would if it were given", async () => {
  const [shared, seen] = [{ method: "dcca", backend: "cpu", epochs: 6, hidden: 16 }, new Set()];
  const { result } = await fitWith(() => host)(...TABLES, shared, {
    onProgress: ({ message }) => seen.add(message),
  });
  const { spread: chosen, dropout, trials } = result.inputNoise;
  expect(trials.toSorted((a, b) => b.dev - a.dev)[0]).toMatchObject({ spread: chosen, dropout });
  expect(result.notes.at(-1)).toContain("the best of 3 levels on dev rows");
  expect([...seen]).toContainEqual(
    expect.stringMatching(/^Trying input noise 0.2 and dropout 0.25 \(2 of 3\)/),
  );
  const given = await fitWith(() => host)(...TABLES, { ...shared, "input-noise": chosen.join("/"), dropout });
  expect(given.result.correlations).toEqual(result.correlations);
});

test("the dev rows favour the simplest method within a standard error of the best", () => {
  const favoured = (deep) =>
    favouredBy(
      { phase: "finished", scores: { cca: { dev: [0.3] }, kcca: { dev: [0.6] }, dcca: { dev: [deep] } } },
      "dcca",
      100,
    );
  expect([0.5, 0.62, 0.8].map(favoured)).toMatchObject([
    { method: "kcca", tied: false },
    { method: "kcca", tied: true },
    { method: "dcca", tied: false },
  ]);
});

test("a total that the dev rows chose must lead by more, and by more still with few groups", () => {
  const scores = { cca: { dev: [0.4, 0.1] }, dcca: { dev: [0.6, 0.3] } };
  const favoured = (bestIteration, groups) =>
    favouredBy({ phase: "finished", scores, bestIteration }, "dcca", groups);
  expect(favoured(undefined, 30)).toMatchObject({ method: "dcca", flattered: undefined });
  expect(favoured(80, 120)).toMatchObject({ method: "dcca", flattered: "dcca" });
  expect(favoured(80, 30)).toMatchObject({ method: "cca", flattered: "dcca", tied: true });
});

test("a sweep in which one value needs Adam gives it to all, and says so", () => {
  const sweep = (name, values) => sweepRuns(name, values, resolveSettings(SMALL), shapeOf(pairedData()));
  expect(sweep("input-noise", "0 0.1")[0]).toEqual({
    label: "input-noise 0, optimizer adam",
    changes: { optimizer: "adam", "input-noise": "0" },
  });
  expect(
    ["vicreg infonce", "vicreg trace-norm"].map((values) => sweep("objective", values)[0].changes.optimizer),
  ).toEqual(["adam", undefined]);
});
