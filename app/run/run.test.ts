import { expect, test } from "vitest";
import { trainingOnEachBackend } from "../../tests/backends";
import { pairedData, pairedRows } from "../../tests/paired-data";
import { Features } from "../data/features";
import { sum } from "../math/matrix";
import { resolveSettings } from "./choices";
import { Run } from "./run";
import { extendFit } from "./run-state";

trainingOnEachBackend("a run", (context) => {
  function start(choices = {}, data = pairedData()) {
    const settings = resolveSettings({
      hidden: "12",
      k: "3",
      iterations: "12",
      gain: "1",
      baselines: "cca",
      ...choices,
    });
    return new Run(settings, new Features(data), context.backend, { baselines: true });
  }
  async function finish(run) {
    while (!run.finished) await run.advance();
    return run;
  }
  async function complete(choices, data) {
    const run = await finish(start(choices, data));
    run.dispose();
    return run;
  }

  test("finds, on test rows, the correlation that linear CCA cannot", async () => {
    const { state } = await complete({ iterations: "60" });
    expect(sum(state.scores.cca.test)).toBeLessThan(1.5);
    expect(sum(state.scores.dcca.test)).toBeGreaterThan(2.4);
  });

  test("Adam finds it too, repeats exactly, and can be continued", { tags: "slow" }, async () => {
    const choices = { optimizer: "adam", epochs: "25", "batch-size": "50", "learning-rate": "0.05" };
    const run = await finish(start(choices));
    expect(sum(run.state.scores.dcca.test)).toBeGreaterThan(2.4);
    expect(run.state.curve).toEqual((await complete(choices)).state.curve);
    extendFit(run.fit, resolveSettings(choices), 2);
    (await finish(run)).dispose();
    expect(run.state.iteration).toBe(27);
    expect(sum(run.state.scores.dcca.test)).toBeGreaterThan(2.4);
  });

  test("the kernel baseline comes after the first deep point, and changes no deep score", async () => {
    const run = start({ baselines: "both", landmarks: "100" });
    await run.advance();
    expect([run.state.curve.length, run.state.scores.kcca]).toEqual([2, undefined]);
    (await finish(run)).dispose();
    expect(run.state.scores.kcca).toEqual(
      (await complete({ method: "kcca", landmarks: "100" })).state.scores.kcca,
    );
    expect(run.state.scores.dcca).toEqual((await complete()).state.scores.dcca);
  });

  test.each([
    [{}, []],
    [{ bandwidth: "0.001" }, ["tied-components"]],
    [{ bandwidth: "1", "kernel-ridge": "1e-11" }, ["kernel-rounding"]],
  ])("kernel CCA with %o warns of %o, also as the baseline of a run that goes on", async (choices, codes) => {
    const data = { ...pairedData(), train: pairedRows(1, 120) };
    const ofKernel = ({ state }) =>
      state.diagnostics.filter(({ particulars }) => particulars.method === "kcca").map(({ code }) => code);
    expect(ofKernel(await complete({ ...choices, method: "kcca" }, data))).toEqual(codes);

    const deep = { ...choices, baselines: "kcca", iterations: "1" };
    const { fit } = await complete(deep, data);
    const settings = resolveSettings({ hidden: "12", k: "3", gain: "1", ...deep });
    extendFit(fit, settings, 1);
    const continued = await finish(
      new Run(settings, new Features(data), context.backend, { baselines: true, from: fit }),
    );
    continued.dispose();
    expect(ofKernel(continued)).toEqual(codes);
  });

  test("one linear layer converges to linear CCA's total", async () => {
    const { state } = await complete({
      hidden: "none",
      activation: "linear",
      "weight-decay": "0",
      iterations: "500",
    });
    expect(state.converged).toBe(true);
    expect(state.iteration).toBeLessThan(500);
    expect(sum(state.scores.dcca.train)).toBeCloseTo(sum(state.scores.cca.train), 2);
  });

  test("changing dev and test rows changes no weight", async () => {
    const choices = { "pretrain-iterations": "3" };
    const first = await complete(choices);
    const second = await complete(choices, {
      ...pairedData(),
      dev: pairedRows(8, 90),
      test: pairedRows(9, 700),
    });
    expect(second.fit.checkpoint.kept.weights).toEqual(first.fit.checkpoint.kept.weights);
    expect(second.state.scores.dcca.train).toEqual(first.state.scores.dcca.train);
    expect(second.state.scores.dcca.test).not.toEqual(first.state.scores.dcca.test);
  });

  test("a seed repeats exactly, and another seed differs", async () => {
    const [first, again, other] = [await complete(), await complete(), await complete({ seed: "2" })];
    expect(again.state.curve).toEqual(first.state.curve);
    expect(other.state.curve).not.toEqual(first.state.curve);
  });

  test("a continued run ends as one that had all its iterations from the start", async () => {
    const run = await finish(start({ iterations: "5" }));
    extendFit(run.fit, resolveSettings({}), 7);
    expect(run.state.scores.dcca.test).toBeNull();
    await finish(run);
    run.dispose();
    expect(run.state.scores.dcca).toEqual((await complete()).state.scores.dcca);
  });

  test("test rows are not scored before the end, and progress only rises", async () => {
    const run = start({ "pretrain-iterations": "2" });
    const progress = [];
    while (!run.finished) {
      expect(run.state.scores.dcca?.test ?? null).toBeNull();
      await run.advance();
      progress.push(run.state.progress);
    }
    run.dispose();
    expect(progress).toHaveLength(4 * 2 + 12);
    expect(progress).toEqual(progress.toSorted((a, b) => a - b));
    expect(progress[0]).toBeGreaterThan(0);
  });

  test("recovery goes on from the kept weights, with the curve so far", async () => {
    const run = start();
    for (let i = 0; i < 6; i++) await run.advance();
    const before = run.state.curve.slice(0, run.fit.checkpoint.kept.iteration + 1);
    run.recover(context.backend);
    await finish(run);
    run.dispose();
    expect(before.length).toBeGreaterThan(4);
    expect(run.state.curve.slice(0, before.length)).toEqual(before);
    expect(run.state.curve.map(({ iteration }) => iteration)).toEqual([...Array(13).keys()]);
  });

  test.each([
    [{ method: "cca", k: "9" }, 4],
    [{ hidden: "2", activation: "linear", k: "4", iterations: "2" }, 2],
  ])("k is capped at the rank, with a warning: %o", async (choices, k) => {
    const { state } = await complete(choices);
    expect((state.scores.dcca ?? state.scores.cca).test).toHaveLength(k);
    expect(
      state.diagnostics.filter(({ code }) => code !== "below-baseline").map(({ wording }) => wording),
    ).toEqual([expect.stringContaining(`capped at ${k}`)]);
  });

  test("networks that collapse are named as such", async () => {
    const { state } = await complete({ activation: "relu", hidden: "3,3,3,3,3,3", "weight-decay": "1000" });
    expect(state.diagnostics.map(({ wording }) => wording)).toEqual([expect.stringContaining("collapsed")]);
  });

  test.each([{ ridge: "10000" }, { activation: "relu", hidden: "8,8,8,8", gain: "0.1" }])(
    "outputs that all but vanish end in a result: %o",
    async (choices) => {
      const { state } = await complete({ ...choices, iterations: "100" });
      expect(state.scores.dcca.test.every(Number.isFinite)).toBe(true);
    },
  );

  test("outputs that overflow are reported as a non-finite loss", async () => {
    const run = start({ hidden: "8,8,8,8,8,8,8,8,8,8", activation: "linear", gain: "1000" });
    await expect(run.advance()).rejects.toMatchObject({ kind: "non-finite" });
    run.dispose();
  });

  test("iterations allocate nothing, and twenty train-and-reset cycles leave nothing behind", async () => {
    for (let cycle = 0; cycle < 20; cycle++) {
      const run = start({ "pretrain-iterations": String(cycle % 2) });
      while (run.state.iteration < 1) await run.advance();
      const held = context.backend.bytesInUse();
      for (let i = 0; i < (cycle === 0 ? 10 : 0); i++) await run.advance();
      expect(held).toBeGreaterThan(0);
      expect(context.backend.bytesInUse()).toBe(held);
      run.dispose();
      expect(context.backend.bytesInUse()).toBe(0);
    }
  });
});
