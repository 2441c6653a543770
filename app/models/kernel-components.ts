/**
 * As `componentsInSteps`, for the top k alone, from covariances in tiles. A pair's whitened covariance T is never
 * formed: multiplying a few hundred vectors by its three factors costs far less.
 */
import type { Gate } from "../common/gate";
import { othersThan, placeOfPair, viewsUpTo, type ViewIndex, type Views } from "../common/views";
import { leadingVectors } from "../math/leading-vectors";
import { plus, scaled, sideBySide, splitColumns, sum, sumOfMatrices, type Matrix } from "../math/matrix";
import { gated, type Steps } from "../math/steps";
import type { MakeTile } from "../math/tile-jobs";
import { ranksOfFactor, tiledCholesky, timesTiles, timesWhitener, whitened, type Tiles } from "../math/tiles";
import { designOfPairs, eigenvalueShift } from "./guidance";

/** A feature is dropped once its neighbours explain all but this share of it, which is float32's rounding. */
const TOLERANCE = 1e-7;

/** A weaker component of several views is the rounding of float32. */
const SLIGHTEST = 3e-4;

export interface TiledCovariances {
  /** Lower triangles. */
  within: Views<Tiles>;
  /** By pair. */
  cross: Tiles[];
}

interface Components {
  values: number[];
  /** For each view, a row of tiles with a row for each component. */
  projections: Views<Matrix[]>;
  /** As in `leadingVectors`. */
  tied: boolean;
}

/** It empties `within`, since a few of these matrices fill gigabytes. */
export async function topComponents(
  { within, cross }: TiledCovariances,
  { ridge, k, guided }: { ridge: Views<number>; k: number; guided?: boolean },
  make: MakeTile,
  gate: Gate,
): Promise<Components> {
  const factors = await Promise.all(
    within.map((tiles, view) => tiledCholesky(tiles, { ridge: ridge[view], tolerance: TOLERANCE }, make)),
  );
  return gated(
    factors.length === 2 ? ofTwoViews(factors, cross[0], k) : ofMoreViews(factors, cross, k, guided),
    gate,
  );
}

/** Through the leading eigenvectors u of T · T′. */
function* ofTwoViews(factors: Views<Tiles>, cross: Tiles, k: number): Steps<Components> {
  const ranks = ranksOfFactor(factors[0]);
  /** The second view's are those of T′u, which is v times its singular value. A correlation does not depend on that scale. */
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

/** Of the matrix that has each pair's T off its diagonal. With its diagonal raised, it has no negative eigenvalue. */
function* ofMoreViews(factors: Views<Tiles>, cross: Tiles[], k: number, guided?: boolean): Steps<Components> {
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
