import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Matrix, solve } from "ml-matrix";
import { InferenceSession, Tensor } from "onnxruntime-web";
import Papa from "papaparse";
import { describe, expect, test, vi } from "vitest";
import { predict, readRun } from "../../tests/applying";
import { host } from "../../tests/backends";
import { csv } from "../../tests/file-writers";
import { filesOnDisk, runWith } from "../../tests/user-files";
import { clustered } from "../analysis/downstream/clustering";
import { Gate } from "../common/gate";
import { fitWith } from "../library/fit";
import { open } from "../library/model";
import { matrixOf } from "../math/matrix";
import { Random } from "../math/random";
import { mean } from "../math/statistics";
import { predictorOnnx } from "../saving/onnx";
import { writeOutFolder } from "./out-folder";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

const fit = fitWith(() => host);
const CLASSES = ["ant", "bee", "cat"];

/** The views share a strong cause that the outcome lacks. Their second and third columns tell the classes apart. */
function study(rows = 150, seed = 1) {
  const random = new Random(seed);
  const kind = Array.from({ length: rows }, (_, row) => CLASSES[[0, 0, 0, 1, 1, 2][row % 6]]);
  const cause = kind.map(() => 5 * random.normal());
  const [gene, lipid] = [0, 1].map(() =>
    kind.map((each, i) =>
      [cause[i], 3 * (each === "bee"), 3 * (each === "cat"), 0, 0, 0].map((value) => value + random.normal()),
    ),
  );
  return {
    views: { gene, lipid },
    metadata: { kind, size: gene.map((row, i) => 100 + 10 * (row[1] + lipid[i][2]) + random.normal()) },
  };
}

const DATA = study();
const table = (name, rows, ids = rows.map((_, i) => `S${i}`)) =>
  csv([["id", ...rows[0].map((_, j) => `${name}${j + 1}`)], ...rows.map((row, i) => [ids[i], ...row])]);

function onDisk({ views, metadata } = DATA, more = {}) {
  const details = csv([
    ["id", ...Object.keys(metadata)],
    ...metadata.kind.map((_, i) => [`S${i}`, ...Object.values(metadata).map((cells) => cells[i])]),
  ]);
  const paths = filesOnDisk({
    ...Object.fromEntries(Object.entries(views).map(([name, rows]) => [`${name}.csv`, table(name, rows)])),
    "details.csv": details,
    ...more,
  });
  const at = (name) => join(dirname(paths["details.csv"]), name);
  const run = (settings) =>
    runWith({
      view: Object.keys(views).map((name) => at(`${name}.csv`)),
      metadata: at("details.csv"),
      "id-column": "id",
      outcome: "kind",
      ...settings,
    });
  return { at, run };
}

const near = (rows, digits = 6) => rows.map((row) => row.map((value) => expect.closeTo(value, digits)));
const SMALL = { hidden: "8", optimizer: "lbfgs", iterations: 25 };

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

