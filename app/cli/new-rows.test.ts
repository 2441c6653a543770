/** New files differ from a run's own in ways that are no part of the model. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { apply, readRun } from "../../tests/applying";
import { csv } from "../../tests/file-writers";
import { expectClose } from "../../tests/matrices";
import { linkedRows, named } from "../../tests/simulated-studies";
import { filesOnDisk, runOn, runWith } from "../../tests/user-files";
import { sameRows } from "../data/fingerprints";
import { rowOf } from "../math/matrix";

const [X, Y] = linkedRows(3, 60, [4, 4]);
const IDS = X.map((_, row) => `S${row}`);
const withIds = (stem, rows, ids = IDS) =>
  named(stem, rows).map((cells, row) => [row ? ids[row - 1] : "id", ...cells]);
const turned = (rows) => rows[0].map((_, col) => rows.map((cells) => cells[col]));
const file = (rows) => filesOnDisk({ "new.csv": csv(rows) })["new.csv"];

async function saved(tables, settings) {
  const files = Object.entries(tables).map(([slot, rows]) => [slot, csv(rows)]);
  const { save, ...paths } = filesOnDisk({ ...Object.fromEntries(files), save: "" });
  await runWith({ ...paths, k: 2, save, ...settings });
  return { ...paths, save };
}
const PAIR = { x: withIds("a", X), y: withIds("b", Y) };
const TURNED = { "id-column": "id", transpose: "yes/no" };

test("a covariate with no name is looked for only in its own table", async () => {
  const metadata = X.map(([a], row) => [a + (row % 7)]);
  for (const [covariates, tables] of [
    ["metadata:1", { x: X, y: Y, metadata }],
    ["x:3", { x: X, y: Y }],
  ]) {
    const { save, x, y, ...others } = await saved(tables, { covariates });
    await expect(apply(save, "--y", y)).rejects.toThrow(`the covariate "${covariates}"`);
    const column = others.metadata ? metadata : X.map((cells) => [cells[2]]);
    const byName = await apply(save, "--y", y, "--metadata", file([[covariates], ...column]));
    const inPlace = await apply(
      save,
      "--x",
      x,
      "--y",
      y,
      ...(others.metadata ? ["--metadata", others.metadata] : []),
    );
    expect(byName.y).toEqual(inPlace.y);
  }
});

test.each(["4", "S2"])("a sample that was skipped as %s is not skipped in a new file", async (skipped) => {
  const { save, x } = await saved(
    { ...PAIR, x: turned(PAIR.x) },
    { ...TURNED, "skip-columns": `${skipped}/auto` },
  );
  expect((await apply(save, "--x", x)).ids).toEqual(IDS);
});

test("an annotation that was skipped by name is skipped where a new file has it", async () => {
  const annotated = turned(PAIR.x.toSpliced(1, 0, ["mzmed", 0.5, 1.5, -0.5, 0.1]));
  const { save, x } = await saved({ ...PAIR, x: annotated }, { ...TURNED, "skip-columns": "mzmed/auto" });
  expect(await apply(save, "--x", x)).toMatchObject({ ids: IDS, told: expect.stringContaining('"mzmed"') });
  expect((await apply(save, "--x", file(turned(PAIR.x)))).ids).toEqual(IDS);
});

test("ids that look like numbers come out as they went in, and 5.0 still joins 5", async () => {
  const ids = IDS.map(
    (_, row) => ["2310009E13", "5.0", "1.10", "1.1", "007", "+44", "1E02", "100"][row] ?? `${row + 10}`,
  );
  const last = (rows) => rows.map(([id, ...cells]) => [...cells, id]);
  const tables = { x: last(withIds("a", X, ids)), y: withIds("b", Y, ids.with(1, "5")) };
  const { save, x, y } = await saved(tables, { "id-column": "id" });
  expect((await readRun(readFileSync(save))).userData.dropped).toBe(0);
  expect((await apply(save, "--x", x, "--y", y)).ids).toEqual(ids);
  expect((await apply(save, "--x", file(turned(withIds("a", X, ids))))).ids).toEqual(ids);
});

test("one sample can come in any layout, and a long table may lack a feature", async () => {
  const { save, x } = await saved(PAIR, { "id-column": "id" });
  const [[header, first], all] = [PAIR.x, await apply(save, "--x", x)];
  const long = [["id", "feature", "value"], ...header.slice(1).map((name, j) => ["S0", name, first[j + 1]])];
  for (const rows of [[header, first], turned([header, first]), turned([header.with(0, ""), first]), long]) {
    const one = await apply(save, "--x", file(rows));
    expect(one.ids).toEqual(["S0"]);
    expectClose(one.x, rowOf(all.x, 0), 1e-9);
  }
  expect((await apply(save, "--x", file(long.slice(0, -1)))).told).toContain("stands in for 1 missing cell");
});

test("numbered samples in columns keep their ids under a blank corner", async () => {
  const counts = X.map((cells) => cells.map((value) => Math.round(50 + 10 * value)));
  const ids = IDS.map((_, row) => String(20 + ((7 * row) % 60)));
  const { save } = await saved(
    { x: withIds("a", counts, ids), y: withIds("b", Y, ids) },
    { "id-column": "id" },
  );
  const rows = turned(withIds("a", counts, ids).slice(0, 5));
  rows[0][0] = "";
  expect((await apply(save, "--x", file(rows))).ids).toEqual(ids.slice(0, 4));
});

test("new rows are joined as loosely as the run's were", async () => {
  const metadata = [
    ["id", "age"],
    ...IDS.map((id, row) => [id.toLowerCase(), 20 + ((row * 7) % 31) / 2]).reverse(),
  ];
  const tables = {
    ...PAIR,
    y: withIds(
      "b",
      Y,
      IDS.map((id) => id.replace("S", "s-")),
    ),
    metadata,
  };
  const paths = await saved(tables, { "id-column": "id", "id-match": "loose", covariates: "age" });
  expect(await apply(paths.save, "--x", paths.x, "--y", paths.y, "--metadata", paths.metadata)).toMatchObject(
    { ids: IDS, told: "" },
  );
});

test("rows that R and pandas number are paired by order, as in training", async () => {
  const numbered = (stem, rows, from) =>
    named(stem, rows).map((cells, row) => [row ? row - 1 + from : "", ...cells]);
  const { save, x, y } = await saved({ x: numbered("a", X, 1), y: numbered("b", Y, 0) });
  expect((await apply(save, "--x", x, "--y", y)).y).toEqual((await apply(save, "--y", y)).y);
});

test("a run does not take its two files swapped for its own", async () => {
  const prints = async (tables) => (await readRun(readFileSync((await saved(tables)).save))).userData;
  const straight = await prints({ x: X, y: Y });
  expect([
    sameRows(straight, await prints({ x: X, y: Y })),
    sameRows(straight, await prints({ x: Y, y: X })),
  ]).toEqual([true, false]);
});

test("test files take their labels from the third table, and rows sorted by label raise no question of time", async () => {
  const [x, y] = linkedRows(4, 300, [4, 4]);
  const ids = x.map((_, row) => `S${row}`);
  const labels = ids.map((_, row) => (row % 150 < 75 ? "case" : "control"));
  const [a, b] = [x, y].map((rows, view) =>
    withIds(
      "ab"[view],
      rows.map((cells, row) => cells.map((value) => value + 8 * (labels[row] === "case"))),
      ids,
    ),
  );
  const half = (rows, second) => csv([rows[0], ...rows.slice(second ? 151 : 1, second ? 301 : 151)]);
  const files = { x: half(a), y: half(b), "x-test": half(a, true), "y-test": half(b, true) };
  const metadata = (count) =>
    csv([["id", "kind"], ...ids.map((id, row) => [id, labels[row]]).slice(0, count)]);
  const settings = { "id-column": "id", "label-column": "kind", verdict: true };
  const codes = ({ diagnostics }) =>
    diagnostics.flatMap(({ code, severity }) => (severity === "note" ? [] : code));

  const known = await runOn({ ...files, metadata: metadata(300) }, settings);
  expect([codes(known), known.classification.rows]).toEqual([[], 150]);
  expect(known.classification.components[0]).toBeGreaterThan(0.9);
  const unknown = await runOn({ ...files, metadata: metadata(150) }, settings);
  expect([codes(unknown), unknown.rows.test]).toEqual([["unlabelled-test-rows"], 150]);
});
