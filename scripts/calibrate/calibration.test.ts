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
  test("linear CCA finds one about 1 time in 20, over all the designs", async () => {
    const names = named(({ power }) => !power);
    let total = 0;
    for (const name of names) {
      const found = await findings(name, "cca", SETS);
      expect(found / SETS, name).toBeLessThan(0.4);
      total += found;
    }
    expect(total).toBeLessThanOrEqual(mostByChance(SETS * names.length));
  });

  test.each([
    ["scca", "wide"],
    ["scca", "zeros"],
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
