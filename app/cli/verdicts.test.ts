/** Which test a design gets, rows with dates, and the answer in words. scripts/calibrate has the rates. */
import { describe, expect, test } from "vitest";
import { csv } from "../../tests/file-writers";
import { linkedRows, named } from "../../tests/simulated-studies";
import { runOn } from "../../tests/user-files";
import { momentsOf } from "../data/columns/dates";
import { autoregressive, normals } from "../data/simulated/false-links";
import { viewNamesOf } from "../data/view-names";
import { Random } from "../math/random";
import { Importer } from "../worker/import/importer";

const filesOf = ([x, y]) => ({ x: csv(named("a", x)), y: csv(named("b", y)) });
const judged = (files, settings) =>
  runOn(files, { method: "cca", verdict: true, permutations: 99, ...settings });
const found = (result, code) => result.diagnostics.find((each) => each.code === code);

describe("the choice of test", () => {
  test.each([199, 201, 900])("linear CCA is refitted to all of %i rows", async (rows) => {
    const { verdict } = await judged(filesOf(linkedRows(1, rows, [4, 3])));
    expect(verdict).toMatchObject({
      rows,
      on: "out-of-fold",
      test: expect.stringContaining("each of 99 re-pairings"),
    });
    expect(verdict.methods[0].components[0].p).toBe(0.01);
  });

  test("past its count of operations, it scores every row out of fold", async () => {
    const { verdict } = await judged(filesOf(linkedRows(1, 700, [90, 90])), {
      permutations: 4999,
      k: 2,
      ridge: 1,
      pca: 0,
    });
    expect(verdict).toMatchObject({
      rows: 700,
      test: expect.stringMatching(/^The ranks of the components on 700 out-of-fold rows/),
    });
  });

  test("sparse CCA is judged out of fold, and kernel CCA is offered folds", async () => {
    const files = filesOf(linkedRows(1, 100, [6, 3]));
    expect((await judged(files, { method: "scca" })).verdict).toMatchObject({ rows: 100, on: "out-of-fold" });
    expect((await judged(files, { method: "kcca" })).verdict.sentences.at(-1)).toContain(
      "With 5 folds, every row is tested",
    );
  });

  test("with no rows held out, it takes covariates, strata and groups", async () => {
    const details = Array.from({ length: 240 }, (_, row) => [
      20 + ((row >> 1) % 37) + 0.5,
      `site ${(row >> 1) % 3}`,
      `p${row >> 1}`,
    ]);
    const files = {
      ...filesOf(linkedRows(1, 240, [4, 3])),
      metadata: csv([["age", "site", "person"], ...details]),
    };
    const { verdict } = await judged(files, {
      split: "100/0/0",
      covariates: "age",
      strata: "site",
      "group-column": "person",
    });
    expect(verdict.test).toMatch(/of whole groups within each level of "site".*the larger p-value counts/);
    expect(verdict.methods[0].aboveChance).toBeGreaterThan(0);
  });

  test("many equally strong components all stand above chance, in whatever order they come", async () => {
    const random = new Random(4);
    const shared = normals(random, 500, 8);
    const view = () =>
      shared.map((row) => [
        ...row.map((value) => value + 0.8 * random.normal()),
        random.normal(),
        random.normal(),
      ]);
    expect((await judged(filesOf([view(), view()]), { k: 7 })).verdict.methods[0].aboveChance).toBe(7);
  });
});

describe("the answer", () => {
  test("says how strong a link could have been missed: one that 200 rows of 5 + 5 features find 4 times in 5", async () => {
    const random = new Random(2);
    const { answer, verdict } = await judged(filesOf([normals(random, 200, 5), normals(random, 200, 5)]), {
      permutations: 499,
    });
    expect(answer.headline).toBe("No link was found between the x and y data.");
    expect(verdict.methods[0].missable).toBeCloseTo(0.32, 1);
    expect(answer.sentences).toEqual([
      expect.stringContaining("below about 0.3"),
      "Curved links were not tried. Kernel CCA looks for those.",
    ]);
  });

  test.each([
    [
      ["mrna.csv.gz", "Protein.levels.tsv"],
      ["mrna", "Protein.levels"],
    ],
    [
      ["study.xlsx (Genes)", "study.xlsx (Lipids)"],
      ["Genes", "Lipids"],
    ],
    [["both.csv", "both.csv"], undefined],
    [["left/data.csv", "right/data.csv"], undefined],
  ])("calls the views of %j %j", (sources, names) => expect(viewNamesOf(sources)).toEqual(names));

  test("lists of features are checked after pca, and noise does not hold up", async () => {
    const [random, [x, y]] = [new Random(3), linkedRows(1, 200, [30, 3])];
    const stable = async (views) =>
      (await judged(filesOf(views), { pca: "5/0", k: 1 })).stability.components[0];
    expect((await stable([x, y])).stable).toBe(true);
    expect((await stable([normals(random, 200, 30), y])).congruence).toBeLessThan(0.5);
  });
});

