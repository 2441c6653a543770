/** How much of a column some categories explain. */
import { columnDots, type Matrix, pickRows } from "../math/matrix";
import { centredWithin } from "./series";

/** For each column, the share of its variance that lies between the sets, less what chance would put there. */
export function sharesExplained(a: Matrix, sets: number[][]): { share: number; z: number }[] {
  const rows = sets.flat();
  const [within, whole] = [sets, [rows]].map((each) => {
    const centred = pickRows(centredWithin(a, each), rows);
    return columnDots(centred, centred);
  });
  const [df1, df2] = [sets.length - 1, rows.length - sets.length];
  return Array.from(whole, (total, j) => {
    if (df1 < 1 || df2 < 1 || !(total > 1e-12)) return { share: 0, z: 0 };
    const f = (total - within[j]) / df1 / Math.max(within[j] / df2, 1e-12 * total);
    return {
      share: Math.max(0, 1 - within[j] / df2 / (total / (rows.length - 1))),
      z: normalOfF(f, df1, df2),
    };
  });
}

/** The normal deviate with about the same tail as this F, by Paulson's approximation. */
function normalOfF(f: number, df1: number, df2: number): number {
  const [a, b, root] = [2 / (9 * df1), 2 / (9 * df2), Math.cbrt(Math.max(0, f))];
  return ((1 - b) * root - (1 - a)) / Math.sqrt(a + b * root * root);
}

/** Of so many normal deviates, the largest passes this about once in 100 times. */
export function largestByChance(count: number): number {
  return Math.sqrt(2 * Math.log(count / 0.07));
}
