/**
 *   loss = −‖T‖_tr        (minus eq. 10; Andrew, Arora, Bilmes and Livescu, 2013)
 *
 * It whitens each view, so shrinking the outputs gains nothing. In a small batch, that whitening is mostly chance.
 * With more views it is minus the sum of multiset.ts's values, as in Deep Generalized CCA (Benton and others, 2017).
 * Eqs. 12 and 13 then hold for each pair, and their sum is divided by the number of other views.
 */

import { eachPair } from "../../common/views";
import { scaled } from "../../math/matrix";
import { atOnce } from "../../math/steps";
import { covarianceGradient, summedOverPairs, totalCorrelation } from "../correlation";
import { designOfPairs } from "../guidance";
import { componentsInSteps } from "../multiset";
import type { CovarianceLoss } from "./loss";

export const traceNorm: CovarianceLoss = (covariances, { ridge, guided }) => {
  const components = atOnce(componentsInSteps(covariances, ridge, covariances.within[0].rows, guided));
  const { weights, values } = components;
  const gradients = eachPair(weights).map(([a1, a2]) => covarianceGradient({ a1, a2, values }));
  const { cross, within } = summedOverPairs(weights.length, gradients, -1 / (weights.length - 1));
  const design = designOfPairs(weights.length, guided);
  return {
    loss: -totalCorrelation(components),
    gradient: { within, cross: cross.map((each, pair) => scaled(each, design[pair])) },
    components,
  };
};
