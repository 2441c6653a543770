/** The answers in docs/teaching.md, each from its own link. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runWith } from "../../../tests/user-files";
import { trueCorrelations } from "../../data/simulated/synthetic";
import { centred, columnDots, matrixOf, sum } from "../../math/matrix";
import { times } from "../../math/products";
import { svd } from "../../math/svd";
import { canonicalPairs, correlationsOf } from "../../models/cca";
import { covarianceGradient, outputFactors, outputGradient, summedOverPairs } from "../../models/correlation";
import { parseLink } from "../../run/link";
import { clouds, covariancesOf, crowded } from "./toy-data";

const LINKS = [...readFileSync("docs/teaching.md", "utf8").matchAll(/^\| \d +\| `(#.*?)`/gm)].map(
  ([, link]) => parseLink(link),
);
const run = (exercise, changes = {}) => runWith({ ...LINKS[exercise - 1].choices, ...changes });
const correlations = (views, ridge = 0) => [...canonicalPairs(covariancesOf(views), [ridge, ridge]).values];

test("every exercise has a link that opens whole", () => {
  expect(LINKS.map(({ problems }) => problems)).toEqual(Array(8).fill([]));
});

test("1: noise lowers the first correlation, and the second stays near 0", () => {
  const [quiet, noisy] = [0.25, 1.5].map((noise) => correlations(clouds(noise).views));
  expect(quiet[0] - noisy[0]).toBeGreaterThan(0.4);
  expect(Math.max(quiet[1], noisy[1])).toBeLessThan(0.15);
});

test("2: an invertible matrix changes nothing, unless there is a ridge", () => {
  const { views } = clouds();
  const mixed = [
    times(
      views[0],
      matrixOf(2, 2, (i, j) => [3, 1, 0, 0.1][2 * i + j]),
    ),
    views[1],
  ];
  expect(correlations(mixed)[0]).toBeCloseTo(correlations(views)[0], 10);
  expect(correlations(mixed, 0.1)[0]).not.toBeCloseTo(correlations(views, 0.1)[0], 1);
});

test(
  "3: where linear CCA gets half the ceiling, and what the later components are",
  { tags: "slow" },
  async () => {
    const { total, trueTotal } = await run(3, { nonlinearity: 0.38 });
    expect(total.test / trueTotal).toBeCloseTo(0.5, 1);
    const ceiling = trueCorrelations(0.35, 6);
    const products = ceiling
      .slice(0, 3)
      .flatMap((first) => ceiling.slice(0, 3).map((second) => first * second));
    expect(ceiling).toContainEqual(expect.closeTo(ceiling[0] ** 2, 10));
    for (const each of ceiling.slice(3)) expect(products).toContainEqual(expect.closeTo(each, 10));
  },
);

test("4: under a large ridge, the weights are the singular vectors of the cross-covariance", () => {
  const { train, test: fresh } = crowded(Number(LINKS[3].onPage.rows), 30);
  const [fitted, heldOut] = [train, fresh].map(covariancesOf);
  const [none, large] = [0, 1e4].map((ridge) => canonicalPairs(fitted, [ridge, ridge], 1));
  const cosine = columnDots(large.a1, svd(fitted.cross, 1).u)[0] / Math.hypot(...large.a1.values);
  expect(Math.abs(cosine)).toBeCloseTo(1, 4);
  expect(correlationsOf(large, heldOut)[0]).toBeGreaterThan(Math.abs(correlationsOf(none, heldOut)[0]) + 0.3);
});

test("5: Deep CCA gains more from rows than kernel CCA", { tags: "slow" }, async () => {
  const gain = async (method) =>
    (await run(5, { method })).total.dev - (await run(5, { method, "train-rows": 200 })).total.dev;
  const [deep, kernel] = [await gain("dcca"), await gain("kcca")];
  expect(deep).toBeGreaterThan(kernel);
});

test("6: tuning finds far less decay", { tags: "slow" }, async () => {
  const { best, trials, total } = await run(6, { trials: 3 });
  expect(Number(best["weight-decay"])).toBeLessThan(0.1);
  expect(total.dev).toBeGreaterThan(trials[0].dev);
});

test("7: nine components stand above chance", { tags: "slow" }, async () => {
  expect((await run(7, { verdict: true })).verdict.methods[0].aboveChance).toBe(9);
});

test("8: eq. 11 matches finite differences", () => {
  const outputs = clouds().views.map(centred);
  const total = (first) => sum(correlations([first, outputs[1]]));
  const factors = outputFactors(
    summedOverPairs(2, [covarianceGradient(canonicalPairs(covariancesOf(outputs), [0, 0]))], 1),
    0,
    outputs[0].rows,
  );
  const nudged = (by) => ({ ...outputs[0], values: outputs[0].values.with(5, outputs[0].values[5] + by) });
  expect(outputGradient(outputs, factors).values[5]).toBeCloseTo(
    (total(nudged(1e-5)) - total(nudged(-1e-5))) / 2e-5,
    7,
  );
});
