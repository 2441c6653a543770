/**
 * As `componentsInSteps`, for the top k alone, from covariances in tiles. A pair's whitened covariance T is never
 * formed: multiplying a few hundred vectors by its three factors costs far less.
 */
import type { Gate } from "../common/gate";
import { othersThan, placeOfPair, viewsUpTo, type ViewIndex, type Views } from "../common/views";
import { leadingVectors } from "../math/leading-vectors";
import {
  at,
  plus,
  scaled,
  sideBySide,
  splitColumns,
  squaredLengths,
  sum,
  sumOfMatrices,
  type Matrix,
} from "../math/matrix";
import { gated, type Steps } from "../math/steps";
import type { MakeTile } from "../math/tile-jobs";
import { ranksOfFactor, tiledCholesky, timesTiles, timesWhitener, whitened, type Tiles } from "../math/tiles";
import { designOfPairs, eigenvalueShift } from "./guidance";
import type { ViewCovariances } from "./multiset";

/** A feature is dropped once its neighbours explain all but this share of it, which is float32's rounding. */
const TOLERANCE = 1e-7;

/** A weaker correlation than this is the rounding of float32. */
const SLIGHTEST = 3e-4;

/** As a share of a regularised correlation. */
const MOST_DISCREPANCY = 0.01;

export interface TiledCovariances {
  /** Lower triangles. */
  within: Views<Tiles>;
  /** By pair. */
  cross: Tiles[];
}

export interface KernelComponents {
  values: number[];
  /** For each view, a row of tiles with a row for each component. */
  projections: Views<Matrix[]>;
  /** As in `leadingVectors`. */
  tied: boolean;
}

export interface ComponentOptions {
  k: number;
  /** In the features' own units. */
  ridge: Views<number>;
  guided?: boolean;
}

/** It empties `within`, since a few of these matrices fill gigabytes. */
export async function topComponents(
  { within, cross }: TiledCovariances,
  { ridge, k, guided }: ComponentOptions,
  make: MakeTile,
  gate: Gate,
): Promise<KernelComponents> {
  const factors = await Promise.all(
    within.map((tiles, view) => tiledCholesky(tiles, { ridge: ridge[view], tolerance: TOLERANCE }, make)),
  );
  return gated(
    factors.length === 2 ? ofTwoViews(factors, cross[0], k) : ofMoreViews(factors, cross, k, guided),
    gate,
  );
}

/** The components come from the leading eigenvectors u of T · T′. */
function* ofTwoViews(factors: Views<Tiles>, cross: Tiles, k: number): Steps<KernelComponents> {
  const ranks = ranksOfFactor(factors[0]);
  /** The second view's projections come from T′u, which is v times its singular value. A correlation does not depend on that scale. */
  function* projectionsOf(u: Matrix) {
    const first = yield* timesWhitener(splitColumns(u, ranks), factors[0]);
    const v = yield* whitened(yield* timesTiles(first, cross), factors[1]);
    return [first, yield* timesWhitener(v, factors[1])];
  }
  function* timesA(u: Matrix) {
    const second = (yield* projectionsOf(u))[1];
    return sideBySide(yield* whitened(yield* timesTiles(second, cross, true), factors[0]));
  }
  const { values, vectors, tied } = yield* leadingVectors(timesA, sum(ranks), { count: k });
  return { values: values.map(Math.sqrt), projections: yield* projectionsOf(vectors), tied };
}

/** The components are eigenvectors of a matrix with each pair's T off its diagonal, which is raised so that no eigenvalue is negative. */
function* ofMoreViews(
  factors: Views<Tiles>,
  cross: Tiles[],
  k: number,
  guided?: boolean,
): Steps<KernelComponents> {
  const count = factors.length;
  const [design, shift] = [designOfPairs(count, guided), eigenvalueShift(count, guided)];
  const ranks = factors.map(ranksOfFactor);
  function* projectionsOf(vectors: Matrix) {
    const tiles = splitColumns(vectors, ranks.flat());
    const projections: Matrix[][] = [];
    for (const factor of factors)
      projections.push(yield* timesWhitener(tiles.splice(0, factor.length), factor));
    return projections;
  }
  /** The covariance of one view's features with the weighted sum of the other views' projections. */
  function* withOthers(view: ViewIndex, projections: Views<Matrix[]>) {
    const terms: Tiles = [];
    for (const other of othersThan(viewsUpTo(count), view)) {
      const pair = placeOfPair(count, [view, other]);
      const term = yield* timesTiles(projections[other], cross[pair], view < other);
      terms.push(term.map((tile) => scaled(tile, design[pair])));
    }
    return terms[0].map((_, j) => sumOfMatrices(terms.map((term) => term[j])));
  }
  function* timesA(vectors: Matrix) {
    const projections = yield* projectionsOf(vectors);
    const tiles: Matrix[] = [];
    for (const [view, factor] of factors.entries())
      tiles.push(...(yield* whitened(yield* withOthers(view, projections), factor)));
    return plus(sideBySide(tiles), vectors, shift);
  }
  const wanted = { count: k, above: shift + (count - 1) * SLIGHTEST };
  const { values, vectors, tied } = yield* leadingVectors(timesA, sum(ranks.flat()), wanted);
  return {
    values: values.map((value) => (value - shift) / (count - 1)),
    projections: yield* projectionsOf(vectors),
    tied,
  };
}

/**
 * Whether the components, as `measured` on the training rows, have the regularised correlations that they were found
 * with. They do not if float32's rounding of the features' covariances was large beside the ridge.
 */
export function areConfirmed(
  { values, projections }: KernelComponents,
  measured: ViewCovariances,
  { ridge, guided }: ComponentOptions,
): boolean {
  const design = designOfPairs(ridge.length, guided);
  const lengths = projections.map((tiles) => squaredLengths(sideBySide(tiles)));
  return values.every((value, i) => {
    const variances = measured.within.map(
      (within, view) => at(within, i, i) + ridge[view] * lengths[view][i],
    );
    const covariance = sum(measured.cross.map((cross, pair) => design[pair] * at(cross, i, i)));
    // Two views' projections each have a scale of their own.
    const scale =
      variances.length === 2
        ? Math.sqrt(variances[0] * variances[1])
        : ((variances.length - 1) * sum(variances)) / 2;
    return Math.abs(covariance / scale - value) <= Math.max(MOST_DISCREPANCY * value, SLIGHTEST * values[0]);
  });
}
