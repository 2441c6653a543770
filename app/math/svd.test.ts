import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { expect, test } from "vitest";
import { expectClose, fromRows, randomMatrix } from "../../tests/matrices";
import { matrixOf, scaleColumns, scaled, zeros } from "./matrix";
import { times, timesTranspose, transposeTimes } from "./products";
import { Random } from "./random";
import { svd } from "./svd";

const identity = (size) => matrixOf(size, size, (i, j) => Number(i === j));

function expectDecomposes(a) {
  const { u, values, v } = svd(a, Infinity);
  const oracle = new SingularValueDecomposition(Matrix.from1DArray(a.rows, a.cols, a.values), {
    autoTranspose: true,
  });
  expectClose(values, oracle.diagonal.slice(0, values.length), 1e-12);
  expectClose(timesTranspose(scaleColumns(u, values), v), a, 1e-12);
  expectClose(transposeTimes(u, u), identity(values.length), 1e-12);
  expectClose(transposeTimes(v, v), identity(values.length), 1e-12);
}

test("matches ml-matrix on random shapes of any rank", () => {
  const random = new Random(1);
  for (let trial = 0; trial < 80; trial++) {
    const [rows, cols, rank] = [1, 1, 1].map(() => 1 + random.below(24));
    expectDecomposes(times(randomMatrix(random, rows, rank), randomMatrix(random, rank, cols)));
  }
});

test("copes with zeros and repeated values", () => {
  const random = new Random(2);
  [
    zeros(4, 3),
    identity(5),
    fromRows([
      [0, 1, 0],
      [0, 0, 1],
      [0, 0, 0],
    ]),
  ].forEach(expectDecomposes);
  for (let trial = 0; trial < 200; trial++)
    expectDecomposes(matrixOf(6, 6, () => Number(random.below(4) === 0)));
});

test("the top few pairs are the first of all the pairs", () => {
  const a = randomMatrix(new Random(3), 30, 20);
  const [all, top] = [svd(a, 20), svd(a, 3)];
  expectClose(
    top.u,
    matrixOf(30, 3, (i, j) => all.u.values[i * 20 + j]),
    1e-13,
  );
  expect(top.values).toEqual(all.values.slice(0, 3));
});

test("refuses input that is not finite, rather than looping", () => {
  expect(() =>
    svd(
      fromRows([
        [1, NaN],
        [0, 1],
      ]),
      2,
    ),
  ).toThrow("finite");
});

test.each([1e-200, 1e-90, 1e90, 1e200])("a matrix scaled by %d has its values scaled alike", (scale) => {
  const a = randomMatrix(new Random(5), 9, 7);
  expectClose(
    svd(scaled(a, scale), 7).values.map((value) => value / scale),
    svd(a, 7).values,
    1e-12,
  );
});
