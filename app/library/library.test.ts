import { expect, test } from "vitest";
import { host } from "../../tests/backends";
import { npy } from "../../tests/file-writers";
import { expectClose } from "../../tests/matrices";
import { runOn } from "../../tests/user-files";
import { linkedRows } from "../../tests/simulated-studies";
import { released } from "../../tests/released";
import { columnDots, rowOf, unitColumns } from "../math/matrix";
import { fitOn } from "./fit";
import { open } from "./model";

const [X, Y] = linkedRows(1, 200, [6, 5]);
const SETTINGS = { method: "dcca", k: 2, hidden: "8,4", iterations: 5, backend: "cpu" };
const fit = (...args) => fitOn(host, ...args);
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
  await expect(model.transform("x", Y)).rejects.toThrow("has 5 columns, and view 1 of this run had 6");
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
  [[X, Y, { preset: "tiny" }], "fit takes arrays"],
])("bad input %# is refused with its cause", async (args, message) => {
  await expect(fit(...args)).rejects.toThrow(message);
});
