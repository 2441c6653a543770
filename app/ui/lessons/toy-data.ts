/** The lessons' small, seeded data sets, and the algebra that they show step by step. */
import { BOTH_VIEWS, type Pair, mapPair } from "../../common/pair";
import { type Views, viewsUpTo } from "../../common/views";
import type { Dataset } from "../../data/dataset";
import { syntheticRows } from "../../data/simulated/synthetic";
import type { View } from "../../data/views";
import { type Matrix, at, matrixOf } from "../../math/matrix";
import { weightedGram } from "../../math/products";
import { Random } from "../../math/random";
import { svd } from "../../math/svd";
import type { Covariances } from "../../models/cca";
import { covariancesOfRows } from "../../models/covariances";
import { covariancesByPair } from "../../models/multiset";

export const RING_NOISE = 0.35;

/** Each cloud is long in a direction of its own noise, and short in the direction that the two share. */
export function clouds(noise = 0.25): { views: Pair<Matrix>; causes: number[] } {
  const random = new Random(3);
  const causes = Array.from({ length: 160 }, () => random.normal());
  const views = mapPair([0.5, 2.2], (angle, view) => {
    const points = causes.map((cause) => [1.5 * random.normal(), 0.6 * (cause + noise * random.normal())]);
    const turn = (row: number, col: number) =>
      points[row][0] * Math.cos(angle - (col * Math.PI) / 2) +
      points[row][1] * Math.cos(angle + 1.1 - (col * Math.PI) / 2);
    return matrixOf(causes.length, 2, (row, col) => turn(row, col) + [1.3, 0.9, -1, 1.2][2 * view + col]);
  });
  return { views, causes };
}

/** The first few causes of the synthetic pairs. */
export function rings(causes: number, rows: number, nonlinearity = 1): Dataset {
  const split = (count: number, key: number) =>
    mapPair(
      syntheticRows({ nonlinearity, "data-noise": RING_NOISE, "train-rows": count, seed: 1 }, count, [key]),
      ({ cols, values }) => ({
        ...matrixOf(count, 2 * causes, (i, j) => values[i * cols + j] / 2),
        unit: 1,
      }),
    );
  return { train: split(rows, 1), dev: null, test: split(1000, 2) };
}

/** Many features, of which each sees a little of one shared cause. */
export function crowded(rows: number, features: number, link = 0.5): Dataset {
  function split(count: number, key: number) {
    const random = new Random(4, key);
    const causes = Array.from({ length: count }, () => random.normal());
    return mapPair(BOTH_VIEWS, () => ({
      ...matrixOf(count, features, (i) => link * causes[i] + random.normal()),
      unit: 1,
    }));
  }
  return { train: split(rows, 1), dev: null, test: split(2000, 2) };
}

export function covariancesOf(views: Pair<Matrix>): Covariances {
  return covariancesByPair(covariancesOfRows(views, [...Array(views[0].rows).keys()]))[0];
}

/** The paper's symmetric Σ^(−1/2). */
export function inverseRoot(covariance: Matrix): Matrix {
  const { u, values } = svd(covariance, Infinity);
  return weightedGram(
    u,
    values.map((value) => value ** -0.5),
  );
}

export function columnPair(a: Matrix, b: Matrix, col = 0): Matrix {
  return matrixOf(a.rows, 2, (i, j) => at(j === 0 ? a : b, i, col));
}

/** Five colours, from the lowest values to the highest. */
export function rampOf(values: ArrayLike<number>): (row: number) => string {
  const sorted = Float64Array.from(values).sort();
  return (row) => `ramp-${Math.floor((5 * sorted.indexOf(values[row])) / sorted.length)}`;
}

/** The correlation of the cause that only the first two views see. */
export const PRIVATE_LINK = 0.9;

/** Each view's first feature has the cause that all of them see, at this correlation, and its second the private one. */
export function threeViews(common: number): Dataset {
  function split(key: number): Views<View> {
    const [random, rows] = [new Random(5, key), 2000];
    const causes = matrixOf(rows, 2, () => random.normal());
    return viewsUpTo(3).map((view) => {
      const links = [common, view < 2 ? PRIVATE_LINK : 0];
      const cell = (i: number, j: number) =>
        Math.sqrt(links[j]) * at(causes, i, j) + Math.sqrt(1 - links[j]) * random.normal();
      return { ...matrixOf(rows, 2, cell), unit: 1 };
    });
  }
  return { train: split(1), dev: null, test: split(2) };
}