describe("predicting", () => {
  const NEW = study(12, 2);

  test("each sample is predicted from the views that it has, and a far-out one is flagged", async () => {
    const { gene, lipid } = NEW.views;
    const ids = (first, last) => Array.from({ length: last - first }, (_, i) => `N${first + i}`);
    const { at, run } = onDisk(DATA, {
      "g.csv": table(
        "gene",
        gene.slice(0, 8).with(
          1,
          gene[1].map((value) => 1000 * value),
        ),
        ids(0, 8),
      ),
      "l.csv": table("lipid", lipid.slice(4).reverse(), ids(4, 12).reverse()),
    });
    await run({ save: at("run.json"), folds: 5 });
    const both = await predict(at("run.json"), `--view=gene=${at("g.csv")}`, `--view=lipid=${at("l.csv")}`);
    expect(both.header).toEqual(["id", "kind", ...CLASSES, "far_out"]);
    expect(both.ids).toEqual([...ids(0, 8), ...ids(8, 12).reverse()]);
    expect(both.rows.filter((row) => row[5] === "1").map(([id]) => id)).toEqual(["N1"]);
    expect(both.told).toMatch(/1 row lies far outside the training rows: "N1"/);
    expect(
      both.rows.filter(([id, kind]) => kind === NEW.metadata.kind[id.slice(1)]).length,
    ).toBeGreaterThanOrEqual(10);
    for (const row of both.rows) expect(row.slice(2, 5).reduce((a, b) => a + Number(b), 0)).toBeCloseTo(1, 8);
    const alone = await predict(at("run.json"), `--view=lipid=${at("l.csv")}`);
    expect(alone.rows[0]).toEqual(both.rows[8].slice(0, 5));
    expect(alone.rows.at(-1)).not.toEqual(both.rows[4].slice(0, 5));
  });

  test.each([{}, { covariates: "size" }])(
    "with ridge 0 and every component, y from x is least squares: %o",
    async (settings) => {
      const [x, y] = [
        DATA.views.gene,
        DATA.views.lipid.map((row) => row.slice(0, 4).map((value, j) => 50 * j + (j + 1) * value)),
      ];
      const model = await fit(x, y, { split: "100/0/0", ridge: 0, ...settings }, { metadata: DATA.metadata });
      const design = (rows, { size }) =>
        new Matrix(rows.map((row, i) => [1, ...row, ...(settings.covariates ? [size[i]] : [])]));
      const expected = design(NEW.views.gene, NEW.metadata).mmul(
        solve(design(x, DATA.metadata), new Matrix(y)),
      );
      expect((await model.predict({ x: NEW.views.gene }, { metadata: NEW.metadata })).values).toEqual(
        near(expected.to2DArray()),
      );
    },
  );

  test("a run of an earlier release predicts once its files are given, and not with others", async () => {
    for (const release of ["693a789", "d0ac2cd"]) {
      const args = [
        `tests/released/${release}/run.json`,
        "--x=tests/released/x.csv",
        "--metadata=tests/released/samples.csv",
      ];
      const given = (...names) => names.map((name) => `--files=tests/released/${name}.csv`);
      await expect(predict(...args)).rejects.toThrow(/needs the files that it was trained on/);
      const { header, rows } = await predict(...args, ...given("x", "y", "samples"));
      expect(readFileSync("tests/released/y.csv", "utf8").split("\n")[0]).toContain(header.at(-1));
      expect(rows.length).toBeGreaterThan(20);
      await expect(
        predict(
          ...args,
          `--files=${filesOnDisk({ other: table("gene", DATA.views.gene) }).other}`,
          ...given("y", "samples"),
        ),
      ).rejects.toThrow(/not the rows/);
    }
  });

  test("a view comes back in its own units, or the units are said", async () => {
    const counts = Object.fromEntries(
      Object.entries(DATA.views).map(([name, rows]) => [
        name,
        rows.map((row) => row.map((value) => Math.round(500 * Math.exp(value / 8)))),
      ]),
    );
    const predicted = async (transform) =>
      (await fit({ views: counts }, { transform, k: 3 })).predict({ gene: counts.gene });
    for (const transform of ["log1p", "rank-normal"]) {
      const { values } = await predicted(transform);
      expect(mean(values.map(([first], i) => Math.abs(Math.log(first / counts.lipid[i][0]))))).toBeLessThan(
        0.2,
      );
    }
    expect((await predicted("clr")).diagnostics[0].message).toMatch(/centred log-ratios, and not as counts/);
  });

  test.each([
    ["outcome", {}],
    [1, { transform: "rank-normal" }],
    [1, { covariates: "size" }],
  ])("ONNX Runtime predicts what the lab does: %s %o", async (target, settings) => {
    const model = await fit(DATA, { outcome: "kind", ...settings });
    const views = target === "outcome" ? NEW.views : { gene: NEW.views.gene };
    const session = await InferenceSession.create(
      predictorOnnx(await readRun(model.save()), "cca", [...Object.keys(views).keys()], target),
    );
    const inputs = { ...views, covariates: NEW.metadata.size.map((size) => [size]) };
    const [{ data }] = Object.values(
      await session.run(
        Object.fromEntries(
          session.inputMetadata.map(({ name, type }) => [
            name,
            new Tensor(type, inputs[name].flat(), [12, inputs[name][0].length]),
          ]),
        ),
      ),
    );
    const { values } = await model.predict(views, {
      metadata: NEW.metadata,
      target: target === 1 ? "lipid" : undefined,
    });
    expect([[...data]]).toEqual(near([values.flat()], 4));
  });

  test("an opened run predicts as it did, and reports once it has its data", async () => {
    const model = await fit(DATA, { outcome: "kind", folds: 5 });
    const opened = await open(model.save());
    expect(await opened.predict(NEW.views)).toEqual(await model.predict(NEW.views));
    await expect(opened.report()).rejects.toThrow(/Give them to open/);
    await expect(opened.predict({ gene: NEW.views.gene }, { target: "gene" })).rejects.toThrow(
      /cannot be given too/,
    );
    expect(await model.report()).toContain(
      `Balanced accuracy is ${Math.round(100 * model.result.prediction.balancedAccuracy)}%`,
    );
    await expect((await open(model.save(), study(150, 3))).report()).rejects.toThrow(/not the rows/);
    expect(await (await open(model.save(), DATA)).report()).toContain("<h2>Features</h2>");
  });

  test("clusters are matched to labels one to one", async () => {
    const labels = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2];
    const at = (places) =>
      clustered(
        matrixOf(12, 1, (row) => 10 * places[row] + row / 100),
        labels,
        1,
        new Gate(),
      );
    expect(await at(labels.map((label) => (label + 1) % 3))).toMatchObject({
      accuracy: expect.closeTo(1),
      nmi: expect.closeTo(1),
    });
    expect(await at([0, 0, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2])).toMatchObject({
      accuracy: expect.closeTo(0.5),
      nmi: expect.closeTo(0.6475, 3),
    });
  });
});

