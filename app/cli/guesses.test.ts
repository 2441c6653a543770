/** The rules by which files are read, each on a file unlike those in tests/cases. */
import { describe, expect, test } from "vitest";
import { host } from "../../tests/backends";
import { apply } from "../../tests/applying";
import { filesOnDisk, runOn, runWith } from "../../tests/user-files";
import { Random } from "../math/random";
import { inspectCommand } from "./inspect-command";

const ROWS = 60;
const CLASSICAL = { method: "cca", split: "100/0/0", ridge: "0" };
const random = new Random(21);
const upTo = (count) => [...Array(count).keys()];
const link = upTo(ROWS).map(() => random.normal());
const measured = (cols) =>
  link.map((each) => upTo(cols).map(() => Number((each + 1.5 * random.normal()).toFixed(3))));
const [X, Y] = [measured(4), measured(3)];
const ids = upTo(ROWS).map((row) => `S${row + 1}`);
const csv = (rows) => `${rows.map((row) => row.join(",")).join("\n")}\n`;
const table = (names, rows, first = ids) =>
  csv([["id", ...names], ...rows.map((row, i) => [first[i], ...row])]);
const turned = (names, rows, samples = ids) =>
  csv([["id", ...samples], ...names.map((name, j) => [name, ...rows.map((row) => row[j])])]);
const [x, y] = [table(["a", "b", "c", "d"], X), table(["e", "f", "g"], Y)];
const run = (files, settings) => runOn({ x, y, ...files }, { ...CLASSICAL, "id-column": "id", ...settings });
const found = (result, code) => result.diagnostics.find((each) => each.code === code);
const yes = (result, code) => found(result, code).answers[0].choices;
const close = ({ correlations }) => correlations.train.map((each) => expect.closeTo(each, 9));
const expectSame = (result, other) => expect(result.correlations.train).toEqual(close(other));
const withCell = (rows, change) => rows.map((row, i) => row.map((value, j) => change(i, j, value) ?? value));

describe("data is left out only if its format or its values say so", () => {
  test("a last feature called Total goes if it is the sum of the others", async () => {
    const summed = X.map((row) => [...row, row.reduce((a, b) => a + b).toFixed(3)]);
    const result = await run({ x: turned(["a", "b", "c", "d", "Total"], summed) }, { transpose: "yes/no" });
    expect([result.features.x, result.warnings]).toEqual([4, []]);
  });

  test("a last feature called Mean stays if it is not, and is asked about", async () => {
    const result = await run({ x: turned(["a", "b", "c", "Mean"], X) }, { transpose: "yes/no" });
    expectSame(result, await run({}));
    const answered = await run(
      { x: turned(["a", "b", "c", "Mean"], X) },
      { transpose: "yes/no", ...yes(result, "maybe-not-data") },
    );
    expect([answered.features.x, answered.warnings]).toEqual([3, []]);
  });

  test("samples called #1, #2 and so on are data, and a remark among them is not", async () => {
    const named = ids.map((id) => id.replace("S", "#"));
    const remarked = table(["a", "b", "c", "d"], X, named).replace(
      "\n#9,",
      "\n# measured again after lunch\n#9,",
    );
    expectSame(await run({ x: remarked, y: table(["e", "f", "g"], Y, named) }), await run({}));
  });
});

