import { expect, test } from "vitest";
import { expectClose, randomMatrix } from "../../tests/matrices";
import { Gate } from "../common/gate";
import { leadingVectors } from "./leading-vectors";
import { at, matrixOf } from "./matrix";
import { timesTranspose, weightedGram } from "./products";
import { Random } from "./random";
import { svd } from "./svd";
import { doTileJob, tileMaker } from "./tile-jobs";
import { tiledProduct, tiledWhitener } from "./tiles";

const make = tileMaker(new Gate());
const STARTS = [0, 41, 48, 120];
const cut = (a) =>
  [0, 1, 2].map((i) =>
    [0, 1, 2].map((j) =>
      matrixOf(STARTS[i + 1] - STARTS[i], STARTS[j + 1] - STARTS[j], (r, c) =>
        at(a, STARTS[i] + r, STARTS[j] + c),
      ),
    ),
  );
function gramOf(rank) {
  const x = randomMatrix(new Random(rank), 120, rank);
  return timesTranspose(x, x);
}

test("a tiled whitener turns its covariance into the identity", async () => {
  const tiles = cut(gramOf(200));
  const w = await tiledWhitener(
    tiles.map((row, i) => row.slice(0, i + 1)),
    0,
    make,
  );
  const identity = cut(matrixOf(120, 120, (i, j) => Number(i === j)));
  const got = await tiledProduct(w, await tiledProduct(w, tiles, make), make);
  const entries = (grid) => grid.flat().flatMap(({ values }) => [...values]);
  expectClose(entries(got), entries(identity), 1e-10);
});

test.each([
  [200, 6],
  [4, 4],
])("leading eigenvalues at rank %i are the SVD's, without its zeros", async (rank, found) => {
  const { values } = await leadingVectors(cut(gramOf(rank)), 6, new Gate());
  expect(values).toHaveLength(found);
  expectClose(values, svd(gramOf(rank), found).values, 1e-8);
});

test.each([
  ["fall slowly", (i) => 1 - i / 150],
  ["fall steeply", (i) => 0.2 ** i],
  ["lie far below the first", (i) => (i === 0 ? 1 : 1e-3 * 0.95 ** i)],
])("eigenvalues that %s are found", async (_, value) => {
  const values = Array.from({ length: 120 }, (_, i) => value(i));
  const a = weightedGram(svd(gramOf(200), Infinity).u, values);
  const found = await leadingVectors(cut(a), 8, new Gate());
  expectClose(
    found.values.map((each, i) => each / values[i]),
    Array(8).fill(1),
    1e-6,
  );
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
  const [tiles, others] = [200, 4].map((rank) => cut(gramOf(rank)));
  const product = tiledProduct(tiles, others, tileMaker(gate, [worker("a"), worker("b")]));
  await expect(product).rejects.toMatchObject({ name: "AbortError" });
  expect([begun.length, new Set(begun).size]).toEqual([5, 2]);
});