describe("--out", () => {
  const RESULTS = Object.fromEntries(
    ["report.html", "result.json", "run.json", "components.csv", "features.csv"].map((name) => [
      name,
      "first",
    ]),
  );
  const contents = (folder) =>
    Object.fromEntries(
      readdirSync(folder, { recursive: true })
        .sort()
        .map((name) => [name, name === "figures" || readFileSync(join(folder, name), "utf8")]),
    );

  test("names with markup and control characters leave every figure well formed and self-contained", async () => {
    const { at, run } = onDisk();
    writeFileSync(at("gene.csv"), table("gene", DATA.views.gene).replace("gene2", "<b>\u0001&\u001b"));
    const result = await run({ method: "scca", keep: 3, out: at("a/b") });
    expect(JSON.parse(readFileSync(at("a/b/result.json"), "utf8"))).toEqual(result);
    const figures = readdirSync(at("a/b/figures"));
    expect(figures).toEqual(expect.arrayContaining(["correlations.svg", "links.svg", "shared-space.svg"]));
    for (const name of figures)
      expect(readFileSync(at(`a/b/figures/${name}`), "utf8").trim()).not.toMatch(/\p{Cc}|var\(|<b>/u);
    expect(readFileSync(at("a/b/figures/links.svg"), "utf8")).toContain("&lt;b&gt;");
  });

  test("it replaces its own files, and never one that it did not write or that was edited", async () => {
    const { at, run } = onDisk();
    mkdirSync(at("out/figures"), { recursive: true });
    writeFileSync(at("out/figures/a.svg"), "mine");
    writeOutFolder(
      at("out"),
      RESULTS,
      new Map([
        ["a", "first"],
        ["b", "first"],
      ]),
    );
    writeOutFolder(at("out"), { ...RESULTS, "run.json": "second" }, new Map([["a", "second"]]));
    expect(contents(at("out/figures"))).toEqual({ "a.svg": "mine", "a.2.svg": "second" });
    writeFileSync(at("out/report.html"), "edited");
    const before = contents(at("out"));
    await expect(run({ out: at("out") })).rejects.toThrow(/would overwrite .*report.html/);
    await expect(run({ out: at("gene.csv") })).rejects.toThrow(/to be a folder/);
    expect(contents(at("out"))).toEqual(before);
  });

  test("a failure at any step leaves the folder as it was", async () => {
    const [{ at }, { renameSync }, { renameSync: real }] = [
      onDisk(),
      await import("node:fs"),
      await vi.importActual("node:fs"),
    ];
    writeOutFolder(at("out"), RESULTS, new Map([["a", "first"]]));
    const before = contents(at("out"));
    for (const [folder, step] of [
      ["out", 0],
      ["out", 5],
      ["out", 9],
      ["new/out", 3],
    ]) {
      for (let i = 0; i < step; i++) renameSync.mockImplementationOnce(real);
      renameSync.mockImplementationOnce(() => {
        throw Object.assign(new Error(), { code: "ENOSPC" });
      });
      expect(() => writeOutFolder(at(folder), { ...RESULTS, "run.json": "second" }, new Map())).toThrow(
        /cannot be written \(ENOSPC/,
      );
    }
    expect(contents(at("out"))).toEqual(before);
    expect(existsSync(at("new"))).toBe(false);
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
