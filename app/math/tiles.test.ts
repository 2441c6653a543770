import { expect, test } from "vitest";
import { expectClose, randomMatrix } from "../../tests/matrices";
import { Gate } from "../common/gate";
import { leadingVectors } from "./leading-vectors";
import { at, matrixOf } from "./matrix";
import { timesTranspose } from "./products";
import { Random } from "./random";
import { svd } from "./svd";
import { tiledProduct, tiledWhitener } from "./tiles";

const gate = new Gate();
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
    gate,
  );
  const identity = cut(matrixOf(120, 120, (i, j) => Number(i === j)));
  const got = await tiledProduct(w, await tiledProduct(w, tiles, gate), gate);
  const entries = (grid) => grid.flat().flatMap(({ values }) => [...values]);
  expectClose(entries(got), entries(identity), 1e-10);
});

test.each([
  [200, 6],
  [4, 4],
])("leading eigenvalues at rank %i are the SVD's, without its zeros", async (rank, found) => {
  const { values } = await leadingVectors(cut(gramOf(rank)), 6, gate);
  expect(values).toHaveLength(found);
  expectClose(values, svd(gramOf(rank), found).values, 1e-8);
});
