/** Files in the layouts that people really keep. tests/cases/README.md says what each case must give. */
import { readdirSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { host } from "../../tests/backends";
import { runOn } from "../../tests/user-files";
import { Importer } from "../worker/import/importer";
import { runCommand } from "./study-commands";

const CASES = readdirSync("tests/cases").filter((name) => !/README|dropped|pictures/.test(name));

/** Where a case would accept a refusal or a warning too, it is held to its numbers, unless it needs a setting for those. */
const NEEDS = {
  "cp1252-cells": "--encoding=windows-1252",
  "cp1252-ids": "--encoding=windows-1252/utf-8",
  "r-names-some-ids": "--id-match=loose",
  "numeric-header-as-data": "--header=yes",
};

/** Here the lab asks, and the first answer to each question gives the numbers. */
const ASKED = [
  "blank-means-zero",
  "long-absent-zeros",
  "long-table-other-names",
  "numeric-label-row",
  "repeated-id-as-feature",
  "several-missing-codes",
  "small-survey-codes",
  "unlisted-annotation-columns",
  "unmapped-rows",
  "xlsx-hidden-rows",
  "zero-means-missing",
];
/** The file itself has to change. */
const REFUSED = ["prefixed-sample-columns"];

async function outcomeOf(name, more = []) {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const { args } = caseOf(name);
  const flags = args.map((word, i) =>
    ["--x", "--y"].includes(args[i - 1]) ? `tests/cases/${name}/${word}` : word,
  );
  return runCommand([...flags, ...more, "--backend=cpu", "--json"], host).then(JSON.parse, (error) => ({
    error,
  }));
}

function hold(
  { correlations, rows, warnings, error },
  { train, rows: count, warning_mentions, error_mentions },
) {
  if (error_mentions)
    return expect(error).toMatchObject({
      kind: "bad-input",
      message: expect.stringContaining(error_mentions),
    });
  expect(error).toBeUndefined();
  if (warning_mentions) return expect(warnings.join(" ")).toContain(warning_mentions);
  expect([correlations.train, rows.train]).toEqual([train.map((value) => expect.closeTo(value, 5)), count]);
}

const caseOf = (name) => JSON.parse(readFileSync(`tests/cases/${name}/case.json`, "utf8"));

test.each(ASKED)("%s asks, and a yes gives its numbers", async (name) => {
  const outcomes = [caseOf(name).expect, ...caseOf(name).also_acceptable];
  let [outcome, flags] = [await outcomeOf(name), []];
  hold(
    outcome,
    outcomes.find((each) => each.warning_mentions),
  );
  // One file's answer can leave the two unequal, and then the refusal carries the other's question.
  for (let answer = outcome.diagnostics[0].answers[0]; answer; answer = outcome.error?.remedy) {
    flags = [...flags, ...Object.entries(answer.choices).map(([setting, value]) => `--${setting}=${value}`)];
    outcome = await outcomeOf(name, flags);
  }
  hold(
    outcome,
    outcomes.find((each) => each.train),
  );
});

test.each(REFUSED)("%s is refused, with its cause", async (name) => {
  hold(
    await outcomeOf(name),
    caseOf(name).also_acceptable.find((each) => each.error_mentions),
  );
});

test.each(CASES.filter((name) => ![...ASKED, ...REFUSED].includes(name)))("%s", async (name) => {
  const { expect: wanted, also_acceptable: others } = caseOf(name);
  hold(await outcomeOf(name, [NEEDS[name] ?? []].flat()), wanted);
  if (!NEEDS[name]) return;
  const plain = await outcomeOf(name);
  hold(
    plain,
    others.find((each) => Boolean(each.error_mentions) === Boolean(plain.error)),
  );
});

test.each([
  ["ParticipantID_a.csv", "ParticipantID_b.csv", 300, 0.886302],
  ["n2_a.csv", "n2_b_T.csv", 300, 0.886302],
  ["num_a.csv", "num_b_T.csv", 288, 0.885711],
])("the page's guesses join %s and %s on their numbers", async (x, y, rows, first) => {
  const contents = [x, y].map((name) => readFileSync(`tests/cases/dropped-numeric-ids/${name}`));
  const files = [x, y].map((name, i) => new File([contents[i]], name));
  const { choices, slots } = await new Importer(() => {}).review({ files, slots: {}, choices: {} }, "layout");
  expect(slots).toMatchObject({ x, y });
  const result = await runOn({ x: contents[0], y: contents[1] }, { ...choices, split: "100/0/0" });
  expect([result.rows.train, result.correlations.train[0]]).toEqual([rows, expect.closeTo(first, 5)]);
});

/** What release d0ac2cd gave on each case that it did not refuse, right or wrong. */
const RELEASED = JSON.parse(readFileSync("tests/released/d0ac2cd/cases.json", "utf8"));

test.each(Object.keys(RELEASED))("data version 2 still reads %s as it did", async (name) => {
  const { rows, correlations, error } = await outcomeOf(name, ["--data-version=2"]);
  expect(error).toBeUndefined();
  expect([rows.train, correlations.train.slice(0, 2)]).toEqual([
    RELEASED[name].rows,
    RELEASED[name].train.map((each) => expect.closeTo(each, 6)),
  ]);
});
