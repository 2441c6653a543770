/** What every registered method must do. A new method is held to it as soon as it is in the registry. */
import { describe, expect, test } from "vitest";
import { host, trainingOnEachBackend } from "../../tests/backends";
import { csv } from "../../tests/file-writers";
import { expectClose } from "../../tests/matrices";
import { pairedData, pairedRows } from "../../tests/paired-data";
import { named } from "../../tests/simulated-studies";
import { runOn } from "../../tests/user-files";
import { Gate } from "../common/gate";
import { shapeOf } from "../data/dataset";
import { Features } from "../data/features";
import { SPLITS } from "../data/views";
import { fitWith } from "../library/fit";
import { open } from "../library/model";
import { columnDots, unitColumns } from "../math/matrix";
import { resolveSettings } from "../run/choices";
import { componentsOf } from "../run/components";
import { Run } from "../run/run";
import { sweepRuns } from "../study/sweeps";
import { METHOD_NAMES, METHODS } from "./registry";

const MATRICES = pairedRows(1, 300).map(({ rows, cols, values }) =>
  Array.from({ length: rows }, (_, i) => [...values.subarray(i * cols, (i + 1) * cols)]),
);
const SMALL = { k: 2, iterations: 25, hidden: 8, landmarks: 60, backend: "cpu" };

describe.each(METHOD_NAMES)("%s", (name) => {
  const method = METHODS[name];
  const settingsFor = (choices) =>
    resolveSettings({
      method: name,
      k: "2",
      hidden: "8",
      iterations: "25",
      landmarks: "60",
      gain: "1",
      ...choices,
    });
  const fit = (settings, [x, y] = MATRICES) =>
    fitWith(() => host)(x, y, { ...SMALL, method: name, ...settings });

  trainingOnEachBackend("in a run", (context) => {
    async function complete(choices, data = pairedData()) {
      const features = new Features(data);
      const run = new Run(settingsFor(choices), features, context.backend);
      while (!run.finished) await run.advance();
      run.dispose();
      return { ...run.fit, features, scores: run.state.scores[name] };
    }

    test("finds a shared cause, repeats exactly, and frees its memory", async () => {
      const [first, again] = [await complete(), await complete()];
      expect(first.scores.test[0]).toBeGreaterThan(0.85);
      expect([again.scores, again.encoders]).toEqual([first.scores, first.encoders]);
      expect(context.backend.bytesInUse()).toBe(0);
    });

    test("leaves encoders that give its scores, with components of variance 1", async () => {
      const { encoders, features, scores } = await complete();
      for (const split of SPLITS) {
        const [a, b] = await componentsOf(
          encoders[name],
          features,
          split,
          features.sample(split, Infinity),
          new Gate(),
        );
        expectClose(columnDots(unitColumns(a), unitColumns(b)), scores[split], 1e-3);
        if (split === "train") expectClose(columnDots(a, a), [399, 399], 1e-2);
      }
    });

    test("learns nothing from test rows", async () => {
      const [first, second] = [
        await complete(),
        await complete({}, { ...pairedData(), test: pairedRows(9, 70) }),
      ];
      expect(second.encoders).toEqual(first.encoders);
      expect(second.scores.test).not.toEqual(first.scores.test);
    });
  });

  test("finds nothing in shuffled pairs", async () => {
    const { result } = await fit({ "shuffle-pairs": "yes", verdict: true });
    expect(result.verdict.methods).toMatchObject([{ method: name, aboveChance: 0 }]);
  });

  test("is saved and opened whole", async () => {
    const model = await fit();
    const again = await open(model.save());
    expect([again.result, await again.transform("y", MATRICES[1])]).toEqual([
      model.result,
      await model.transform("y", MATRICES[1]),
    ]);
  });

  test("caps k with a warning", async () => {
    const { result } = await fit(
      { k: 40, split: "100/0/0" },
      MATRICES.map((rows) => rows.slice(0, 20)),
    );
    expect(result.warnings).toContainEqual(expect.stringContaining(`k is capped at ${result.k}, not 40`));
  });

  test("works in folds, and can be tuned", async () => {
    const [x, y] = MATRICES.map((rows) => csv(named("a", rows)));
    const { folds } = await runOn({ x, y }, { ...SMALL, method: name, iterations: 3, folds: 2, trials: 4 });
    for (const { trials, total } of folds) {
      expect(trials.map(({ failure }) => failure)).toEqual(Array(4).fill(undefined));
      expect(total.dev).toBe(Math.max(...trials.map(({ dev }) => dev)));
    }
  });

  test("describes itself in terms of its own settings", () => {
    const [settings, shape] = [settingsFor({ "train-rows": "400" }), shapeOf(pairedData())];
    const own = Object.keys(method.settings);
    expect(own).toEqual(
      expect.arrayContaining([method.ridge ?? [], ...Object.values(method.fields(settings))].flat()),
    );
    expect(METHOD_NAMES.filter((other) => own.some((each) => each in METHODS[other].settings))).toEqual([
      name,
    ]);
    for (const [sweep, { values }] of Object.entries(method.sweeps(settings)))
      expect(sweepRuns(sweep, values, settings, shape).length).toBeGreaterThan(1);
    const larger = { ...shape, rows: { ...shape.rows, train: 400_000 } };
    const pace = { dense: 1e9, inputs: 1e9, host: 1e9 };
    expect(method.memory(settings, larger).bytes).toBeGreaterThan(method.memory(settings, shape).bytes);
    expect(method.seconds(settings, larger, pace)).toBeGreaterThan(method.seconds(settings, shape, pace));
  });
});
