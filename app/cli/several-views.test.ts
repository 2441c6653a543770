import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { apply, readRun, throughOnnx } from "../../tests/applying";
import { host } from "../../tests/backends";
import { csv } from "../../tests/file-writers";
import { expectClose } from "../../tests/matrices";
import reference from "../../tests/reference/views.json";
import { filesOnDisk, runWith } from "../../tests/user-files";
import { NAMED_VIEWS } from "../data/named-views";
import { fitWith } from "../library/fit";
import { open as openModel } from "../library/model";
import { dot } from "../math/matrix";
import { Random } from "../math/random";
import { mean } from "../math/statistics";
import { commandFor } from "../run/command-line";
import { parseLink } from "../run/link";
import { viewFileOf } from "./view-flags";

const fit = fitWith(() => host);
const NAMES = ["gene", "lipid", "scan"];

/** Each view has a column for each cause, at this weight beside noise of spread 1, and two columns of noise alone. */
function study(weights, rows = 160, seed = 1) {
  const random = new Random(seed);
  const causes = Array.from({ length: rows }, () => weights[0].map(() => random.normal()));
  return weights.map((ofView) =>
    causes.map((row) => [...ofView, 0, 0].map((weight, j) => weight * (row[j] ?? 0) + random.normal())),
  );
}

/** All three share the first cause, and only gene and lipid the second. */
const VIEWS = study([
  [3, 2],
  [3, 2],
  [3, 0],
]);
const lines = (name, rows) => [
  ["id", ...rows[0].map((_, j) => `${name}_${j + 1}`)],
  ...rows.map((row, i) => [`S${i + 1}`, ...row]),
];
const backwards = ([header, ...rows]) => [header, ...rows.reverse()];

function files(views = VIEWS, change = (each, view) => (view === 1 ? backwards(each) : each)) {
  return Object.values(
    filesOnDisk(
      Object.fromEntries(
        views.map((rows, view) => [`${NAMES[view]}.csv`, csv(change(lines(NAMES[view], rows), view))]),
      ),
    ),
  );
}

const run = (view, settings = {}) => runWith({ view, "id-column": "id", k: 2, ...settings });
const SMALL = { hidden: "8", iterations: 30, landmarks: 64 };

