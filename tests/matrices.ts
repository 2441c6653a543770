import { expect } from "vitest";
import { matrixOf } from "../app/math/matrix";

export const fromRows = (rows) => matrixOf(rows.length, rows[0].length, (i, j) => rows[i][j]);

/** Entries are exact in float32, so that a back end starts from the same numbers. */
export const randomMatrix = (random, rows, cols, spread = 1) =>
  matrixOf(rows, cols, () => Math.fround(spread * random.normal()));

/** Agreement to within a share of the largest expected entry. */
export function expectClose(actual, expected, tolerance, label = "") {
  const [got, want] = [actual, expected].map((each) =>
    Array.from(each.rows === undefined ? each : each.values),
  );
  expect(got.length, label).toBe(want.length);
  const largest = want.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  const error = got.reduce((most, value, i) => Math.max(most, Math.abs(value - want[i])), 0);
  expect(error / largest, label).toBeLessThanOrEqual(tolerance);
}
