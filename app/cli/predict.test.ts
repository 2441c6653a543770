import { readFileSync } from "node:fs";
import { Matrix, solve } from "ml-matrix";
import { InferenceSession, Tensor } from "onnxruntime-web";
import { describe, expect, test } from "vitest";
import { predict, readRun } from "../../tests/applying";
import { fit, CLASSES, study, DATA, table, onDisk, near } from "../../tests/outcome-study";
import { filesOnDisk } from "../../tests/user-files";
import { clustered } from "../analysis/downstream/clustering";
import { Gate } from "../common/gate";
import { open } from "../library/model";
import { matrixOf } from "../math/matrix";
import { mean } from "../math/statistics";
import { predictorOnnx } from "../saving/onnx";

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
