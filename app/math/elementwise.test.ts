import { expect, test } from "vitest";
import { addToRows, exponentiate } from "./elementwise";
import { matrixOf } from "./matrix";
import { Random } from "./random";

const exponentials = (numbers) => {
  const values = Float64Array.from(numbers);
  exponentiate({ rows: 1, cols: values.length, values });
  return [...values];
};

test("exponentials are those of Math.exp, to the last few bits", () => {
  const random = new Random(1);
  const numbers = Array.from({ length: 3001 }, (_, i) => [1e-6, 2, 1400][i % 3] * (random.uniform() - 0.5));
  const errors = exponentials(numbers).map((value, i) => Math.abs(value / Math.exp(numbers[i]) - 1));
  expect(Math.max(...errors)).toBeLessThan(4 * Number.EPSILON);
  expect(exponentials([0, -750, -1e300, -Infinity, NaN])).toEqual([1, 0, 0, 0, NaN]);
});

test("a row is added to every row", () => {
  const a = matrixOf(2, 3, (i) => 10 * i);
  addToRows(
    a,
    matrixOf(1, 3, (_, j) => j),
  );
  expect([...a.values]).toEqual([0, 1, 2, 10, 11, 12]);
});
