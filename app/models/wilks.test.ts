import { expect, test } from "vitest";
import { wilksTests } from "./wilks";

test("with one feature in a view, Wilks' test is the F test of a regression", () => {
  // F = (R² / 2) / ((1 − R²) / 17), and with 2 degrees of freedom above, its tail is (1 − R²)^(17/2).
  expect(wilksTests([0.6], [2, 1], 20)).toEqual([
    {
      lambda: expect.closeTo(0.64, 12),
      f: expect.closeTo(4.78125, 10),
      df1: 2,
      df2: 17,
      p: expect.closeTo(0.64 ** 8.5, 7),
    },
  ]);
});

test("with two features in each view, it is the exact test on the root of lambda", () => {
  const [first, second] = wilksTests([0.8, 0.6], [2, 2], 30);
  // √Λ = 0.48 has the beta distribution of 26 and 2, whose tail is x²⁶ (1 + 26 (1 − x)).
  expect(first).toMatchObject({ f: expect.closeTo(((1 - 0.48) / 0.48) * 13, 10), df1: 4, df2: 52 });
  expect(first.p / (0.48 ** 26 * (1 + 26 * 0.52))).toBeCloseTo(1, 5);
  expect(second).toMatchObject({ lambda: expect.closeTo(0.64, 12), df1: 1, df2: 27 });
});

test("there is no test when the rows are no more than the features", () => {
  expect(wilksTests([1, 1], [2, 2], 5)).toBeUndefined();
});
