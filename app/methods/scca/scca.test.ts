import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { host } from "../../../tests/backends";
import { fitWith } from "../../library/fit";
import { open } from "../../library/model";
import { matrixOf, pickRows, sum, unitColumns } from "../../math/matrix";
import { transposeTimes } from "../../math/products";
import { Random } from "../../math/random";
import { largest, mean } from "../../math/statistics";
import { readRunFile } from "../../saving/run-file";
import { softThresholded } from "./pmd";

const fit = async (x, y, settings) =>
  fitWith(() => host)(x, y, { method: "scca", backend: "cpu", ...settings });

/** One cause, added at `strength` to the first so many features of each view. */
function planted(seed, { rows = 160, cols = [3000, 400], carriers = [12, 10], strength = 1 } = {}) {
  const random = new Random(seed);
  const causes = Array.from({ length: rows }, () => random.normal());
  return cols.map((count, view) =>
    matrixOf(rows, count, (i, j) => random.normal() + (j < carriers[view] ? strength * causes[i] : 0)),
  );
}
const placeOf = ({ feature }) => Number(/\d+/.exec(feature)) - 1;

test("the first pair is PMA's", async () => {
  const reference = JSON.parse(readFileSync("tests/reference/sparse.json", "utf8"));
  const model = await fit(reference.x, reference.y, {
    k: 1,
    split: "100/0/0",
    sparsity: reference.sparsity.join("/"),
  });
  const { encoders } = (await readRunFile(new File([model.save()], "run.json"))).fit;
  const [u, v] = encoders.scca.map(([{ weights }]) => weights.values);
  const sign = Math.sign(u[0] * reference.u[0]);
  for (const [ours, theirs] of [
    [u, reference.u],
    [v, reference.v],
  ])
    expect(Math.max(...ours.map((each, j) => Math.abs(sign * each - theirs[j])))).toBeLessThan(1e-4);
  expect(model.result.total.train).toBeCloseTo(reference.correlation, 4);
});

test("soft thresholding meets its bound, and keeps features that tie", () => {
  const random = new Random(2);
  const a = Float64Array.from({ length: 500 }, () => random.normal());
  for (const bound of [1, 1.3, 4, 15]) {
    const { values } = softThresholded(a, bound);
    expect([sum(values.map(Math.abs)), Math.hypot(...values)]).toEqual([
      expect.closeTo(bound, 5),
      expect.closeTo(1, 10),
    ]);
  }
  expect(softThresholded(a, 0.2).places).toEqual(largest(a.map(Math.abs), 1));
  expect(softThresholded(Float64Array.of(2, -2, 1), 1).places).toEqual([0, 1]);
});

test("a view's components are uncorrelated, and new rows of a wide view keep all their features", async () => {
  const [x, y] = planted(3, { rows: 60, cols: [200, 90], strength: 2 });
  const model = await fit(x, y, { k: 3, split: "100/0/0", sparsity: 0.3 });
  const unit = unitColumns(await model.transform("x", x));
  expect([...transposeTimes(unit, unit).values]).toEqual(
    [1, 0, 0, 0, 1, 0, 0, 0, 1].map((each) => expect.closeTo(each, 8)),
  );
  const [first, moved] = [pickRows(x, [0]), pickRows(x, [0])];
  moved.values[150] += 5;
  expect((await (await open(model.save())).transform("x", moved)).values[0]).toBe(
    (await model.transform("x", first)).values[0],
  );
});

test.each([1, 2])(
  "it finds a dozen features among 3,000, and beats ridge CCA (seed %i)",
  { tags: "slow" },
  async (seed) => {
    const views = planted(seed);
    const { result } = await fit(...views, { k: 2, verdict: true });
    [result.loadings.x[0], result.loadings.y[0]].forEach((list, view) => {
      const [often, carriers] = [list.filter(({ selected }) => selected >= 0.8).map(placeOf), [12, 10][view]];
      expect(often.filter((place) => place < carriers).length).toBeGreaterThanOrEqual(0.75 * carriers);
      expect(often.filter((place) => place >= carriers).length).toBeLessThanOrEqual(1);
      expect(list.filter(({ low, loading, high }) => low > loading || loading > high)).toEqual([]);
    });
    expect(result.stability.components.map(({ stable }) => stable)).toEqual([true, false]);
    const ridge = await fit(...views, { method: "cca", k: 2 });
    expect(result.correlations.test[0]).toBeGreaterThan(ridge.result.correlations.test[0] + 0.1);
  },
);

