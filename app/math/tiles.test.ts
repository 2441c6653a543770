import { expect, test } from "vitest";
import { expectClose, randomMatrix } from "../../tests/matrices";
import { Gate } from "../common/gate";
import { plusIdentity, rowsFrom, sideBySide, splitColumns, sum, transpose, zeros } from "./matrix";
import { times, timesTranspose } from "./products";
import { Random } from "./random";
import { atOnce } from "./steps";
import { doTileJob, tileMaker } from "./tile-jobs";
import { ranksOfFactor, tiledCholesky, timesTiles, timesWhitener, whitened } from "./tiles";

const WIDTHS = [41, 7, 72];
const cut = (a) => WIDTHS.map((rows, i) => splitColumns(rowsFrom(a, sum(WIDTHS.slice(0, i)), rows), WIDTHS));
const lowerOf = (a) => cut(a).map((row, i) => row.slice(0, i + 1));
const identity = (size) => plusIdentity(zeros(size, size), 1);
function gramOf(rank) {
  const x = randomMatrix(new Random(rank), 120, rank);
  return timesTranspose(x, x);
}

test.each([
  { rank: 200, ridge: 0, found: [41, 7, 72] },
  { rank: 4, ridge: 0.5, found: [41, 7, 72] },
  { rank: 44, ridge: 0, found: [41, 3, 0] },
])(
  "a tiled factor whitens a covariance of rank $rank with a ridge of $ridge",
  async ({ rank, ridge, found }) => {
    const factor = await tiledCholesky(
      lowerOf(gramOf(rank)),
      { ridge, tolerance: 1e-7 },
      tileMaker(new Gate()),
    );
    expect(ranksOfFactor(factor)).toEqual(found);
    const w = sideBySide(atOnce(timesWhitener(splitColumns(identity(sum(found)), found), factor)));
    expectClose(timesTranspose(times(w, plusIdentity(gramOf(rank), ridge)), w), identity(w.rows), 1e-9);
    expectClose(
      sideBySide(atOnce(whitened(splitColumns(identity(120), WIDTHS), factor))),
      transpose(w),
      1e-9,
    );
  },
);

test("vectors are multiplied by tiles, and by their transpose", () => {
  const [x, a] = [5, 120].map((rows) => randomMatrix(new Random(rows), rows, 120));
  const product = (transposed) => sideBySide(atOnce(timesTiles(splitColumns(x, WIDTHS), cut(a), transposed)));
  expectClose(product(false), times(x, a), 1e-13);
  expectClose(product(true), timesTranspose(x, a), 1e-13);
});

test("a worker has one tile at a time, and begins none after an abort", async () => {
  const [gate, busy, begun] = [new Gate(), new Set(), []];
  const worker = (name) => async (job, args) => {
    expect(busy.has(name)).toBe(false);
    busy.add(name);
    if (begun.push(name) === 5) gate.abort();
    await new Promise((resolve) => setTimeout(resolve));
    busy.delete(name);
    return doTileJob(job, args);
  };
  const make = tileMaker(gate, [worker("a"), worker("b")]);
  const factors = [200, 150].map((rank) =>
    tiledCholesky(lowerOf(gramOf(rank)), { ridge: 0, tolerance: 0 }, make),
  );
  await expect(Promise.all(factors)).rejects.toMatchObject({ name: "AbortError" });
  expect([begun.length, new Set(begun).size]).toEqual([5, 2]);
});