describe("dates", () => {
  test.each([
    [
      ["2020-03-01", "2020-01-15T10:00", "2020/02/01"],
      [1, 2, 0],
    ],
    [
      ["13/01/2020", "01/02/2020", "02/01/2020"],
      [2, 0, 1],
    ],
    [
      ["1/13/20", "1/2/20 1:00 PM", "1/2/20 2:00 AM"],
      [2, 1, 0],
    ],
    [
      ["3 Mar 2020", "Jan 5, 2020", "February 2020"],
      [1, 2, 0],
    ],
  ])("%j are put in order", (cells, order) => {
    const { moments, ambiguous } = momentsOf(cells);
    expect([[0, 1, 2].sort((a, b) => moments[a] - moments[b]), ambiguous]).toEqual([order, false]);
  });

  const random = new Random(5);
  const walks = [0, 1].map(() => autoregressive(normals(random, 200, 3), 1));
  const dates = walks[0].map((_, day) => new Date(Date.UTC(2021, 0, 1 + day)).toISOString().slice(0, 10));
  const inOrder = (order) => ({
    ...filesOf(walks.map((rows) => order.map((day) => rows[day]))),
    metadata: csv([["date"], ...order.map((day) => [dates[day]])]),
  });
  const [sorted, shuffled] = [[...dates.keys()], [...random.permutation(200)]];

  test.each([{}, { context: 3 }])(
    "rows in no order are asked about, and a yes gives the sorted file's result, with %j",
    async (more) => {
      const { choices } = found(await runOn(inOrder(shuffled)), "dated-rows").answers[0];
      const [ours, theirs] = [
        await judged(inOrder(shuffled), { ...choices, ...more }),
        await judged(inOrder(sorted), { order: "time", ...more }),
      ];
      expect([ours.correlations, ours.verdict.methods, ours.warnings]).toEqual([
        theirs.correlations,
        theirs.verdict.methods,
        theirs.warnings,
      ]);
    },
  );

  test("a row with no date is left out", async () => {
    const files = {
      ...inOrder(sorted),
      metadata: csv([["date", "note"], ...sorted.map((day) => [day === 7 ? "NA" : dates[day], "none"])]),
    };
    expect((await runOn(files, { "time-column": "date" })).rows.dropped).toBe(1);
  });

  test("dates that contradict order time get a question", async () => {
    expect(found(await runOn(inOrder(shuffled), { order: "time" }), "dates-contradict")).toMatchObject({
      column: "date",
    });
  });

  test.each([
    [(day) => (day === 7 ? "soon" : dates[day]), /holds "soon"/],
    [(day) => `${1 + (day % 12)}/${1 + ((day * 5) % 11)}/2020`, /day or with the month/],
  ])("a column that cannot be put in order is refused", async (cell, message) => {
    const files = { ...inOrder(sorted), metadata: csv([["date"], ...sorted.map((day) => [cell(day)])]) };
    await expect(runOn(files, { "time-column": "date" })).rejects.toThrow(message);
  });
});

test.each([
  [3, undefined],
  [0, "centre"],
])(
  "the only column of details, with an effect of %i on both views, is guessed to be the label %s",
  async (effect, label) => {
    const random = new Random(6);
    const centres = Array.from({ length: 120 }, () => random.below(3));
    const view = () =>
      normals(random, 120, 3).map((row, i) =>
        row.map((value, j) => value + effect * Number(centres[i] === j)),
      );
    const contents = {
      ...filesOf([view(), view()]),
      info: csv([["centre"], ...centres.map((each) => [`c${each}`])]),
    };
    const files = Object.entries(contents).map(([name, text]) => new File([text], `${name}.csv`));
    const { choices, summary } = await new Importer(() => {}).review(
      { files, slots: {}, choices: {} },
      "layout",
    );
    expect([choices["label-column"], Boolean(found(summary, "explains-both-views"))]).toEqual([
      label,
      !label,
    ]);
  },
);
