import { test } from "vitest";
import { expectClose, randomMatrix } from "../../tests/matrices";
import { at, matrixOf, timesTranspose } from "./matrix";
import { Random } from "./random";

test("products match plain loops on random shapes, empty and symmetric ones too", () => {
  const random = new Random(1);
  for (let trial = 0; trial < 300; trial++) {
    const a = randomMatrix(random, random.below(9), random.below(9));
    const b = trial % 3 === 0 ? a : randomMatrix(random, random.below(9), a.cols);
    const expected = matrixOf(a.rows, b.rows, (i, j) => {
      let total = 0;
      for (let p = 0; p < a.cols; p++) total += at(a, i, p) * at(b, j, p);
      return total;
    });
    expectClose(timesTranspose(a, b), expected, 1e-13);
  }
});
