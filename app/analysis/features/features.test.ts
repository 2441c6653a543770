import { expect, test } from "vitest";
import { host } from "../../../tests/backends";
import { pairedData } from "../../../tests/paired-data";
import { openCpu } from "../../backend/cpu/cpu-backend";
import { Gate } from "../../common/gate";
import { Features } from "../../data/features";
import { at, matrixOf, unitColumns } from "../../math/matrix";
import { transposeTimes } from "../../math/products";
import { Random } from "../../math/random";
import { outputsOf } from "../../models/encoder";
import { resolveSettings } from "../../run/choices";
import { Run } from "../../run/run";
import { ANALYSES } from "../analyses";
import { heatMapOf } from "./heat-map";
import { replacer } from "./importance";

/** View 2's first feature is the square of view 1's third. */
function squares(seed, rows) {
  const random = new Random(seed);
  const x = matrixOf(rows, 5, () => random.normal());
  return [x, matrixOf(rows, 3, (i, j) => (j === 0 ? at(x, i, 2) ** 2 : 0) + 0.2 * random.normal())].map(
    (view) => ({ ...view, unit: 1 }),
  );
}

async function explore(choices, data) {
  const [settings, features, backend] = [
    resolveSettings({ hidden: "12", iterations: "40", landmarks: "200", ...choices }),
    new Features(data),
    await openCpu(host),
  ];
  const run = new Run(settings, features, backend);
  while (!run.finished) await run.advance();
  run.dispose();
  backend.close();
  return {
    fitted: { features, settings, fit: run.fit, gate: new Gate(), cache: new WeakMap() },
    layers: run.fit.encoders[settings.method],
    features,
  };
}

test.each(["kcca", "dcca"])(
  "importance finds the feature that %s uses through its square, which loadings miss",
  async (method) => {
    const { fitted, layers, features } = await explore(
      { method, k: "1" },
      { train: squares(1, 600), dev: null, test: squares(2, 400) },
    );
    const [{ importance }, { loadings }] = [
      await ANALYSES.findings(fitted, method),
      await ANALYSES.loadings(fitted, method),
    ];
    expect(
      [...importance.falls[0].values].map((fall) =>
        fall > 0.7 ? "much" : Math.abs(fall) < 0.1 ? "none" : fall,
      ),
    ).toEqual(["none", "none", "much", "none", "none"]);
    expect(Math.abs(loadings[0].values[2])).toBeLessThan(0.2);
    const heights = (await ANALYSES.curve(fitted, method, 0, 2, 0)).map(([, y]) => y);
    expect((heights[0] - heights[5]) * (heights[9] - heights[5])).toBeGreaterThan(4);

    const x = features.rows("test", 0, [0, 1, 2]);
    const changed = matrixOf(3, 5, (i, j) => (j === 1 ? i : at(x, i, j)));
    expect([...replacer(layers[0], x)(1, Float64Array.of(0, 1, 2)).values]).toEqual(
      [...outputsOf(layers[0], changed).at(-1).values].map((each) => expect.closeTo(each, 6)),
    );
  },
);

test("a search can be cancelled, and started again", async () => {
  const { fitted } = await explore({ method: "cca", k: "2" }, pairedData());
  const cancel = (share) => share > 0.1 && void ANALYSES.cancelFindings(fitted, "cca");
  expect(await ANALYSES.findings(fitted, "cca", cancel)).toBeUndefined();
  const { stability } = await ANALYSES.findings(fitted, "cca");
  expect(stability.lists[0][0][0]).toMatchObject({ feature: "column 1", selected: 1 });
  expect(await ANALYSES.findingsProgress(fitted, "cca")).toBe(1);
});

test("the heat map holds the features' correlations, with alike ones side by side", () => {
  const random = new Random(1);
  const causes = matrixOf(200, 2, () => random.normal());
  const views = [6, 4].map((cols) => ({
    ...matrixOf(200, cols, (i, j) => at(causes, i, j % 2) + 0.3 * random.normal()),
    unit: 1,
  }));
  const { names, correlations } = heatMapOf(
    new Features({ train: views, dev: null, test: null }),
    [6, 4].map((cols) => matrixOf(cols, 1, (j) => -j)),
    [0],
    [0, 1],
  );
  const places = names.map((list) => list.map((name) => Number(name.slice(7)) - 1));
  expect(places.map((list) => list.map((place) => place % 2).join(""))).toEqual([
    expect.stringMatching(/000111|111000/),
    expect.stringMatching(/0011|1100/),
  ]);
  expect(at(correlations, 2, 1)).toBeCloseTo(
    at(transposeTimes(...views.map(unitColumns)), places[0][2], places[1][1]),
    10,
  );
});
