/**
 *   loss = −‖T‖_tr        (minus eq. 10; Andrew, Arora, Bilmes and Livescu, 2013)
 *
 * It whitens each view, so shrinking the outputs gains nothing. In a small batch, that whitening is mostly chance.
 * With more views it is minus the sum of multiset.ts's values, as in Deep Generalized CCA (Benton and others, 2017).
 * Eqs. 12 and 13 then hold for each pair, and their sum is divided by the number of other views.
 */

import { eachPair } from "../../common/views";
import { atOnce } from "../../math/steps";
import { covarianceGradient, summedOverPairs, totalCorrelation } from "../correlation";
import { componentsInSteps } from "../multiset";
import type { CovarianceLoss } from "./loss";

export const traceNorm: CovarianceLoss = (covariances, { ridge }) => {
  const components = atOnce(componentsInSteps(covariances, ridge, covariances.within[0].rows));
  const { weights, values } = components;
  const gradients = eachPair(weights).map(([a1, a2]) => covarianceGradient({ a1, a2, values }));
  return {
    loss: -totalCorrelation(components),
    gradient: summedOverPairs(weights.length, gradients, -1 / (weights.length - 1)),
    components,
  };
};
