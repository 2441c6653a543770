/** Situations that a user's data gets into, through the command. */
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { csv, idx, npy } from "../../tests/file-writers";
import { runOn } from "../../tests/user-files";
import { linkedRows, named, omicsStudy } from "../../tests/simulated-studies";
import { pairedRows } from "../../tests/paired-data";
import { Random } from "../math/random";

const [X, Y] = linkedRows(1, 100, [4, 3]);
const CLASSICAL = { method: "cca", ridge: 0, split: "100/0/0" };
const files = (x, y) => ({ x: csv(named("a", x)), y: csv(named("b", y)) });
const classical = (x, y, settings) => runOn(files(x, y), { ...CLASSICAL, ...settings });
const withCell = (rows, row, col, cell) => rows.with(row, rows[row].with(col, cell));
const withColumn = (rows, cell) => rows.map((row, i) => [...row, cell(i, row)]);
const keyed = (stem, rows, ids) =>
  csv([["id", ...named(stem, rows)[0]], ...rows.map((row, i) => [ids[i], ...row])]);
const IDS = X.map((_, i) => `s${i}`);
const saying = (pattern) => expect.arrayContaining([expect.stringMatching(pattern)]);

function expectSame(result, expected, digits = 8) {
  expect(result.correlations.train).toEqual(
    expected.correlations.train.map((value) => expect.closeTo(value, digits)),
  );
}

describe("missing cells", () => {
  const holed = ["", "NA", "NaN", "#N/A"].reduce((rows, mark, i) => withCell(rows, i, i, mark), X);

  test("drop their pair from both views, and are counted", async () => {
    const result = await classical(holed, Y);
    expect(result).toMatchObject({ rows: { train: 96, dropped: 4 }, features: { x: 4 } });
    expectSame(result, await classical(X.slice(4), Y.slice(4)));
  });

  test("are filled with the mean of the training rows alone", async () => {
    const split = (rows) =>
      csv([[...named("a", rows)[0], "part"], ...withColumn(rows, (i) => (i < 70 ? "train" : "test"))]);
    const mean = X.slice(1, 70).reduce((total, row) => total + row[0], 0) / 69;
    const run = (cell) =>
      runOn(
        { x: split(withCell(withCell(X, 0, 0, cell), 99, 0, cell)), y: csv(named("b", Y)) },
        { "split-column": "part", missing: "mean", ridge: 0 },
      );
    expect((await run("")).total.test).toBeCloseTo((await run(mean)).total.test, 9);
  });

  test("are filled by default when dropping would lose many pairs", async () => {
    const result = await classical(
      X.map((row, i) => (i % 3 ? row : row.with(i % 4, ""))),
      Y,
    );
    expect(result).toMatchObject({
      rows: { train: 100, dropped: 0 },
      notes: saying(/34 missing cells are filled/),
    });
  });

  test("do not include stray words, which are reported with file, row and column", async () => {
    await expect(classical(X, withCell(Y, 6, 1, "pending"))).rejects.toThrow(
      'y, row 8, column "b2" holds "pending"',
    );
  });
});

describe("pairing", () => {
  const join = (x, xIds, y, yIds, settings) =>
    runOn(
      { x: keyed("a", x, xIds), y: keyed("b", y, yIds) },
      { ...CLASSICAL, "id-column": "id", ...settings },
    );

  test("refuses unequal row counts, with the counts", async () => {
    await expect(classical(X, Y.slice(1))).rejects.toThrow("x has 100 rows and y has 99");
  });

  test("refuses ids repeated in both files, by name", async () => {
    const ids = IDS.with(5, "s4");
    await expect(join(X, ids, Y, ids)).rejects.toThrow(/repeat in both.*"s4"/);
  });

  test("joins on an id, whatever the order, and counts rows with no partner", async () => {
    const result = await join(X.slice(0, 95), IDS, Y.slice(3).reverse(), IDS.slice(3).reverse());
    expect(result.rows).toMatchObject({ train: 92, dropped: 8 });
    expectSame(result, await classical(X.slice(3, 95), Y.slice(3, 95)));
  });

  test("joins many to one when ids repeat in one file, and keeps each id in one split", async () => {
    const five = (items) => items.flatMap((item) => Array(5).fill(item));
    expectSame(await join(X, IDS, five(Y), five(IDS)), await classical(X, Y));
    const { rows } = await join(X, IDS, five(Y), five(IDS), { split: "61/22/17" });
    expect(rows).toEqual({ train: 305, dev: 110, test: 85, dropped: 0 });
  });

  test("warns when a likely id is in another order", async () => {
    const run = (ids) => runOn({ x: keyed("a", X, IDS), y: keyed("b", Y, ids) }, CLASSICAL);
    expect((await run(IDS.toReversed())).warnings).toEqual([expect.stringContaining("different order")]);
    expect((await run(IDS)).warnings).toEqual([]);
  });

  test("keeps a subject's rows in one split, so that nothing leaks", async () => {
    const random = new Random(2);
    const [x, y] = linkedRows(3, 60, [30, 30], 0).map((rows) =>
      rows.flatMap((row) =>
        Array.from({ length: 6 }, () => row.map((value) => value + 0.05 * random.normal())),
      ),
    );
    const study = {
      ...files(x, y),
      metadata: csv([["subject"], ...x.map((_, i) => [`p${Math.floor(i / 6)}`])]),
    };
    const settings = { method: "cca", ridge: 0.01, k: 10 };
    expect((await runOn(study, settings)).total.test).toBeGreaterThan(8);
    expect(
      Math.abs((await runOn(study, { ...settings, "group-column": "subject" })).total.test),
    ).toBeLessThan(2.5);
  });
});