describe("three views", () => {
  test.each(["cca", "scca", "kcca", "dcca"])(
    "%s finds what all share, and what only two do",
    async (method) => {
      const many = files(
        study(
          [
            [3, 2],
            [3, 2],
            [3, 0],
          ],
          600,
        ),
      );
      const result = await run(many, {
        method,
        ...SMALL,
        ...(method === "dcca" && { activation: "linear" }),
        ...(method === "kcca" && { kernel: "poly", degree: 1 }),
      });
      expect(result.views).toEqual(NAMES.map((name) => ({ name, features: 4 })));
      expect(result.pairs.map(({ views }) => views.join())).toEqual([
        "gene,lipid",
        "gene,scan",
        "lipid,scan",
      ]);
      const [first, second] = [0, 1].map((j) => result.pairs.map(({ correlations }) => correlations.test[j]));
      expect(Math.min(...first)).toBeGreaterThan(0.8);
      expect(second[0]).toBeGreaterThan(0.65);
      expect(Math.max(Math.abs(second[1]), Math.abs(second[2]))).toBeLessThan(0.3);
      expect(result.correlations.test).toEqual([first, second].map((each) => expect.closeTo(mean(each), 10)));
    },
  );

  test("their order changes nothing in linear CCA, although each file has its own order of rows", async () => {
    const paths = files();
    const [given, turned] = [await run(paths), await run([paths[1], paths[2], paths[0]])];
    for (const split of ["train", "dev", "test"])
      expectClose(turned.correlations[split], given.correlations[split], 1e-9);
    expectClose(turned.pairs[0].correlations.test, given.pairs[2].correlations.test, 1e-9);
  });

  test("sparse CCA's first component is that of PMA's MultiCCA", async () => {
    const { views, sparsity, weights } = reference.sparse;
    const model = await fit(
      { views: { a: views[0], b: views[1], c: views[2] } },
      { method: "scca", k: 1, split: "100/0/0", sparsity },
    );
    const ours = (await readRun(model.save())).fit.encoders.scca.map(([layer]) =>
      layer.weights.values.map((each) => each / Math.hypot(...layer.weights.values)),
    );
    const sign = Math.sign(dot(ours[0], weights[0]));
    ours.forEach((each, view) =>
      expectClose(
        each.map((weight) => sign * weight),
        weights[view],
        1e-4,
      ),
    );
  });

  test("the verdict names the linked pair, and the view that stands apart", async () => {
    const { verdict, answer, loadings, stability } = await run(files(study([[2], [2], [0]])), {
      verdict: true,
    });
    expect(verdict.pairs.map(({ aboveChance }) => aboveChance)).toEqual([1, 0, 0]);
    expect([answer.headline, answer.sentences[0]]).toEqual([
      "The gene and lipid data are linked.",
      "No link was found with scan.",
    ]);
    expect(answer.sentences.join(" ")).toMatch(
      /between gene and lipid.*gene_1 in gene, and by lipid_1 in lipid\.$/,
    );
    expect(Object.keys(loadings)).toEqual(NAMES);
    expect(stability.components[0]).toMatchObject({
      stable: true,
      sentence: expect.stringContaining("in gene and lipid, which share it"),
    });
  });

  test("folds and tuning work, and shuffled pairs leave nothing in any pair", async () => {
    const paths = files();
    const folds = await run(paths, { folds: 3, verdict: true });
    expect(folds.pairs[1].correlations.test[0]).toBeCloseTo(
      mean(folds.folds.map(({ pairs }) => pairs[1].correlations.test[0])),
      12,
    );
    expect(folds.verdict.pairs.map(({ aboveChance }) => aboveChance)).toEqual([2, 1, 1]);
    const { trials, total } = await run(paths, { trials: 4, ridge: 1000 });
    expect(total.dev).toBeCloseTo(Math.max(...trials.map(({ dev }) => dev)), 10);
    const shuffled = await run(paths, { "shuffle-pairs": "yes", verdict: true });
    expect(shuffled.verdict.pairs.map(({ linked }) => linked)).toEqual([false, false, false]);
  });

  test("a component explains the share of a view that regression on it does", async () => {
    const views = study([[3], [3], [0]], 5000);
    const { variance } = (
      await fit({ views: { a: views[0], b: views[1], c: views[2] } }, { method: "cca", k: 1 })
    ).result;
    // The component is one of a's three scaled columns. Half of b's and c's mean is b's, which has a correlation of 0.9 with it.
    expect(variance.a[0].own).toBeCloseTo(1 / 3, 1);
    expect(variance.a[0].others).toBeCloseTo(0.9 ** 2 / 2 / 3, 1);
    expect(variance.c[0].others).toBeLessThan(0.01);
  });

  test("the join counts each lost sample once, and columns are picked by their view's name", async () => {
    const paths = files(VIEWS, (each, view) => (view === 2 ? each.slice(0, -10) : each));
    const { rows, features, notes } = await run(paths, {
      covariates: "scan:5",
      columns: "2-4//scan_1,scan_2",
      transform: "none/none/rank-normal",
    });
    expect([rows.dropped, features]).toEqual([10, { gene: 3, lipid: 4, scan: 2 }]);
    expect(notes.join(" ")).toMatch(/gene.csv: 10 rows left out.*"scan_4" is regressed out of every view/);
  });

  test("test files go to their views by name, or else in order", async () => {
    const [paths, tests] = [
      files(),
      files(
        study(
          [
            [3, 2],
            [3, 2],
            [3, 0],
          ],
          50,
          2,
        ),
      ),
    ];
    const inOrder = await run(paths, { "view-test": tests });
    expect(inOrder.rows.test).toBe(50);
    expect((await run(paths, { "view-test": tests.toReversed() })).total).toEqual(inOrder.total);
  });

  test("a saved run applies to any of its views, as ONNX and the library do", async () => {
    const paths = files();
    const save = filesOnDisk({ "run.json": "" })["run.json"];
    await run(paths, { save, method: "dcca", ...SMALL });
    const both = await apply(save, "--view", paths[2], "--view", `lipid=${paths[1]}`);
    expect(both.header).toEqual(["id", "lipid1", "lipid2", "scan1", "scan2"]);
    const scan = (await apply(save, "--view", paths[2])).rows.flatMap((row) => row.slice(1).map(Number));
    expectClose(
      both.rows.toReversed().flatMap((row) => row.slice(3).map(Number)),
      scan,
      1e-9,
    );
    const text = readFileSync(save, "utf8");
    expectClose(await throughOnnx(await readRun(text), "dcca", 2, VIEWS[2]), scan, 1e-5);
    expectClose((await (await openModel(text)).transform("scan", VIEWS[2])).flat(), scan, 1e-8);
    await expect(apply(save, "--x", paths[0])).rejects.toThrow(
      'no view called "x". Its views are "gene", "lipid", "scan"',
    );
  });

  test("the copied command repeats the run", () => {
    expect(
      commandFor(
        { dataset: "own", view: "a#X{1}/b c/d", k: "2" },
        { x: "v.mat", y: "b.csv", "view-3": "d.csv", metadata: "m.csv" },
      ),
    ).toBe('dcca-lab run --view "a=v.mat#X{1}" --view "b c=b.csv" --view d=d.csv --metadata m.csv --k 2');
  });
});

