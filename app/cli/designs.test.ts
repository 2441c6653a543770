/** What the command says and does about how a user's rows hang together. */
import { expect, test } from "vitest";
import { csv } from "../../tests/file-writers";
import { runOn } from "../../tests/user-files";
import { linkedRows, named } from "../../tests/simulated-studies";
import { batches, normals, seriesPair } from "../data/simulated/false-links";
import { matrixOf } from "../math/matrix";
import { Random } from "../math/random";
import { seasonsOf } from "../statistics/seasons";

const table = (stem, rows) => csv(named(stem, rows));
function filesOf({ x, y, details }) {
  const columns = Object.values(details ?? {});
  const metadata =
    details && csv([Object.keys(details), ...x.map((_, row) => columns.map((cells) => cells[row]))]);
  return { x: table("a", x), y: table("b", y), ...(metadata && { metadata }) };
}
const linked = (rows, causes = 1) => {
  const [x, y] = linkedRows(3, rows, [5, 5], causes);
  return { x, y };
};

test("an unanswered warning names its flags, and leads the verdict until it is answered", async () => {
  const files = filesOf(seriesPair(new Random(1), 1));
  const { warnings, verdict } = await runOn(files, { verdict: true });
  expect(warnings[0]).toMatch(/Are the rows in time order\?.*--order time.*--order none/);
  expect(verdict.sentences[0]).toBe(`This verdict may be wrong. ${warnings[0]}`);

  const declared = await runOn(files, { verdict: true, order: "time" });
  expect(declared.warnings).toEqual([]);
  expect(declared.verdict.sentences).toEqual([
    "Linear CCA found nothing above chance.",
    expect.stringContaining("at chance with an interval above 0"),
  ]);
  expect(declared.verdict.test).toContain("circular shifts");
});

test("a season that both views have is found, and plain series have none", () => {
  const viewsOf = ({ x, y }) => [x, y].map((rows) => matrixOf(rows.length, 5, (i, j) => rows[i][j]));
  const seasonal = (rows) => rows.map((row, t) => row.map((value, j) => value + 3 * Math.sin(t / 2 + j)));
  const { x, y } = seriesPair(new Random(1), 0.5);
  expect(seasonsOf(viewsOf({ x: seasonal(x), y: seasonal(y) }))).toEqual([expect.closeTo(4 * Math.PI, 1)]);
  expect(seasonsOf(viewsOf({ x: seasonal(x), y }))).toEqual([]);
  for (let seed = 0; seed < 10; seed++)
    expect(seasonsOf(viewsOf(seriesPair(new Random(seed), 1)))).toEqual([]);
});

test("a component that is the batch is shown to follow it", async () => {
  const { tracks } = await runOn(filesOf(batches(new Random(1), 6, 40)), { verdict: true });
  expect(tracks).toMatchObject([{ column: "batch", kind: "category" }]);
  expect(tracks[0].values[0]).toBeGreaterThan(0.9);
});

test("a wild cell is named, and can be left out", async () => {
  const data = linked(120);
  data.x[6][2] = 4000;
  const [warning] = (await runOn(filesOf(data))).warnings;
  expect(warning).toMatch(/"row 7".*a3.*--drop-rows 'row 7'/);
  expect(await runOn(filesOf(data), { "drop-rows": "row 7" })).toMatchObject({
    warnings: [],
    rows: { dropped: 1 },
  });
});

test("a small sample is judged on every row, and only its real components stand out", async () => {
  const { verdict } = await runOn(filesOf(linked(90, 2)), { verdict: true, k: 4 });
  expect(verdict).toMatchObject({ rows: 90, on: "out-of-fold", methods: [{ aboveChance: 2 }] });
  expect(verdict.methods[0].components.map(({ p }) => p <= 0.05)).toEqual([true, true, false, false]);
});

test(
  "a p-value goes to the component that earned it, whatever order the ridge puts them in",
  { tags: "slow" },
  async () => {
    let reordered = 0;
    for (let seed = 0; seed < 20; seed++) {
      const random = new Random(seed);
      // Each view's strongest direction is its own noise, and the link lies in its first column.
      const view = () =>
        normals(random, 150, 20).map(([first, ...rest]) => [
          first,
          ...rest.map((value) => 0.1 * value + rest[0]),
        ]);
      const [x, y] = [view(), view()];
      y.forEach((row, i) => (row[0] = 0.7 * x[i][0] + 0.7 * row[0]));
      const [first, second] = (await runOn(filesOf({ x, y }), { verdict: true, ridge: 100, k: 2 })).verdict
        .methods[0].components;
      if (second.value < first.value + 0.3) continue;
      expect([first.p > 0.05, second.p <= 0.05]).toEqual([true, true]);
      reordered++;
    }
    expect(reordered).toBeGreaterThan(2);
  },
);

test("context windows on rows whose order means nothing are refused", async () => {
  await expect(runOn(filesOf(linked(300)), { context: 3, order: "none" })).rejects.toThrow(
    "need rows in time order",
  );
});

test("beside one real component, a second is seldom claimed", { tags: "slow" }, async () => {
  let claims = 0;
  for (let seed = 0; seed < 40; seed++) {
    const [x, y] = linkedRows(seed, 70, [4, 4], 1);
    claims += Number(
      (await runOn(filesOf({ x, y }), { verdict: true, k: 3 })).verdict.methods[0].aboveChance > 1,
    );
  }
  expect(claims).toBeLessThanOrEqual(5);
});

test("folds with test files are judged on the test rows, each once", async () => {
  const { x, y } = linked(400);
  const files = {
    ...filesOf({ x: x.slice(0, 300), y: y.slice(0, 300) }),
    "x-test": table("a", x.slice(300)),
    "y-test": table("b", y.slice(300)),
  };
  expect((await runOn(files, { folds: 4, verdict: true })).verdict).toMatchObject({ on: "test", rows: 100 });
});

test("tuning with no test rows says that its score is too hopeful", async () => {
  const { warnings, verdict } = await runOn(filesOf(linked(300)), {
    method: "kcca",
    split: "80/20/0",
    trials: 3,
    verdict: true,
  });
  expect(warnings.join(" ")).toContain("The dev rows chose these settings");
  expect(verdict.sentences[0]).toContain("judged on dev rows");
});

test("a deep run that ends below linear CCA says so", async () => {
  const { warnings } = await runOn(filesOf(linked(300, 2)), {
    method: "dcca",
    hidden: "1",
    k: 1,
    iterations: 1,
  });
  expect(warnings.join(" ")).toMatch(/Deep CCA ended below linear CCA on dev rows/);
});
