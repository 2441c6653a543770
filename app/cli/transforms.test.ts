/** Each way of preparing features gives what the same sums give when they are done to the file beforehand. */
import jstat from "jstat";
import { expect, test } from "vitest";
import { csv } from "../../tests/file-writers";
import { linkedRows } from "../../tests/simulated-studies";
import { runOn } from "../../tests/user-files";
import { fitNormalScores } from "../data/preprocessing/normal-scores";
import { interpolate } from "../data/preprocessing/preprocessor";
import { Random } from "../math/random";

const [scores, second] = linkedRows(3, 80, [8, 3]);
const counts = scores.map((row, i) =>
  row.map((value, j) => (j > 5 && i % 20 ? 0 : Math.floor(Math.exp(1.5 + value / 2)))),
);
const total = (values) => values.reduce((a, b) => a + b);

async function expectAsBeforehand(given, settings, prepared) {
  const [ours, theirs] = await Promise.all(
    [
      [given, settings],
      [prepared, {}],
    ].map(([x, more]) =>
      runOn(
        { x: csv(x), y: csv(second) },
        { method: "cca", split: "100/0/0", ridge: "0.01", header: "no", ...more },
      ),
    ),
  );
  expect(ours.features).toEqual(theirs.features);
  expect(ours.correlations.train).toEqual(theirs.correlations.train.map((each) => expect.closeTo(each, 8)));
}

test("clr centres each row's logarithms over the prevalent features alone", async () => {
  const logs = counts.map((row) => row.slice(0, 6).map(Math.log1p));
  const ratios = logs.map((row) => row.map((value) => value - total(row) / 6));
  await expectAsBeforehand(counts, { transform: "clr/none", prevalence: "0.1/0" }, ratios);
});

test("rank-normal gives tied values the normal score of their mean rank", async () => {
  const share = (value, j) =>
    total(counts.map((row) => Number(row[j] < value) + Number(row[j] === value) / 2)) / 80;
  const normal = counts.map((row) => row.map((value, j) => jstat.normal.inv(share(value, j), 0, 1)));
  await expectAsBeforehand(counts, { transform: "rank-normal/none" }, normal);
});

test("missing zero reads blanks as the zeros that they were", async () => {
  const blanked = counts.map((row) => row.map((value) => value || "NA"));
  await expectAsBeforehand(
    blanked,
    { missing: "zero", transform: "log1p/none" },
    counts.map((row) => row.map(Math.log1p)),
  );
});

test("100 quantiles give the normal scores of 5,000 skewed values to 0.02, and hold still beyond them", () => {
  const random = new Random(1);
  const values = Float64Array.from({ length: 5000 }, () => Math.exp(random.normal())).sort();
  const { quantiles, scores } = fitNormalScores(values);
  expect(quantiles.length).toBeLessThanOrEqual(100);
  const errors = values.map((value, i) =>
    Math.abs(interpolate(quantiles, scores, value) - jstat.normal.inv((i + 0.5) / 5000, 0, 1)),
  );
  expect(errors.toSorted()[4950]).toBeLessThan(0.02);
  expect(interpolate(quantiles, scores, 1e9)).toBe(scores.at(-1));
});

test("networks on scaled tables clip at 4, so that a far-out test row costs little, and earlier data versions do not", async () => {
  const [x, y] = linkedRows(5, 400, [4, 4]);
  const far = x.slice(300).map((row, i) => (i === 7 ? row.map((value) => 300 * value) : row));
  const files = {
    x: csv(x.slice(0, 300)),
    y: csv(y.slice(0, 300)),
    "x-test": csv(far),
    "y-test": csv(y.slice(300)),
  };
  const run = (more) =>
    runOn(files, { method: "dcca", k: 1, epochs: 15, dropout: 0, "input-noise": 0, ...more });
  const [clipped, plain] = [await run({}), await run({ clip: 0 })];
  expect([clipped.settings.clip, (await run({ "data-version": 2 })).settings.clip]).toEqual(["4", "0"]);
  expect(clipped.total.test).toBeGreaterThan(plain.total.test + 0.2);
});
