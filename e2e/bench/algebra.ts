/** The float64 step of one evaluation at k = 50, alone: whitening, the SVD, and eqs. 12 and 13. */
import { matrixOf, plus, scaled } from "../../app/math/matrix";
import { transposeTimes } from "../../app/math/products";
import { Random } from "../../app/math/random";
import { canonicalPairs } from "../../app/models/cca";
import { covarianceGradient } from "../../app/models/correlation";
import type { Entry } from "./problems";

export const ALGEBRA = "algebra-50";
const [ROWS, K] = [500, 50];
const WARM_UP_RUNS = 30;

export async function algebraEntry(): Promise<Entry> {
  const random = new Random(4);
  const [h1, noise] = [0, 1].map(() =>
    scaled(
      matrixOf(ROWS, K, () => random.normal()),
      ROWS ** -0.5,
    ),
  );
  const h2 = plus(h1, noise);
  const covariances = {
    first: transposeTimes(h1, h1),
    second: transposeTimes(h2, h2),
    cross: transposeTimes(h1, h2),
    noise: 1e-5,
  };
  const run = async () => covarianceGradient(canonicalPairs(covariances, [1e-4, 1e-4]));
  for (let i = 0; i < WARM_UP_RUNS; i++) await run();
  return { run, answer: async () => [(await run()).cross.values], dispose() {}, details: () => ({}) };
}
