import { expect, test } from "vitest";
import { sum } from "./matrix";
import { Random } from "./random";

test("normal draws have unit variance, and neighbouring streams are uncorrelated", () => {
  const draws = (row) => {
    const random = new Random(7, row);
    return Array.from({ length: 40_000 }, () => random.normal());
  };
  const [a, b] = [draws(0), draws(1)];
  expect(Math.abs(sum(a) / a.length)).toBeLessThan(0.02);
  expect(sum(a.map((x) => x * x)) / a.length).toBeCloseTo(1, 1);
  expect(Math.abs(sum(a.map((x, i) => x * b[i])) / a.length)).toBeLessThan(0.02);
});

test("a permutation holds each index once", () => {
  const order = Array.from(new Random(1).permutation(100));
  expect(order).not.toEqual([...order.keys()]);
  expect(order.toSorted((a, b) => a - b)).toEqual([...order.keys()]);
});
