import { expect, test } from "vitest";
import { host } from "../../tests/backends";
import { npy } from "../../tests/file-writers";
import { expectClose } from "../../tests/matrices";
import { runOn } from "../../tests/user-files";
import { linkedRows } from "../../tests/simulated-studies";
import { released } from "../../tests/released";
import { columnDots, rowOf, unitColumns } from "../math/matrix";
import { fitWith } from "./fit";
import { open } from "./model";

const [X, Y] = linkedRows(1, 200, [6, 5]);
const SETTINGS = { method: "dcca", k: 2, hidden: "8,4", iterations: 5, backend: "cpu" };
const fit = (...args) => fitWith(() => host)(...args);
const packed = (rows) => ({
  values: Float64Array.from(rows.flat()),
  rows: rows.length,
  cols: rows[0].length,
});

test.each([SETTINGS, { split: "100/0/0", backend: "cpu" }, { folds: 3, verdict: true, backend: "cpu" }])(
  "the result of %o is what the command prints, from rows or from a typed array",
  async (settings) => {
    const printed = await runOn({ x: npy(X), y: npy(Y) }, settings);
    expect((await fit(X, Y, settings)).result).toEqual(printed);
    expect((await fit(packed(X), packed(Y), settings)).result).toEqual(printed);
  },
);

test("transform gives the components that the result scores, in the form that it was given", async () => {
  const model = await fit(X, Y, { ...SETTINGS, hidden: [8, 4], split: "100/0/0" });
  const [u, v] = [await model.transform("x", packed(X)), await model.transform("y", packed(Y))];
  expectClose(columnDots(unitColumns(u), unitColumns(v)), model.result.correlations.train, 1e-4);
  expect(await model.transform("x", [X[3]])).toEqual([[...rowOf(u, 3)]]);
  await expect(model.transform("x", Y)).rejects.toThrow("has 5 columns, and this run had 6");
});

test("progress rises to 1, and an abort rejects with the signal's reason", async () => {
  const seen = [];
  await fit(X, Y, SETTINGS, { onProgress: (each) => seen.push(each) });
  expect(seen.map(({ iteration }) => iteration)).toEqual([1, 2, 3, 4, 5]);
  expect(seen.at(-1)).toMatchObject({ progress: 1, message: "Finished" });

  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort("enough") };
  await expect(fit(X, Y, SETTINGS, options)).rejects.toBe("enough");
  await expect(fit(X, Y, SETTINGS, options)).rejects.toBe("enough");
});

test("a released file opens, with the result that it holds", async () => {
  expect((await open(released("run.json"))).result).toMatchObject({
    method: "dcca",
    k: 3,
    rows: { train: 72 },
    features: { x: 4, y: 3 },
  });
});

test.each([
  [[X.with(4, [1, 2]), Y], "x has 2 values in row 5, and 6 in row 1"],
  [[X, Y.with(0, ["1", 2, 3, 4, 5])], 'y holds "1" in row 1, column 1'],
  [[X, Y.slice(1)], "x has 200 rows and y has 199"],
  [[{ ...packed(X), rows: 3 }, Y], "3 rows of 6 need 18"],
  [[X.flat(), Y], "each row must be an array"],
  [[X, undefined], "y must be an array of rows"],
  [[X, Y, { hiden: 4 }], 'no setting called "hiden"'],
  [[X, Y, { preset: "tiny" }], "is a recipe for MNIST"],
  [[X, Y, { transpose: true }], "fit takes arrays"],
  [[X, Y, { verdict: "maybe" }], "not a valid value for verdict"],
  [[X, Y, "k=2"], "must each be an object"],
  [[X, Y, {}, { metadata: { age: [1, 2] } }], "a cell for each of the 200 rows"],
])("bad input %# is refused with its cause", async (args, message) => {
  await expect(fit(...args)).rejects.toThrow(message);
});

const correlation = (u, v) => columnDots(unitColumns(packed(u)), unitColumns(packed(v)))[0];

test("a covariate comes with the metadata, and no other column is taken for it", async () => {
  const settings = { k: 1, split: [100, 0, 0], backend: "cpu" };
  const inView = await fit(X, Y, { ...settings, covariates: "x:3" });
  await expect(inView.transform("y", Y)).rejects.toMatchObject({
    kind: "bad-input",
    message: expect.stringContaining("x:3"),
  });
  const [age, rest] = [X.map((cells) => cells[2]), X.map((cells) => cells.toSpliced(2, 1))];
  const [u, v] = [
    await inView.transform("x", X),
    await inView.transform("y", Y, { metadata: { "x:3": age } }),
  ];
  expect(correlation(u, v)).toBeCloseTo(inView.result.correlations.train[0], 8);

  const apart = await fit(rest, Y, { ...settings, covariates: "age" }, { metadata: { age } });
  expectClose((await apart.transform("y", Y, { metadata: { age } })).flat(), v.flat(), 1e-8);
  await expect(apart.transform("x", rest)).rejects.toMatchObject({ kind: "bad-input" });
});

test("labels and named columns reach the result", async () => {
  const [names, kind] = [[..."abcdef"], X.map(([first]) => first > 0)];
  const settings = { "label-column": "kind", "x-columns": ["a", "c"], verdict: "on", backend: "cpu" };
  const model = await fit({ ...packed(X), names }, Y, settings, { metadata: { kind } });
  expect(model.result.classification.raw[0]).toBeGreaterThan(0.85);
  const reordered = { ...packed(X.map(([a, , c]) => [c, a])), names: ["c", "a"] };
  expect(await model.transform("x", reordered)).toEqual(await model.transform("x", { ...packed(X), names }));
});

test("a setting that can have no effect gets a warning", async () => {
  const settings = { ...SETTINGS, objective: "infonce", epochs: 1, "skip-rows": "1", encoding: "latin1" };
  const { diagnostics } = (await fit(X, Y, settings)).result;
  expect(diagnostics.flatMap(({ setting, severity }) => (setting ? `${severity} ${setting}` : []))).toEqual([
    "warning iterations",
    "warning skip-rows",
    "warning encoding",
  ]);
});

test("off means no verdict, null means no settings, and transform tells what it filled in", async () => {
  expect((await fit(X, Y, { verdict: "off", backend: "cpu" })).result.verdict).toBeUndefined();
  const model = await fit(X, Y, null, null);
  expect((await model.transform("x", [X[0].with(1, null)])).diagnostics).toMatchObject([
    { code: "filled-cells", count: 1 },
  ]);
});
