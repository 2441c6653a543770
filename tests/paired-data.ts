import { matrixOf } from "../app/math/matrix";
import { Random } from "../app/math/random";

/** Two views of three hidden causes. The second sees their squares as well, which linear CCA cannot use. */
export function pairedRows(seed, rows) {
  const random = new Random(seed);
  const causes = Array.from({ length: rows }, () => [random.normal(), random.normal(), random.normal()]);
  const first = matrixOf(rows, 5, (i, j) => (causes[i][j] ?? 0) + 0.2 * random.normal() + j);
  const second = matrixOf(rows, 4, (i, j) => {
    const [a, b, c] = causes[i];
    return [a, b * b, c * c + 0.3 * c, 0][j] + 0.2 * random.normal();
  });
  return [first, second].map((view) => ({ ...view, unit: 1 }));
}

export const pairedData = () => ({
  train: pairedRows(1, 400),
  dev: pairedRows(2, 150),
  test: pairedRows(3, 150),
});
