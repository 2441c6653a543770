import { expect, test } from "vitest";
import { expectClose, randomMatrix } from "../../tests/matrices";
import { at, columnDots, matrixOf, scaleColumns } from "./matrix";
import { times, timesTranspose, transposeTimes } from "./products";
import { Random } from "./random";
import { whitener } from "./whiten";

test("whitens by rank, whatever the features' units", () => {
  const random = new Random(1);
  for (let trial = 0; trial < 40; trial++) {
    const rank = 1 + random.below(10);
    const cols = rank + random.below(6);
    const units = Array.from({ length: cols }, () => 10 ** (random.below(17) - 8));
    const rows = scaleColumns(times(randomMatrix(random, 40, rank), randomMatrix(random, rank, cols)), units);
    const covariance = transposeTimes(rows, rows);
    const w = whitener(covariance, 1e-12);
    expect(w.rows).toBe(rank);
    expectClose(
      timesTranspose(times(w, covariance), w),
      matrixOf(rank, rank, (i, j) => Number(i === j)),
      1e-8,
    );
  }
});

test("a covariance that takes several steps is whitened, and its constant and repeated features get no weight", () => {
  const x = randomMatrix(new Random(2), 400, 270);
  const rows = matrixOf(400, 300, (i, j) => (j === 7 ? 0 : at(x, i, j % 270)));
  const covariance = transposeTimes(rows, rows);
  const w = whitener(covariance, 1e-12);
  expect(w.rows).toBe(270);
  expect([...columnDots(w, w)].filter(Boolean)).toHaveLength(270);
  expectClose(
    timesTranspose(times(w, covariance), w),
    matrixOf(270, 270, (i, j) => Number(i === j)),
    1e-9,
  );
});
