/** Saving a run, and using it on rows again: through `apply`, and through ONNX Runtime. */
import { readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { apply, readRun as read, throughOnnx as onnx } from "../../tests/applying";
import { csv, npy } from "../../tests/file-writers";
import { expectClose } from "../../tests/matrices";
import { filesOnDisk, runWith } from "../../tests/user-files";
import { linkedRows, named, omicsStudy } from "../../tests/simulated-studies";
import { columnDots, unitColumns } from "../math/matrix";

const [X, Y] = linkedRows(1, 300, [6, 5], 3).map((rows) =>
  rows.map((row) => row.map((value, j) => Math.fround(10 * j + value * (j + 1)))),
);
const FILES = { x: csv(named("a", X)), y: csv(named("b", Y)) };

async function saved(files, settings) {
  const { save, ...paths } = filesOnDisk({ ...files, save: "" });
  const result = await runWith({
    ...paths,
    split: "100/0/0",
    k: 3,
    iterations: 15,
    "weight-decay": 0.001,
    save,
    ...settings,
  });
  return { ...paths, save, result };
}

const correlations = ({ x, y }) => columnDots(unitColumns(x), unitColumns(y));

const throughOnnx = async (path, method, ...inputs) =>
  onnx(await read(readFileSync(path)), method, 0, ...inputs);

test.each([
  { method: "cca" },
  { method: "scca", sparsity: 0.6 },
  { method: "kcca" },
  { method: "kcca", kernel: "poly", degree: 3, landmarks: 280 },
  ...["cube-root", "tanh", "sigmoid", "relu"].map((activation) => ({
    method: "dcca",
    activation,
    hidden: "9,7/8",
  })),
  { method: "dcca", optimizer: "adam", epochs: 3 },
  { method: "dcca", objective: "infonce", optimizer: "adam", epochs: 3, dropout: 0.1 },
])("%o: apply gives the run's correlations, and ONNX Runtime the same components", async (settings) => {
  const { x, y, save, result } = await saved(FILES, settings);
  const applied = await apply(save, "--x", x, "--y", y);
  expectClose(correlations(applied), result.correlations.train, 1e-4);
  expectClose(columnDots(applied.x, applied.x), [299, 299, 299], 1e-3);
  expectClose(await throughOnnx(save, settings.method, X), applied.x, 1e-5);
});

test.each(["cca", "scca", "kcca", "dcca"])(
  "%s on wide, transposed, logged data with covariates is reproduced too",
  async (method) => {
    const { x, y, metadata, save, result } = await saved(
      omicsStudy({ biology: 1, genes: 300, samples: 60 }),
      {
        method,
        transpose: "yes/no",
        "id-column": "sample",
        covariates: "batch",
        transform: "log1p",
        "top-features": 100,
        ridge: 1,
      },
    );
    const applied = await apply(save, "--x", x, "--y", y, "--metadata", metadata);
    expectClose(correlations(applied), result.correlations.train, 1e-4);
    expect(applied.rows[0][0]).toBe("P1");
    await expect(apply(save, "--x", x)).rejects.toThrow('covariate "batch"');
  },
);

test("the ONNX model takes logs, fills blanks and takes out covariates", async () => {
  const rows = X.map((row, i) => row.map((value, j) => (i === j ? NaN : Math.abs(value))));
  const ages = X.map(([first], i) => [Math.fround(first + (i % 17) / 4)]);
  const files = {
    ...FILES,
    x: csv([[...named("a", X)[0], "age"], ...rows.map((row, i) => [...row, ...ages[i]])]),
  };
  const { x, save } = await saved(files, {
    method: "cca",
    covariates: "age",
    transform: "log1p/none",
    missing: "mean",
  });
  expectClose(await throughOnnx(save, "cca", rows, ages), (await apply(save, "--x", x)).x, 1e-5);
});

test("linear CCA's raw coefficients, on the file's own values, give its components", async () => {
  const { x, save, result } = await saved(FILES, { method: "cca" });
  const { raw } = result.coefficients.x;
  const step = raw.reduce((total, [weight], j) => total + weight * (X[1][j] - X[0][j]), 0);
  const { rows } = await apply(save, "--x", x);
  expect(rows[1][0] - rows[0][0]).toBeCloseTo(step, 7);
});

describe("apply", () => {
  test("matches columns by name, keeps ids as text, and names what is absent", async () => {
    const { x, save } = await saved(FILES);
    const ids = ["id", "=1+1", "007"];
    const files = filesOnDisk({
      turned: csv(named("a", X.slice(0, 2)).map((row, i) => [ids[i], ...row.toReversed()])),
      short: csv(named("a", X).map((row) => row.slice(1))),
      bare: npy(X),
    });
    const [all, turned] = [await apply(save, "--x", x), await apply(save, "--x", files.turned)];
    expect(turned.header).toEqual(["id", "x1", "x2", "x3"]);
    expect(turned.rows).toEqual([
      ["'=1+1", ...all.rows[0]],
      ["007", ...all.rows[1]],
    ]);
    expect((await apply(save, "--x", files.bare)).rows).toEqual(all.rows);
    await expect(apply(save, "--x", files.short)).rejects.toThrow('lacks columns that this run has: "a1"');
  });

  test("finds the id of a file with no header, and never takes a feature for one", async () => {
    const keyed = (stem, rows) => named(stem, rows).map((row, i) => [i === 0 ? "who" : `s${i}`, ...row]);
    const { x, y, save } = await saved({ x: csv(keyed("a", X)), y: csv(keyed("b", Y)) }, { "id-column": 1 });
    const files = filesOnDisk({
      bare: csv(keyed("a", X).slice(1).reverse()),
      turned: csv(keyed("a", X).map((row) => row.toReversed())),
    });
    const { rows } = await apply(save, "--x", x, "--y", y);
    expect((await apply(save, "--x", files.bare, "--y", y)).rows).toEqual(rows.toReversed());
    expect((await apply(save, "--x", files.turned, "--y", y)).rows).toEqual(rows);
  });

  test("keeps windows within the groups of a third table", async () => {
    const metadata = csv([["who"], ...X.map((_, i) => [`s${Math.floor(i / 10)}`])]);
    const paths = await saved({ ...FILES, metadata }, { "group-column": "who", context: 3 });
    const applied = await apply(paths.save, "--x", paths.x, "--y", paths.y, "--metadata", paths.metadata);
    expect(applied.rows).toHaveLength(240);
    expectClose(correlations(applied), paths.result.correlations.train, 1e-4);
  });

  test.each([
    ["linear", "cca"],
    ["kernel", "kcca"],
    ["deep", "dcca"],
  ])("gives what it always gave for format 1's %s run", async (name, method) => {
    const { x, y } = await apply(
      `tests/saved/format-1-${name}.json`,
      "--x",
      "tests/saved/rows.csv",
      "--y",
      "tests/saved/rows.csv",
    );
    const { fit } = await read(readFileSync(`tests/saved/format-1-${name}.json`));
    expectClose(correlations({ x, y }), fit.state.scores[method].train, 1e-4);
  });
});

describe("a run's file", () => {
  const text = readFileSync("tests/saved/format-1-deep.json", "utf8");

  test("is refused if cut short or changed anywhere", async () => {
    for (let at = 1; at < text.length - 2; at += 97) {
      await expect(read(text.slice(0, at))).rejects.toMatchObject({ kind: "bad-input" });
      await expect(read(`${text.slice(0, at)}~${text.slice(at + 1)}`)).rejects.toMatchObject({
        kind: "bad-input",
      });
    }
  });

  test("is refused if newer, and opens if only laid out afresh", async () => {
    await expect(read(text.replace('"version":1', '"version":4'))).rejects.toThrow("newer DCCA Lab");
    expect(await read(JSON.stringify(JSON.parse(text), null, 2))).toEqual(await read(text));
  });
});

describe("--save", () => {
  test("replaces neither an input reached through a link, nor a file that is not a saved run", async () => {
    const { notes, ...paths } = filesOnDisk({ ...FILES, notes: "my notes" });
    symlinkSync(paths.x, `${notes}.link`);
    await expect(runWith({ ...paths, x: `${notes}.link`, save: paths.x })).rejects.toThrow(
      "overwrite your data",
    );
    await expect(runWith({ ...paths, save: `${notes}.link` })).rejects.toThrow("overwrite your data");
    await expect(runWith({ ...paths, save: notes })).rejects.toThrow("not a saved run");
    expect([readFileSync(paths.x, "utf8"), readFileSync(notes, "utf8")]).toEqual([FILES.x, "my notes"]);
  });

  test("replaces an earlier saved run", async () => {
    const { x, y, save } = await saved(FILES, { method: "cca" });
    await runWith({ x, y, save, k: 1 });
    expect((await read(readFileSync(save))).settings.k).toBe(1);
  });
});
