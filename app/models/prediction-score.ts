/**
 * How well a guided fit predicts: the correlation, on held-out rows, between the outcome and its least-squares guess
 * from the shared score. For classes it pools their indicators. Unlike accuracy it changes smoothly, so it suits a search.
 */
import { placeOfPair, viewsUpTo, type ViewIndex, type Views } from "../common/views";
import { columnDots, plusIdentity, sum, sumOfMatrices, transpose, zeros, type Matrix } from "../math/matrix";
import { times, transposeTimes } from "../math/products";
import { solved } from "../math/residuals";
import { covariancesOfRows } from "./covariances";
import { projection } from "./encoder";
import type { ViewCovariances } from "./multiset";
import { trace } from "./objectives/loss";

/** The last view of the covariances is the outcome. `weights` take the other views to their components. */
export function predictionScore(
  weights: Views<Matrix>,
  train: ViewCovariances,
  held: ViewCovariances,
): number {
  const outcome = train.within.length - 1;
  const views = viewsUpTo(outcome);
  const standard = views.map((view) => transpose(projection(weights[view], train, view).weights));
  const [fitted, seen] = [train, held].map(({ within, cross }) => {
    const block = (i: ViewIndex, j: ViewIndex) => {
      const between = i === j ? within[i] : cross[placeOfPair(within.length, [i, j])];
      return i > j ? transpose(between) : between;
    };
    const withShared = (j: ViewIndex) =>
      sumOfMatrices(views.map((i) => transposeTimes(standard[i], block(i, j))));
    return {
      shared: sumOfMatrices(views.map((j) => times(withShared(j), standard[j]))),
      outcome: withShared(outcome),
    };
  });
  const slopes = solved(fitted.shared, fitted.outcome);
  const variances = sum(columnDots(slopes, times(seen.shared, slopes))) * trace(held.within[outcome]);
  return variances > 0 ? sum(columnDots(slopes, seen.outcome)) / Math.sqrt(variances) : 0;
}

/** The same from rows: the components of each measured view, and then the outcome's columns. */
export function predictionScoreOfRows(train: Views<Matrix>, held: Views<Matrix>): number {
  const [fitted, seen] = [train, held].map((views) =>
    covariancesOfRows(views, [...Array(views[0].rows).keys()]),
  );
  return predictionScore(
    train.map(({ cols }) => plusIdentity(zeros(cols, cols), 1)),
    fitted,
    seen,
  );
}