test.each(["scca", "cca"])(
  "on noise, %s calls no list stable, whatever the verdict",
  { tags: "slow" },
  async (method) => {
    for (const seed of [1, 2, 3]) {
      const { result } = await fit(...planted(seed, { rows: 100, cols: [300, 80], strength: 0 }), {
        method,
        k: 3,
        verdict: true,
      });
      expect(Math.max(...result.stability.components.map(({ overlap }) => overlap))).toBeLessThan(0.15);
    }
  },
);

test("features that go together within each view, with no link between the views, are not called stable", async () => {
  const options = { rows: 100, cols: [100, 80], strength: 2 };
  const { result } = await fit(planted(1, options)[0], planted(2, options)[1], {
    k: 1,
    sparsity: 0.3,
    verdict: true,
  });
  expect(result.stability.components).toMatchObject([
    { stable: false, sentence: expect.stringContaining("at chance") },
  ]);
});

test("shuffled pairs are shuffled in a wide view's own features too", async () => {
  const { result } = await fit(...planted(1, { cols: [200, 150], strength: 3 }), {
    k: 1,
    sparsity: 0.3,
    "shuffle-pairs": "yes",
  });
  expect(result.total.test).toBeLessThan(0.5);
});

test("it is offered beside linear CCA for wide tables only, and refuses principal components", async () => {
  const offered = async (cols) =>
    (await fitWith(() => host)(...planted(1, { rows: 60, cols }), { backend: "cpu" })).result.settings
      .baselines;
  expect([await offered([50, 40]), await offered([5, 4])]).toEqual(["scca", "none"]);
  await expect(fit(...planted(1, { cols: [50, 40] }), { pca: 10 })).rejects.toThrow("Set pca to 0");
});

test.skipIf(!existsSync("../shared/data/tcga"))(
  "on tcga, component 1 averages 0.90 over five splits, from a third of the features at most",
  { tags: "slow" },
  async () => {
    const [x, y] = ["mrna", "protein"].map((name) =>
      readFileSync(`../shared/data/tcga/${name}.csv`, "utf8")
        .trim()
        .split("\n")
        .slice(1)
        .map((line) => line.split(",").slice(1).map(Number)),
    );
    const results = [];
    for (const seed of [1, 2, 3, 4, 5]) results.push((await fit(x, y, { seed, k: 1 })).result);
    expect(mean(results.map(({ total }) => total.test))).toBeGreaterThanOrEqual(0.9);
    for (const { sparse, features } of results)
      expect(
        Math.max(sparse.selected.x[0] / features.x, sparse.selected.y[0] / features.y),
      ).toBeLessThanOrEqual(1 / 3);
  },
);

test.each([
  ["two of sixty features carry the link", { cols: [60, 60], carriers: [2, 2] }],
  ["every feature does", { cols: [3, 6], carriers: [3, 6] }],
])("linear CCA's list holds up when %s", async (_, shape) => {
  const { result } = await fit(...planted(1, { rows: 1000, strength: 2, ...shape }), {
    method: "cca",
    k: 1,
    verdict: true,
  });
  expect(result.stability.components).toMatchObject([
    { stable: true, sentence: expect.stringContaining("similar loadings") },
  ]);
});

test("after principal components, the loadings get intervals from halves that find their own", async () => {
  const { result } = await fit(...planted(1, { cols: [150, 20] }), {
    method: "cca",
    k: 1,
    pca: "5/0",
    verdict: true,
  });
  const [{ low, loading, high }] = result.loadings.x[0];
  expect([result.stability.refits, low < loading && loading <= high, result.unchecked]).toEqual([
    100,
    true,
    undefined,
  ]);
});
