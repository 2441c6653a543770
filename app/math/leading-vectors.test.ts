import { expect, test } from "vitest";
import { expectClose, randomMatrix } from "../../tests/matrices";
import { leadingVectors } from "./leading-vectors";
import { plusIdentity, scaleColumns, squaredLengths, zeros } from "./matrix";
import { timesTranspose } from "./products";
import { Random } from "./random";
import { atOnce } from "./steps";
import { svd } from "./svd";

const leadingOf = (product, size, wanted) =>
  atOnce(
    leadingVectors(
      function* (x) {
        yield;
        return product(x);
      },
      size,
      wanted,
    ),
  );

/** The search starts from random vectors, so a diagonal matrix is as hard as any other with its eigenvalues. */
function ofDiagonal(value, size, wanted) {
  const all = Array.from({ length: size }, (_, i) => value(i));
  return { all, ...leadingOf((x) => scaleColumns(x, all), size, wanted) };
}

test.each([
  [200, 6],
  [4, 4],
])("leading eigenvalues at rank %i are the SVD's, without its zeros", (rank, found) => {
  const x = randomMatrix(new Random(rank), 120, rank);
  const a = timesTranspose(x, x);
  const { values } = leadingOf((block) => timesTranspose(block, a), 120, { count: 6 });
  expect(values).toHaveLength(found);
  expectClose(values, svd(a, found).values, 1e-8);
});

test.each([
  ["fall slowly", (i) => 1 - i / 700],
  ["fall steeply", (i) => 0.5 ** i],
  ["lie far below the first", (i) => (i === 0 ? 1 : 1e-6 * 0.95 ** i)],
  ["crowd below 1, as with a small ridge", (i) => 1 / (1 + 1e-5 * (i + 1) ** 2)],
  ["repeat more often than a block has rows", (i) => (i < 13 ? 1 : 0.5 * 0.9 ** i)],
  ["nearly repeat as often", (i) => (i < 13 ? 1 - 1e-7 * i : 0.5 * 0.9 ** i)],
  ["take only two values", (i) => (i < 13 ? 1 : 0.5), true],
  ["are all equal", () => 0.3, true],
])("eigenvalues that %s are found, with orthonormal vectors", (_, value, isTied = false) => {
  const { all, values, vectors, tied } = ofDiagonal(value, 600, { count: 20 });
  expectClose(
    values.map((each, i) => each / all[i]),
    Array(20).fill(1),
    1e-6,
  );
  expectClose(timesTranspose(vectors, vectors), plusIdentity(zeros(20, 20), 1), 1e-10);
  const outside = scaleColumns(
    vectors,
    all.map((each) => Number(each < all[19])),
  );
  expect(Math.max(...squaredLengths(outside))).toBeLessThan(1e-3);
  expect(tied).toBe(isTied);
});

test("a matrix of any small size or rank gives every eigenvalue that it has", () => {
  for (const size of [0, 1, 2, 7, 8, 9, 17, 90])
    for (const rank of [0, 1, 8, 9, 90]) {
      const { all, values, tied } = ofDiagonal((i) => (i < rank ? 1 / (i + 1) : 0), size, { count: 12 });
      expect(values).toEqual(all.slice(0, Math.min(12, rank)).map((value) => expect.closeTo(value, 9)));
      expect(tied).toBe(false);
    }
});

test("eigenvalues that are too crowded to be told apart are said to be tied, unless they are not wanted", () => {
  const crowded = (i) => 1 / (1 + 1e-12 * (i + 1) ** 4);
  expect(ofDiagonal(crowded, 1200, { count: 5 }).tied).toBe(true);
  const { values, tied } = ofDiagonal((i) => (i === 0 ? 2 : 1 - 1e-9 * i), 1200, { count: 5, above: 1.001 });
  expect([values, tied]).toEqual([[expect.closeTo(2, 9)], false]);
});
