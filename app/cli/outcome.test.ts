import { existsSync, readFileSync } from "node:fs";
import { Matrix, solve } from "ml-matrix";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { readRun } from "../../tests/applying";
import { fit, CLASSES, DATA, table, onDisk, near, SMALL } from "../../tests/outcome-study";
import { filesOnDisk, runWith } from "../../tests/user-files";
import { Random } from "../math/random";
import { mean } from "../math/statistics";

describe("a guided fit", () => {
  test.each(["cca", "scca", "kcca", "dcca"])(
    "%s predicts classes and numbers, from two views and from one",
    async (method) => {
      const settings = { method, backend: "cpu", ...(method === "dcca" && SMALL) };
      const { result } = await fit(DATA, { ...settings, outcome: "kind" });
      expect(result).toMatchObject({
        k: 2,
        features: { gene: 6, lipid: 6 },
        prediction: { classes: CLASSES, p: 0.002 },
      });
      expect(result.pairs).toHaveLength(1);
      expect(result.prediction.balancedAccuracy).toBeGreaterThan(0.85);
      expect(result.prediction.confusion.map((row) => row.reduce((a, b) => a + b))).toEqual([15, 10, 5]);
      expect((await fit(DATA, { ...settings, outcome: "size" })).result.prediction.r2).toBeGreaterThan(0.6);
      const single = await fit(
        { ...DATA, views: { gene: DATA.views.gene } },
        { ...settings, outcome: "kind", k: 5 },
      );
      expect(single.result).toMatchObject({
        k: 2,
        views: [{ name: "gene" }],
        pairs: [{ views: ["gene", "outcome"] }],
      });
      expect(single.result.prediction.balancedAccuracy).toBeGreaterThan(0.7);
    },
  );

  test("with one view and a number, it is the multiple regression", async () => {
    const { gene } = DATA.views;
    const model = await fit({ ...DATA, views: { gene } }, { outcome: "size", split: "100/0/0" });
    const design = new Matrix(gene.map((row) => [1, ...row]));
    expect((await model.predict({ gene })).values).toEqual(
      near(design.mmul(solve(design, Matrix.columnVector(DATA.metadata.size))).to2DArray()),
    );
    expect(model.result.diagnostics.map(({ code }) => code)).toContain("guided-untested");
    expect(await model.report()).toContain("This report plots no single sample.");
  });

  test.each(["cca", "scca", "kcca", "dcca"])(
    "changing the test rows' outcomes changes nothing that %s learns",
    async (method) => {
      const part = DATA.metadata.kind.map((_, row) => (row < 90 ? "train" : row < 120 ? "dev" : "test"));
      const learned = async (kind) => {
        const model = await fit(
          { ...DATA, metadata: { kind, part } },
          {
            method,
            backend: "cpu",
            outcome: "kind",
            "split-column": "part",
            ...(method === "dcca" && { ...SMALL, patience: 5 }),
          },
        );
        const { encoders, predictors } = JSON.parse(model.save());
        return { encoders, predictors };
      };
      const { kind } = DATA.metadata;
      expect(await learned(kind.map((each, row) => (row < 120 ? each : CLASSES[row % 3])))).toEqual(
        await learned(kind),
      );
    },
  );

  test("an unrelated outcome stays at chance, although the training rows are separated", async () => {
    const accuracies = [];
    for (const seed of [1, 2, 3, 4]) {
      const random = new Random(seed);
      const wide = Array.from({ length: 60 }, () => Array.from({ length: 2000 }, () => random.normal()));
      const model = await fit(
        { views: { wide }, metadata: { kind: wide.map((_, row) => CLASSES[row % 2]) } },
        { outcome: "kind", folds: 5 },
      );
      expect(model.result.total.train).toBeGreaterThan(0.95);
      accuracies.push(model.result.prediction.balancedAccuracy);
    }
    expect(Math.abs(mean(accuracies) - 0.5)).toBeLessThan(0.1);
  });

  test("shuffled pairs break the link with the outcome too", async () => {
    for (const views of [DATA.views, { gene: DATA.views.gene }]) {
      const { prediction } = (
        await fit({ ...DATA, views }, { outcome: "kind", folds: 5, "shuffle-pairs": "yes" })
      ).result;
      expect(prediction.balancedAccuracy).toBeLessThan(0.5);
    }
  });

  test("every fold keeps the classes in proportion, and the saved model has every row and their median ridge", async () => {
    const { at, run } = onDisk();
    const result = await run({ folds: 5, out: at("out") });
    const rows = Papa.parse(readFileSync(at("out/components.csv"), "utf8").trim(), { header: true }).data;
    expect(rows.map(({ id }) => id)).toEqual(DATA.metadata.kind.map((_, i) => `S${i}`));
    for (const fold of [1, 2, 3, 4, 5])
      expect(
        CLASSES.map(
          (kind) => rows.filter(({ split, label }) => split === `fold ${fold}` && label === kind).length,
        ),
      ).toEqual([15, 10, 5]);
    const saved = await readRun(readFileSync(at("out/run.json")));
    expect(saved.shape.rows).toEqual({ train: 150, dev: 0, test: 0 });
    expect(saved.settings["linear-ridge"][0]).toBe(
      result.folds.map(({ settings }) => parseFloat(settings["linear-ridge"])).sort((a, b) => a - b)[2],
    );
    expect(saved.fit.state.scores.cca.test).toEqual(result.correlations.test);
  });

  test("keep sets the signature's size, in the JSON and in the table", async () => {
    const { at, run } = onDisk();
    const { signature, loadings } = await run({ method: "scca", keep: "2/3", out: at("out") });
    expect(Object.values(signature).map((components) => components.map(({ length }) => length))).toEqual([
      [2, 2],
      [3, 3],
    ]);
    expect(signature.gene.map(([{ feature }]) => feature).sort()).toEqual(["gene2", "gene3"]);
    expect(loadings.lipid[1].filter(({ kept }) => kept)).toHaveLength(3);
    const { data, meta } = Papa.parse(readFileSync(at("out/features.csv"), "utf8").trim(), {
      header: true,
      dynamicTyping: true,
    });
    expect(meta.fields).toEqual([
      "view",
      "component",
      "feature",
      "weight",
      "kept",
      "loading",
      "low",
      "high",
      "selected",
    ]);
    expect(data).toHaveLength(24);
    for (const { view, component, feature, weight, kept } of data) {
      const listed = signature[view][component - 1].find((each) => each.feature === feature);
      expect([weight, kept]).toEqual([expect.closeTo(listed?.weight ?? 0, 8), Number(Boolean(listed))]);
    }
  });

  test("an outcome that is a feature, or cannot be learned, is refused", async () => {
    const refused = (change, settings = {}) =>
      expect(fit({ ...DATA, ...change }, { outcome: "kind", ...settings })).rejects;
    const { kind, size } = DATA.metadata;
    const beside = (cell) => ({ views: { gene: DATA.views.gene.map((row, i) => [...row, cell(i)]) } });
    await refused(beside((i) => CLASSES.indexOf(kind[i]) ** 2)).toThrow(/is also a feature: "column 7"/);
    await refused(
      beside((i) => 3 - 2 * size[i]),
      { outcome: "size" },
    ).toThrow(/is also a feature/);
    await refused({}, { covariates: "kind" }).toThrow(/Give it one role/);
    await refused({ metadata: { kind: kind.map(() => "ant") } }).toThrow(/nothing to predict/);
    await refused({ metadata: { kind: kind.map((_, i) => `S${i}`) } }).toThrow(/Classes have to repeat/);
    await refused({ views: { gene: DATA.views.gene } }, { outcome: undefined }).toThrow(/only one view/);
    const { x } = filesOnDisk({ x: table("gene", DATA.views.gene) });
    await expect(runWith({ x, outcome: "gene2", "x-columns": "2-5" })).rejects.toThrow(
      /also listed as a feature/,
    );
  });

  test("missing outcomes are left out, and a rare class is kept, each with a word", async () => {
    const kind = DATA.metadata.kind.map((each, row) => (row < 3 ? null : row < 5 ? "dog" : each));
    const { result } = await fit({ ...DATA, metadata: { kind } }, { outcome: "kind", folds: 5 });
    expect(result.rows.dropped).toBe(3);
    expect(result.prediction).toMatchObject({ rows: 147, classes: [...CLASSES, "dog"] });
    expect(result.diagnostics).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ code: "missing-outcomes", count: 3 }),
        expect.objectContaining({ code: "rare-classes", classes: ["dog"] }),
      ]),
    );
  });
});

const TCGA = "../shared/data/tcga";

test.skipIf(!existsSync(TCGA)).each(["cca", "scca"])(
  "on the TCGA tables, %s has a balanced error of at most 0.06",
  { tags: "slow", timeout: 600_000 },
  async (method) => {
    const errors = [];
    for (const seed of [1, 2, 3, 4, 5]) {
      const view = ["mrna", "mirna", "protein"].map((name) => `${TCGA}/${name}.csv`);
      const { prediction } = await runWith({
        view,
        metadata: `${TCGA}/subtype.csv`,
        "id-column": "sample",
        outcome: "subtype",
        folds: 5,
        method,
        seed,
      });
      errors.push(1 - prediction.balancedAccuracy);
    }
    expect(mean(errors)).toBeLessThanOrEqual(0.06);
  },
);
