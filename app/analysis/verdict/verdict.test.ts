import { expect, test } from "vitest";
import { csv } from "../../../tests/file-writers";
import { runOn, runWith } from "../../../tests/user-files";
import { linkedRows, named } from "../../../tests/simulated-studies";
import { Gate } from "../../common/gate";
import { matrixOf } from "../../math/matrix";
import { Random } from "../../math/random";
import { recalls } from "../downstream/neighbours";
import { judge } from "./verdict";

const gate = new Gate();
const filesOf = ([x, y]) => ({ x: csv(named("a", x)), y: csv(named("b", y)) });

/** Components whose rows come in groups of `size` near copies, with the given correlation between the views. */
function scored(seed, size, correlation = 0, groups = 30) {
  const random = new Random(seed);
  const draw = () => matrixOf(groups, 3, () => random.normal());
  const [a, b] = [draw(), draw()];
  const rows = (mix) =>
    matrixOf(groups * size, 3, (i, j) => mix(3 * Math.floor(i / size) + j) + 0.01 * random.normal());
  return {
    samples: Array.from({ length: groups * size }, (_, row) => ({
      key: row,
      group: Math.floor(row / size),
      stratum: 0,
      block: 0,
      fold: 0,
    })),
    components: {
      cca: [
        rows((p) => a.values[p]),
        rows((p) => correlation * a.values[p] + Math.sqrt(1 - correlation ** 2) * b.values[p]),
      ],
    },
  };
}

const judged = (rows, seed) =>
  judge(
    {
      method: "cca",
      seed,
      keys: ["x", "y"],
      names: ["view 1", "view 2"],
      permutations: 499,
      fitted: { rows: 1000, features: [5, 5] },
      heldOut: { ...rows, unadjusted: {}, on: "test" },
    },
    { gate },
  );

async function share(trials, happens) {
  let count = 0;
  for (let seed = 0; seed < trials; seed++) count += Number(await happens(seed));
  return count / trials;
}

test.each([1, 4])(
  "on independent views in groups of %i, about 1 trial in 20 claims a finding",
  { tags: "slow" },
  async (size) => {
    const claims = await share(
      400,
      async (seed) => (await judged(scored(seed, size), seed)).methods[0].aboveChance > 0,
    );
    expect(claims).toBeGreaterThan(0.025);
    expect(claims).toBeLessThan(0.08);
  },
);

test("a far row that decides the total is named, with the total of the others", async () => {
  const rows = scored(1, 1, 0.9, 200);
  rows.samples.forEach((sample, row) => (sample.name = `s${row}`));
  const clean = await judged(rows, 1);
  expect(clean.sentences.join(" ")).not.toContain("standard deviations");

  rows.components.cca[0].values.fill(40, 3 * 7, 3 * 8);
  const spoiled = await judged(rows, 1);
  const [, without, total] = /1 held-out row lies .*: "s7"\. .* would be (\S+) and not (\S+)\./
    .exec(spoiled.sentences.at(-1))
    .map(Number);
  expect(Math.abs(without - clean.methods[0].total.value)).toBeLessThan(0.02);
  expect(total).toBeCloseTo(spoiled.methods[0].total.value, 2);
  expect(total).toBeLessThan(without / 2);
});

test("with folds, no more than about 5% do", { tags: "slow" }, async () => {
  const claims = await share(80, async (seed) => {
    const { verdict } = await runOn(filesOf(linkedRows(seed, 210, [3, 3], 0)), {
      folds: 5,
      ridge: 0.1,
      verdict: true,
    });
    return verdict.methods[0].aboveChance > 0;
  });
  expect(claims).toBeLessThan(0.08);
});

test(
  "intervals on grouped rows cover the true correlation about 95% of the time",
  { tags: "slow" },
  async () => {
    const covered = await share(200, async (seed) => {
      const [{ low, high }] = (await judged(scored(seed, 3, 0.6, 80), seed)).methods[0].components;
      return low < 0.6 && 0.6 < high;
    });
    expect(covered).toBeGreaterThan(0.9);
    expect(covered).toBeLessThan(0.99);
  },
);

test("a method beats another only when its paired difference is clear", async () => {
  const [weak, strong] = [scored(1, 1, 0.3, 200), scored(1, 1, 0.6, 200)];
  const said = async (dcca) =>
    (await judged({ ...weak, components: { ...weak.components, dcca } }, 1)).sentences.join(" ");
  expect(await said(strong.components.cca)).toContain("Deep CCA beats linear CCA here");
  expect(await said(weak.components.cca)).toContain("cannot tell Deep CCA from linear CCA");
});

test("out-of-fold scores use every row once, and find the two shared causes", async () => {
  const { verdict } = await runOn(filesOf(linkedRows(1, 200, [8, 8])), { folds: 5, k: 4, verdict: true });
  expect(verdict).toMatchObject({ on: "out-of-fold", rows: 200, methods: [{ aboveChance: 2 }] });
});

test("shuffled pairs score on training rows alone", async () => {
  const { total, verdict, retrieval } = await runWith({
    dataset: "synthetic",
    "train-rows": 200,
    "shuffle-pairs": "yes",
    verdict: true,
  });
  expect(total.train).toBeGreaterThan(2);
  expect(Math.abs(total.test)).toBeLessThan(0.1);
  expect(verdict.sentences).toEqual([
    "Deep CCA found nothing above chance.",
    expect.stringContaining("at chance with an interval above 0"),
  ]);
  expect(retrieval.components[0].at10).toBeLessThan(3 * retrieval.chance.at10);
});

test("recall counts each direction, and a collapsed space earns none", async () => {
  const line = (...values) => matrixOf(values.length, 1, (i) => values[i]);
  expect((await recalls([line(0, 1, 5), line(0, 3.5, 5)], "Euclidean", gate)).map(({ at1 }) => at1)).toEqual([
    2 / 3,
    2 / 3,
  ]);
  expect((await recalls([line(1, 1, 1), line(1, 1, 1)], "Euclidean", gate))[0].at1).toBe(0);
});
