/** Clean tables of ordinary kinds get no questions, and lose nothing. */
import { expect, test } from "vitest";
import { runOn } from "../../tests/user-files";
import { Random } from "../math/random";

const TABLES = 240;
const upTo = (count) => [...Array(count).keys()];

function poisson(random, mean) {
  if (mean > 30) return Math.max(0, Math.round(mean + Math.sqrt(mean) * random.normal()));
  let count = 0;
  for (let product = random.uniform(); product > Math.exp(-mean); product *= random.uniform()) count++;
  return count;
}

/** Each makes a column's cells from scores that are standard normal. */
const KINDS = {
  measurements: (random) => {
    const [middle, spread] = [200 * random.uniform(), 0.1 + 20 * random.uniform()];
    return (score) => (middle + spread * score).toFixed(2);
  },
  "standard scores": () => (score) => score.toFixed(5),
  "whole readings": (random) => {
    const middle = 60 + 80 * random.uniform();
    return (score) => Math.round(middle + 12 * score);
  },
  ratings: (random) => {
    const [least, most] = [
      [1, 5],
      [1, 7],
      [0, 10],
      [0, 3],
    ][Math.floor(4 * random.uniform())];
    return (score) =>
      Math.min(most, Math.max(least, Math.round((least + most) / 2 + ((most - least) / 4) * score)));
  },
  counts: (random) => {
    const level = 1 + 5 * random.uniform();
    return (score) => poisson(random, Math.exp(level + 0.6 * score));
  },
  "sparse counts": (random) => {
    const level = -1 + 3 * random.uniform();
    return (score) => poisson(random, Math.exp(level + score));
  },
  intensities: (random) => {
    const level = 8 + 8 * random.uniform();
    return (score) => Math.exp(level + 0.6 * score).toFixed(1);
  },
  percentages: () => (score) => (100 / (1 + Math.exp(-score))).toFixed(1),
  "yes or no": () => (score) => Number(score > 0),
  dosages: () => (score) => Number(score > -0.3) + Number(score > 1),
};
const WORDS =
  "height weight Count Max score Length value Total time rate depth width Mean area speed dose".split(" ");

function cleanPair(seed) {
  const random = new Random(seed);
  const pick = (items) => items[Math.floor(items.length * random.uniform())];
  const rows = pick([40, 60, 100, 150, 300]);
  const link = upTo(rows).map(() => random.normal());
  const ids = pick([
    (row) => `S${row + 1}`,
    (row) => `mouse_${String(row).padStart(3, "0")}`,
    (row) => 1000 + 3 * row,
    undefined,
  ]);
  const views = ["x", "y"].map((view) => {
    const [kind, cols] = [pick([...Object.keys(KINDS), "mixed"]), pick([3, 5, 8, 12])];
    const transposed = Boolean(ids) && random.uniform() < 0.25;
    const worded = !transposed && random.uniform() < 0.4;
    const names = upTo(cols).map((j) => (worded ? WORDS[(j + seed) % WORDS.length] : `${view}${j + 1}`));
    const columns = upTo(cols).map((j) => {
      const cell = KINDS[kind === "mixed" ? pick(Object.keys(KINDS)) : kind](random);
      const weight = (j % 2 ? -0.7 : 0.7) * random.uniform();
      return [
        names[j],
        ...link.map((each) => cell(weight * each + Math.sqrt(1 - weight ** 2) * random.normal())),
      ];
    });
    const all = ids ? [["sample", ...upTo(rows).map(ids)], ...columns] : columns;
    const lines = transposed ? all : upTo(rows + 1).map((row) => all.map((column) => column[row]));
    const mark = pick([",", "\t", ";"]);
    return { kind, cols, transposed, text: `${lines.map((line) => line.join(mark)).join("\n")}\n` };
  });
  const settings = {
    method: "cca",
    ridge: "0.01",
    split: "100/0/0",
    transpose: views.map(({ transposed }) => (transposed ? "yes" : "no")).join("/"),
    ...(ids && { "id-column": "sample" }),
  };
  return { rows, views, settings };
}

test(`of ${TABLES} pairs of clean tables, at most 5% get a warning, and none loses a row or a column`, async () => {
  const warned = [];
  for (const seed of upTo(TABLES)) {
    const { rows, views, settings } = cleanPair(seed);
    const result = await runOn({ x: views[0].text, y: views[1].text }, settings);
    expect([result.rows.train, result.features], `seed ${seed}`).toEqual([
      rows,
      { x: views[0].cols, y: views[1].cols },
    ]);
    if (result.warnings.length > 0)
      warned.push(`${seed} (${views.map(({ kind }) => kind)}): ${result.warnings[0]}`);
  }
  expect(warned.length, warned.join("\n")).toBeLessThanOrEqual(0.05 * TABLES);
});
