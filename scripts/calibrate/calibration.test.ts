/** A small, seeded part of `npm run calibrate`. */
import { describe, expect, test } from "vitest";
import { DESIGNS } from "./designs";
import { findings, mostByChance, warnings } from "./trials";

const SETS = 10;
const named = (wanted) => Object.keys(DESIGNS).filter((name) => wanted(DESIGNS[name]));

test("the bound on findings is the binomial's", () => {
  expect([10, 40, 200].map((count) => mostByChance(count))).toEqual([4, 7, 21]);
});

describe("with no link", { tags: "slow" }, () => {
  const [names, counts] = [named(({ power }) => !power), []];

  test.each(names)("linear CCA seldom finds one in %s", async (name) => {
    counts.push(await findings(name, "cca", 2 * SETS));
    expect(counts.at(-1) / (2 * SETS)).toBeLessThan(0.4);
  });

  test("linear CCA finds one about 1 time in 20, over all those designs", () => {
    expect(counts).toHaveLength(names.length);
    expect(counts.reduce((a, b) => a + b)).toBeLessThanOrEqual(mostByChance(2 * SETS * names.length));
  });

  test.each([
    ["scca", "wide"],
    ["scca", "zeros"],
    ["scca", "third"],
    ["kcca", "third"],
    ["kcca", "poisson"],
    ["kcca", "spreads"],
    ["kcca", "sites"],
    ["dcca", "walks"],
    ["dcca", "incomplete"],
  ])("%s seldom finds one in %s", async (method, name) => {
    expect(await findings(name, method, SETS)).toBeLessThanOrEqual(2);
  });
});

test.each(named(({ power }) => power))("the link in %s is found", { tags: "slow" }, async (name) => {
  expect(await findings(name, "cca", 2 * SETS)).toBeGreaterThanOrEqual(16);
});

test.each(Object.keys(DESIGNS))("%s raises its warning unless it is declared", { tags: "slow" }, (name) => {
  const { undeclared = SETS, declared } = warnings(name, SETS);
  expect(undeclared).toBeGreaterThanOrEqual(SETS - 1);
  expect(declared).toBeLessThanOrEqual(1);
});
