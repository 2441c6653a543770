import { expect, test } from "vitest";
import { runOn } from "../../../tests/user-files";
import { csv } from "../../../tests/file-writers";
import { Random } from "../../math/random";

const ROWS = [...Array(40).keys()];
const SHUFFLED = [...new Random(1).permutation(40)];
const file = (name, idOf, order) =>
  csv([[name, "v"], ...order.map((row) => [idOf(row), Math.sin(row * row).toFixed(4)])]);
const run = (name, first, second, order, more) =>
  runOn({ x: file(name, first, ROWS), y: file(name, second, order) }, { split: "100/0/0", ...more });

test.each([
  ["repeated subjects", "subject", (row) => `p${row >> 2}`, (row) => `p${row >> 2}`],
  ["a panel's countries", "country", (row) => "ABCD"[row % 4], (row) => "ABCD"[row % 4]],
  ["ids with other endings", "sample", (row) => `P${row}_RNA`, (row) => `P${row}_prot`],
  ["ids padded with zeros", "SampleID", (row) => `S${String(row).padStart(3, "0")}`, (row) => `S${row}`],
  ["numbers padded with zeros", "id", (row) => String(row + 1).padStart(3, "0"), (row) => row + 1],
])("%s get a question if they are out of step, and only then", async (_, name, first, second) => {
  const asked = async (order) =>
    (await run(name, first, second, order)).warnings.some((each) => each.includes("--accept pairing"));
  expect([await asked(SHUFFLED), await asked(ROWS)]).toEqual([true, false]);
});

test("a loose match ignores leading zeros", async () => {
  const { total } = await run(
    "id",
    (row) => String(row).padStart(3, "0"),
    (row) => row,
    SHUFFLED,
    { "id-column": "id", "id-match": "loose" },
  );
  expect(total.train).toBeCloseTo(1, 8);
});
