import { test } from "vitest";
import { expectClose, randomMatrix } from "../../tests/matrices";
import { at, matrixOf, plus, transpose } from "./matrix";
import { lessProducts, sumOfProducts, times, timesTranspose, transposeTimes } from "./products";
import { Random } from "./random";

const byLoops = (a, b) =>
  matrixOf(a.rows, b.rows, (i, j) => {
    let total = 0;
    for (let p = 0; p < a.cols; p++) total += at(a, i, p) * at(b, j, p);
    return total;
  });

test("products match plain loops on random shapes: empty, symmetric, and longer than a panel", () => {
  const random = new Random(1);
  for (let trial = 0; trial < 300; trial++) {
    const a = randomMatrix(random, random.below(11), random.below(trial % 4 === 0 ? 600 : 9));
    const b = trial % 3 === 0 ? a : randomMatrix(random, random.below(11), a.cols);
    expectClose(timesTranspose(a, b), byLoops(a, b), 1e-13);
    expectClose(times(a, transpose(b)), byLoops(a, b), 1e-13);
    expectClose(transposeTimes(transpose(a), transpose(b)), byLoops(a, b), 1e-13);
  }
});

test("a sum of products ends with the shorter list, and is symmetric only if every term is", () => {
  const random = new Random(2);
  const [a, b, c, extra] = [5, 3, 3, 2].map((cols) => randomMatrix(random, 7, cols));
  expectClose(sumOfProducts([a, b, extra], [a, c], true), plus(byLoops(a, a), byLoops(b, c)), 1e-13);
  expectClose(sumOfProducts([a, b], [a, b, extra], true), plus(byLoops(a, a), byLoops(b, b)), 1e-13);
});

test("products are taken from a matrix, and a square matrix times itself is not taken for symmetric", () => {
  const [a, c] = [1, 2].map((seed) => randomMatrix(new Random(seed), 9, 9));
  expectClose(lessProducts(c, [a], [a]), plus(c, byLoops(a, transpose(a)), -1), 1e-13);
  expectClose(lessProducts(c, [], [], true), c, 0);
});
