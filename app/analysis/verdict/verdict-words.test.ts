import { expect, test } from "vitest";
import { describeAssociations } from "./associations";
import { formatP } from "./chance";
import { describeTotals } from "./verdict-words";

const total = { value: 2.5, low: 2, high: 3 };
const [linear, kernel, deep] = [
  { method: "cca", rows: 150, on: "out-of-fold", test: "It was refitted.", total },
  { method: "kcca", rows: 30, on: "test", test: "Ranks were compared.", total },
  { method: "dcca", rows: 30, on: "test", test: "Ranks were compared.", total },
];

test("each total is given with the rows that it came from", () => {
  expect(describeTotals([linear, kernel, deep])).toBe(
    "On 150 out-of-fold rows, linear CCA totals 2.50 (2.00 to 3.00). " +
      "On 30 test rows, kernel CCA totals 2.50 (2.00 to 3.00) and deep CCA totals 2.50 (2.00 to 3.00).",
  );
});

test("no p-value prints as zeros", () => {
  expect([0.0024, 0.0002, 0.00001, 0].map(formatP)).toEqual(["0.002", "0.0002", "0.00001", "< 0.00001"]);
});

test("a column is said to be followed by a component above chance, if there is one", () => {
  const tracks = [{ column: "site", kind: "category", values: [0.7, 0.9, 0.2] }];
  expect([[], [1], [0, 1]].flatMap((atChance) => describeAssociations(tracks, atChance))).toEqual([
    'Component 2 follows "site" closely (0.90).',
    'Component 1 follows "site" closely (0.70).',
    'Component 2 follows "site" closely (0.90), but is at chance.',
  ]);
});
