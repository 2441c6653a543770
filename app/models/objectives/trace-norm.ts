/**
 *   loss = −‖T‖_tr        (minus eq. 10; Andrew, Arora, Bilmes and Livescu, 2013)
 *
 * It whitens each view, so shrinking the outputs gains nothing. In a small batch, that whitening is mostly chance.
 */

import { mapPair } from "../../common/pair";
import { scaled } from "../../math/matrix";
import { canonicalPairs } from "../cca";
import { covarianceGradient, totalCorrelation } from "../correlation";
import type { CovarianceLoss } from "./loss";

export const traceNorm: CovarianceLoss = (covariances, { ridge }) => {
  const pairs = canonicalPairs(covariances, ridge);
  const { cross, within } = covarianceGradient(pairs);
  return {
    loss: -totalCorrelation(pairs),
    gradient: { cross: scaled(cross, -1), within: mapPair(within, (each) => scaled(each, -1)) },
    pairs,
  };
};