describe("a long table", () => {
  const long = csv([
    ["id", "feature", "value"],
    ...X.flatMap((row, i) => row.map((value, j) => [ids[i], "abcd"[j], value])),
  ]);

  test.each([
    ["S3,b,", "S3,B,", "B"],
    ["S3,b,", "S3,<i>b</i>,", "<i>b</i>"],
    ["S3,b,", "s3,b,", "s3"],
  ])("with %s typed as %s gets a warning", async (right, wrong, name) => {
    expect(found(await run({ x: long.replace(right, wrong) }), "misspelt-names").names).toContain(name);
  });

  test("with a word in its first value is refused, and does not lose that row as a header", async () => {
    await expect(run({ x: long.replace("S1,a,", "S1,a,about ") })).rejects.toThrow(/holds "about /);
  });
});

describe("ids are text", () => {
  const [subjects, visits] = [
    upTo(ROWS).map((row) => 1 + Math.floor(row / 12)),
    upTo(ROWS).map((row) => 1 + (row % 12)),
  ];
  const repeated = (names, rows) => [
    ["subject", "visit", ...names],
    ...rows.map((row, i) => [subjects[i], visits[i], ...row]),
  ];
  const [header, ...body] = repeated(["e", "f", "g"], Y);
  const files = { x: csv(repeated(["a", "b", "c", "d"], X)), y: csv([header, ...body.reverse()]) };

  test("two columns of numbers form one id, and subject 1 at visit 11 is not subject 11 at visit 1", async () => {
    const result = await run(files, { "id-column": "subject,visit" });
    expect([result.rows.train, result.features]).toEqual([ROWS, { x: 4, y: 3 }]);
    expectSame(result, await run({}));
  });

  test("a table of subjects joins on the first of them", async () => {
    const metadata = csv([["subject", "age"], ...upTo(5).map((i) => [5 - i, 30.5 + 7 * i])]);
    const ages = table(
      ["age"],
      subjects.map((subject) => [30.5 + 7 * (5 - subject)]),
    );
    expectSame(
      await run({ ...files, metadata }, { "id-column": "subject,visit", covariates: "age" }),
      await run({ metadata: ages }, { covariates: "age" }),
    );
  });

  test("with only the first named, the refusal offers both", async () => {
    await expect(run(files, { "id-column": "subject" })).rejects.toMatchObject({
      remedy: { choices: { "id-column": "subject,visit" } },
    });
  });

  test("loose matching tells plate 1 well 12 from plate 11 well 2", async () => {
    const named = (mark) =>
      upTo(ROWS).map(
        (row) => `p${[1, 11, 111][row % 3]}${mark}${[12, 2, 112][row % 3] + 1000 * Math.floor(row / 3)}`,
      );
    const both = { x: table(["a", "b", "c", "d"], X, named("_")), y: table(["e", "f", "g"], Y, named(".")) };
    expectSame(await run(both, { "id-match": "loose" }), await run({}));
  });
});

describe("a link that is too easy is named", () => {
  const unrelated = upTo(ROWS).map(() => upTo(3).map(() => random.normal().toFixed(3)));

  test("two rows that carry it", async () => {
    const far = (rows) => withCell(rows, (i, j) => (j === 0 && (i === 4 || i === 40) ? 60 : undefined));
    const result = await run(
      { x: table(["a", "b", "c", "d"], far(X)), y: table(["e", "f", "g"], far(unrelated)) },
      { accept: "outliers" },
    );
    expect(found(result, "easy-link")).toMatchObject({
      on: "rows",
      ids: expect.arrayContaining(["S5", "S41"]),
    });
  });

  test.each(["cca", "dcca"])(
    "a column of view 1 that is a difference of view 2's, under %s",
    async (method) => {
      const derived = X.map((row, i) => [...row.slice(0, 3), (Y[i][0] - Y[i][1]).toFixed(2)]);
      const settings =
        method === "dcca"
          ? { method, k: "1", ridge: "0.0001", hidden: "none", activation: "linear", optimizer: "lbfgs" }
          : {};
      const result = await run({ x: table(["a", "b", "c", "change"], derived) }, settings);
      expect(found(result, "easy-link")).toMatchObject({ on: "column", column: "change" });
    },
  );

  test("totals that two tables of intensities share, until clr takes them out", async () => {
    const loads = link.map((each) => Math.exp(5 + 1.2 * each));
    const amounts = () =>
      table(
        upTo(8).map((j) => `m${j}`),
        loads.map((load) => upTo(8).map(() => (load * Math.exp(0.5 * random.normal())).toFixed(1))),
      );
    const files = { x: amounts(), y: amounts() };
    expect(found(await run(files, { transform: "log1p" }), "easy-link")).toMatchObject({ on: "totals" });
    expect(found(await run(files, { transform: "clr", ridge: "0.01" }), "easy-link")).toBeUndefined();
  });
});

describe("a code for missing belongs to its columns", () => {
  const answers = withCell(X, (i, j, value) =>
    j === 1 && i % 15 === 0 ? 99 : Math.min(5, Math.max(1, Math.round(3 + value))),
  );
  const glucose = withCell(Y, (i, j, value) =>
    j === 0 ? (i % 7 === 3 ? 99 : Math.round(100 + 8 * value)) : value,
  );
  const files = { x: table(["a", "b", "c", "d"], answers), y: table(["glucose", "f", "g"], glucose) };

  test("a yes erases the answers of 99, and no glucose of 99", async () => {
    const choices = yes(await run(files), "missing-code");
    expect(choices).toEqual({ "missing-values": "x:b=99" });
    const blank = table(
      ["a", "b", "c", "d"],
      withCell(answers, (i, j, value) => (value === 99 ? "" : value)),
    );
    const result = await run(files, choices);
    expect(result.rows.train).toBe(ROWS - 4);
    expectSame(result, await run({ ...files, x: blank }));
  });

  test.each(["<5", "a>", "dose, mg", "a=b", '5" disk', "12"])(
    "a yes holds for a column called %s, in test files too",
    async (name) => {
      const quoted = (each) => `"${each.replaceAll('"', '""')}"`;
      const [x, upper] = [name, name.toUpperCase()].map((each) =>
        table(["first", quoted(each), "c", "d"], answers),
      );
      const choices = yes(await run({ ...files, x }), "missing-code");
      const { rows } = await run({ ...files, x, "x-test": upper, "y-test": files.y }, choices);
      expect([rows.train, rows.test]).toEqual([ROWS - 4, ROWS - 4]);
    },
  );

  test("one that is held to a covariate by its position holds for new rows", async () => {
    const ages = (code) =>
      table(
        ["age"],
        link.map((each, row) => [row === 0 ? code : (40.5 + 5 * each).toFixed(2)]),
      );
    const { save, blank, ...paths } = filesOnDisk({ x, y, metadata: ages(-999), blank: ages(""), save: "" });
    await runWith({
      ...paths,
      save,
      "id-column": "id",
      covariates: "age",
      "missing-values": "metadata:2=-999",
    });
    const [coded, plain] = [
      await apply(save, `--x=${paths.x}`, `--metadata=${paths.metadata}`),
      await apply(save, `--x=${paths.x}`, `--metadata=${blank}`),
    ];
    expect(coded.x).toEqual(plain.x);
  });

  test("a column that no table has is refused", async () => {
    await expect(run(files, { "missing-values": "sugar=99" })).rejects.toThrow(/no column "sugar"/);
  });

  test("a blood pressure of zero is asked about, and a count of children is not", async () => {
    const rows = withCell(X, (i, j, value) =>
      j === 0 ? (i % 20 ? Math.round(120 + 9 * value) : 0) : j === 1 ? i % 4 : value,
    );
    const result = await run({ x: table(["pressure", "children", "c", "d"], rows) });
    expect(yes(result, "zero-or-missing")).toEqual({ "missing-values": "x:pressure=0" });
  });

  test("a column that is mostly filled in is named", async () => {
    const result = await run({
      x: table(
        ["a", "b", "c", "d"],
        withCell(X, (i, j) => (j === 2 && i % 4 ? "" : undefined)),
      ),
    });
    expect(found(result, "mostly-filled")).toMatchObject({ severity: "warning", columns: ["c"] });
  });
});

describe("words", () => {
  const sites = upTo(ROWS).map((row) => ["north", "south", "east"][row % 3]);
  const withSite = table(
    ["a", "b", "site"],
    X.map((row, i) => [row[0], row[1], sites[i]]),
  );
  const byHand = table(
    ["a", "b", "n", "s"],
    X.map((row, i) => [row[0], row[1], Number(sites[i] === "north"), Number(sites[i] === "south")]),
  );

  test("a column of words is named when it is left out, and its offer makes it a category", async () => {
    const result = await run({ x: withSite });
    expect(result.features.x).toBe(2);
    expectSame(await run({ x: withSite }, yes(result, "unused-columns")), await run({ x: byHand }));
  });

  test("clr refuses a category, which would take on the rows' totals", async () => {
    await expect(run({ x: withSite }, { categories: "site", transform: "clr/none" })).rejects.toThrow(
      "is a category and no count",
    );
  });

  test("numbered answers are their numbers", async () => {
    const levels = X.map((row) => row.map((value) => Math.min(3, Math.max(1, Math.round(2 + value)))));
    const worded = withCell(
      levels,
      (i, j, value) => ["1 - Not at all", "2 - Somewhat", "3 - Very much"][value - 1],
    );
    expectSame(
      await run({ x: table(["a", "b", "c", "d"], worded) }),
      await run({ x: table(["a", "b", "c", "d"], levels) }),
    );
  });
});

describe("dcca-lab inspect", () => {
  const inspect = (files, ...flags) =>
    inspectCommand(
      [...Object.entries(filesOnDisk(files)).flatMap(([slot, path]) => [`--${slot}`, path]), ...flags],
      host,
    );

  test("shows the cells as they were understood, and the questions", async () => {
    const files = { x: turned(["a", "b", "c", "Mean"], X), y };
    const report = JSON.parse(await inspect(files, "--transpose=yes/no", "--json"));
    expect(report.tables[0]).toMatchObject({ rows: ROWS, transposed: true });
    expect(report.tables[0].columns[1]).toEqual({
      position: 2,
      name: "a",
      role: "view 1",
      cells: X.slice(0, 4).map(([a]) => String(a)),
    });
    expect(report.diagnostics[0]).toMatchObject({ code: "maybe-not-data", severity: "question" });
    expect(report.suggested.settings["id-column"]).toBe("row names,id");
    expect(await inspect(files, "--transpose=yes/no")).toMatch(
      /60 samples and 5 columns, once it is turned[^]*Questions\n.*"Mean"/,
    );
  });
});