describe("awkward columns", () => {
  test.each([
    [/constant/, () => 7],
    [/duplicate/, (_, row) => row[1]],
    [/linearly dependent/, (_, row) => row[0] - 2 * row[3]],
  ])("one that is %s gets a note, and changes nothing", async (note, cell) => {
    const result = await classical(withColumn(X, cell), Y);
    expect(result.notes).toEqual(saying(note));
    expectSame(result, await classical(X, Y));
  });

  test.each([{}, { scale: "none" }, { ridge: 0.1 }])(
    "units and offsets change nothing, with %j",
    async (settings) => {
      const wild = X.map(([a, b, c, d]) => [a * 1e-9, b * 1e12, 1.7e12 + 1e4 * c, d]);
      expectSame(await classical(wild, Y, settings), await classical(X, Y, settings), 6);
    },
  );

  test("one in both views is named in a warning", async () => {
    const [x, y] = [X, Y].map((rows) => withColumn(rows, (i) => i + 1));
    expect((await classical(x, y)).warnings).toEqual([
      ...["Is it an id?", "Is it an id?", "Are the rows in time order?"].map((each) =>
        expect.stringContaining(each),
      ),
      expect.stringMatching(/same column is in both views.*"a5".*"b4"/),
      expect.stringContaining("rests on one column"),
    ]);
  });
});

describe("too little data", () => {
  test.each(["cca", "dcca"])("%s caps k at the rank and at the rows, and says so", async (method) => {
    const settings = {
      method,
      k: 30,
      ridge: 0.01,
      iterations: 3,
      hidden: "none",
      "output-activation": "linear",
    };
    expect(await classical(X, Y, settings)).toMatchObject({ k: 3, warnings: saying(/k is capped at 3/) });
    const few = await classical(...linkedRows(2, 8, [20, 20]), settings);
    expect(few).toMatchObject({ k: 7, warnings: saying(/too few training rows/) });
    expect(few.correlations.train.every(Number.isFinite)).toBe(true);
  });

  test("a split too small to score is refused", async () => {
    await expect(runOn(files(X.slice(0, 10), Y.slice(0, 10)))).rejects.toThrow(
      /dev split would have 2 of the 10 pairs/,
    );
  });

  test("more features than rows are regularised by default, with a warning", async () => {
    const wide = files(...linkedRows(4, 60, [300, 200]));
    const result = await runOn(wide);
    expect(result).toMatchObject({
      method: "cca",
      warnings: saying(/A ridge is applied/),
      notes: saying(/deep model is unlikely to help/),
    });
    expect(result.correlations.test[0]).toBeGreaterThan(0.9);
    expect((await runOn(wide, { ridge: 0 })).warnings).toEqual(saying(/mean nothing/));
  });

  test.each([
    ["cca", 200],
    ["dcca", 1000],
  ])("independent noise scores near 0 held out, with %s", async (method, rows) => {
    const { total } = await runOn(files(...linkedRows(5, rows, [50, 50], 0)), {
      method,
      k: 5,
      patience: 0,
      "weight-decay": 0,
      iterations: 30,
      ridge: 0.001,
    });
    expect(total.train).toBeGreaterThan(4);
    // Five correlations of n rows each add up to a standard deviation of √(5 / n).
    expect(Math.abs(total.test)).toBeLessThan(3 * Math.sqrt(5 / (0.2 * rows)));
  });
});