test.each(["cca", "dcca"])("two views through --view give what --x and --y give, for %s", async (method) => {
  const [x, y] = files();
  const settings = { "id-column": "id", method, ...SMALL, verdict: true };
  const [named, plain] = [await runWith({ view: [x, y], ...settings }), await runWith({ x, y, ...settings })];
  expect([named.correlations, named.verdict.methods, named.answer]).toEqual([
    plain.correlations,
    plain.verdict.methods,
    plain.answer,
  ]);
  expect([named.variance.lipid, plain.pairs[0].views]).toEqual([plain.variance.y, ["x", "y"]]);
});

test("a path that exists is taken whole, and any other is parted at its first = and last #", () => {
  const whole = filesOnDisk({ "a=b#c.csv": "" })["a=b#c.csv"];
  expect(viewFileOf(whole)).toMatchObject({ name: "a_b_c", path: whole, part: "" });
  expect(viewFileOf(`n=${whole}#Sheet 2`)).toMatchObject({ name: "n", path: whole, part: "Sheet 2" });
  expect(viewFileOf("data.mat#X{2}")).toMatchObject({ name: "X{2}", path: "data.mat", part: "X{2}" });
  const views = [
    { name: "a", part: 'obsm/"pca"' },
    { name: "b", part: "" },
  ];
  expect(NAMED_VIEWS.parse(NAMED_VIEWS.format(views))).toEqual(views);
});

test.each([
  [
    ([a]) => ({ view: Array.from({ length: 9 }, (_, i) => `v${i}=${a}`) }),
    "There are 9 views, and the lab takes at most 8",
  ],
  [([a, b]) => ({ view: [a, b, `gene=${b}`] }), 'Two views are called "gene"'],
  [([a, b]) => ({ view: [a, `metadata=${b}`] }), 'cannot be called "metadata"'],
  [([a]) => ({ view: [a] }), "only one view"],
  [([a, b]) => ({ view: [a, b], x: a }), "--x cannot be used with --view"],
  [(view) => ({ view, hidden: "8/16" }), "--hidden has 2 values, and there are 3 views"],
  [([x, y]) => ({ x, y, ridge: "1/2/3" }), "--ridge has 3 values, and there are 2 views"],
  [(view) => ({ view, vary: "ridge", values: "1 1/2" }), "ridge has 2 values, and there are 3 views"],
  [(view) => ({ view, "view-test": view.slice(1) }), "Each view needs one --view-test"],
  [() => ({ dataset: "mnist-quarters", preset: "paper" }), "from the preset paper, and there are 4 views"],
])("refusal %# names its cause", async (settings, words) => {
  await expect(runWith(settings(files()))).rejects.toThrow(words);
});

test("the library and a link refuse a wrong count too", async () => {
  const views = { a: VIEWS[0], b: VIEWS[1], c: VIEWS[2] };
  await expect(fit({ views }, { ridge: [1, 2] })).rejects.toThrow(
    "ridge has 2 values, and there are 3 views",
  );
  await expect(fit({ views: { ...views, "d/e": VIEWS[0] } })).rejects.toThrow("cannot name a view");
  expect(parseLink("#hidden=8/8/8").problems).toEqual([expect.stringContaining("there are 2 views")]);
});

test("the quarters preset reaches 13.5 of 20 on test", { tags: "slow" }, async () => {
  expect((await runWith({ preset: "quarters" })).total.test).toBeGreaterThan(13.5);
});
