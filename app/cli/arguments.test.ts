import { expect, test } from "vitest";
import { runOn, runWith } from "../../tests/user-files";
import { resolveSettings } from "../run/choices";
import { SETTING_NAMES } from "../run/settings-table";
import { choicesOf, parseFlags } from "./arguments";
import { helpText } from "./help";

const settingsOf = (...args) => resolveSettings(choicesOf(parseFlags(args, ["json"], SETTING_NAMES).values));

test.each([
  [["--hidden", "64 32"]],
  [["--hidden", "64", "32", "--json"]],
  [["--hidden", "'64,32'"]],
  [["--hidden='64,32'"]],
  [["--hidden", "'64,", "32'"]],
])("what a Windows shell makes of a list, %j, is the list", (args) => {
  expect(settingsOf(...args).hidden[0]).toEqual([64, 32]);
});

test("a name keeps its spaces and apostrophes, and a stray word is still refused", () => {
  expect(settingsOf("--id-column", "'sample", "id'", "--strata", "5'")).toMatchObject({
    "id-column": "sample id",
    strata: "5'",
  });
  for (const flag of ["--k", "--id-column"])
    expect(() => settingsOf(flag, "2", "3")).toThrow('"3" was not expected');
});

test.each([
  ["--hiden", "Did you mean --hidden?"],
  ["--id_column", "Did you mean --id-column?"],
  ["--learning", "Did you mean --learning-rate?"],
  ["--sede", "Did you mean --seed?"],
  ["--zzzzzz", "--zzzzzz. See"],
])("%s gets: %s", (flag, words) => {
  expect(() => settingsOf(flag, "1")).toThrow(words);
});

test("the help is one screen, and its topics hold every setting", () => {
  const lines = helpText().trimEnd().split("\n");
  expect([lines.length <= 24, lines.filter((line) => line.length > 80)]).toEqual([true, []]);
  const topics = lines
    .at(-1)
    .trim()
    .split(", ")
    .filter((topic) => topic !== "all");
  const told = topics.map(helpText).join("");
  expect(SETTING_NAMES.filter((name) => !told.includes(`  --${name}\n`))).toEqual([]);
  for (const flag of ["out", "verdict", "vary", "port"]) expect(helpText(flag)).toContain(`--${flag} `);
  expect(() => helpText("hiden")).toThrow("Did you mean hidden?");
});

const SMALL = { dataset: "synthetic", "train-rows": 200, hidden: 6, epochs: 2, optimizer: "adam" };

test.each(["0,001 0,01", "0,001", "0,5 0,7", "0,5, 0,7"])(
  "a sweep over %s is refused, for its decimal commas",
  async (values) => {
    await expect(runWith({ ...SMALL, vary: "weight-decay", values })).rejects.toThrow(
      "could be a decimal mark",
    );
  },
);

test("a sweep takes choices as the page spells them, and gives recall on dev rows", async () => {
  const activations = await runWith({ ...SMALL, vary: "activation", values: "ReLU, Cube root" });
  expect(activations.runs.map(({ label }) => label)).toEqual(["relu", "cube-root"]);
  const { runs } = await runWith({
    ...SMALL,
    vary: "objective",
    values: "Trace norm InfoNCE (CLIP) Eckart–Young",
  });
  expect(runs.map(({ label, uses }) => [label, uses.recall >= 0, uses.outputRecall >= 0])).toEqual([
    ["trace-norm", true, false],
    ["infonce", true, true],
    ["eckart-young", true, true],
  ]);
});

const tableOf = (step) =>
  ["a,b", ...Array.from({ length: 40 }, (_, i) => [Math.sin(i * i), Math.cos(step * i * i)])].join("\n");
const FEW_ROWS = { x: tableOf(2), y: tableOf(3).replaceAll("-", "") };

test("where the data chooses linear CCA, each setting of a network is said to have no effect", async () => {
  const { method, diagnostics } = await runOn(FEW_ROWS, { hidden: 8, iterations: 5, epochs: 3, k: 1 });
  const unused = diagnostics.filter(({ code }) => code === "no-effect").map(({ message }) => message);
  expect(method).toBe("cca");
  expect(unused).toEqual(
    ["hidden", "iterations", "epochs"].map(
      (name) =>
        `${name} has no effect. It is for deep CCA, and this run fits linear CCA. To use it, set method to dcca.`,
    ),
  );
});

test.each([
  ["hidden", "8 64", "dcca"],
  ["depth", "2 3", "dcca"],
  ["landmarks", "10 20", "kcca"],
])("a sweep of %s is refused where it would repeat one linear fit", async (vary, values, owner) => {
  await expect(runOn(FEW_ROWS, { vary, values })).rejects.toThrow(`set method to ${owner}`);
});