describe("whole jobs", () => {
  const OMICS = {
    transpose: "yes/no",
    "id-column": "sample",
    "label-column": "diagnosis",
    transform: "log1p",
    "top-features": "2000/0",
    k: 2,
  };

  test("omics: shared biology is found once batch is taken out", async () => {
    const result = await runOn(omicsStudy({ biology: 1 }), { ...OMICS, covariates: "batch" });
    expect(result).toMatchObject({
      method: "cca",
      rows: { train: 90, dev: 30, test: 30, dropped: 0 },
      features: { x: 2000, y: 60 },
    });
    expect(result.notes).toEqual(saying(/36 feature names repeat/));
    expect(result.correlations.test[0]).toBeGreaterThan(0.9);
  });

  test("omics: views that share only a batch effect score near 0 once it is a covariate", async () => {
    const study = omicsStudy({ biology: 0, genes: 3000 });
    expect((await runOn(study, OMICS)).total.test).toBeGreaterThan(1.8);
    expect(Math.abs((await runOn(study, { ...OMICS, covariates: "batch" })).total.test)).toBeLessThan(0.6);
  });

  test("test files are the test set, and change nothing that is fitted", async () => {
    const [x, y] = linkedRows(6, 700, [12, 8]);
    const run = (change) =>
      runOn(
        {
          x: npy(x.slice(0, 600)),
          y: npy(y.slice(0, 600)),
          "x-test": npy(x.slice(600).map(change)),
          "y-test": npy(y.slice(600)),
        },
        { "top-features": "6/0", method: "dcca", iterations: 5 },
      );
    const [plain, changed] = [
      await run((row) => row),
      await run((row) => row.map((value, j) => 9 * j * value ** 2)),
    ];
    expect(plain.rows).toEqual({ train: 480, dev: 120, test: 100, dropped: 0 });
    expect({ ...changed.correlations, test: plain.correlations.test }).toEqual(plain.correlations);
    expect(changed.total.test).toBeLessThan(plain.total.test - 1);
  });

  test("a stack of images is cut into halves, and is not scaled by column", async () => {
    const random = new Random(7);
    const images = Array.from({ length: 80 }, () =>
      Array.from({ length: 12 }, (_, pixel) => random.below(20 * pixel + 9)),
    );
    const half = (side) =>
      images.map((image) =>
        image.filter((_, pixel) => (pixel >> 1) % 2 === side).map((value) => value / 255),
      );
    const result = await runOn({ x: idx(images, { shape: [80, 3, 4] }) }, { ...CLASSICAL, ridge: 0.01 });
    expectSame(result, await classical(half(0), half(1), { ridge: 0.01, scale: "none" }));
  });

  test(
    "with enough rows, the defaults beat linear CCA, and keep the weights that scored best on dev",
    { tags: "slow" },
    async () => {
      const [x, y] = pairedRows(8, 1500).map(({ rows, cols, values }) =>
        Array.from({ length: rows }, (_, i) => [...values.subarray(i * cols, (i + 1) * cols)]),
      );
      const [deep, linear] = [await runOn(files(x, y)), await runOn(files(x, y), { method: "cca" })];
      expect(deep.method).toBe("dcca");
      expect(deep.total.test).toBeGreaterThan(linear.total.test + 1);
      const paperLike = await runOn(files(x, y), { optimizer: "lbfgs" });
      expect(paperLike.bestIteration).toBeLessThan(paperLike.iterations);
      expect(
        (await runOn(files(x, y), { patience: 0, iterations: paperLike.bestIteration })).correlations,
      ).toEqual(paperLike.correlations);
    },
  );
});

test("a column's name may be given in another case", async () => {
  expectSame(await classical(X, Y, { "x-columns": "A1,A3" }), await classical(X, Y, { "x-columns": "1,3" }));
});

describe("a row of empty cells", () => {
  const empty = (rows) => rows[0].map(() => "");

  test("is a missing sample if the other file has a row for it", async () => {
    const result = await classical(X.with(4, empty(X)), Y);
    expectSame(result, await classical(X.toSpliced(4, 1), Y.toSpliced(4, 1)));
    expect(result.rows.dropped).toBe(1);
  });

  test("is a spacer if it has none", async () => {
    expectSame(await classical(X.toSpliced(4, 0, empty(X)), Y), await classical(X, Y));
  });

  test("is refused if it could be either", async () => {
    await expect(classical(X.with(4, empty(X)), Y.with(50, empty(Y)))).rejects.toThrow("spacers or samples");
  });
});

test("an id that repeats across a transposed table's header is a repeat", async () => {
  const ids = IDS.with(1, "s0");
  const x = csv([["gene", ...ids], ...X[0].map((_, col) => [`g${col}`, ...X.map((row) => row[col])])]);
  await expect(
    runOn({ x, y: keyed("b", Y, ids) }, { "id-column": "id", transpose: "yes/no" }),
  ).rejects.toThrow("repeat in both");
});

test("a workbook's one sheet of numbers needs no name beside a read-me", async () => {
  const x = readFileSync("tests/files/with-read-me.xlsx");
  expect((await runOn({ x }, { ...CLASSICAL, "x-columns": "a" })).rows.train).toBe(6);
});
