/** Every row of every split, scored out of fold. */
import { mapPair, type Pair, VIEWS } from "../../common/pair";
import { centred, type Matrix, pickRows, plus, stacked, zeros } from "../../math/matrix";
import { Random } from "../../math/random";
import { basisOf, compactInSteps, without } from "../../math/residuals";
import { gated } from "../../math/steps";
import { STREAMS } from "../../math/streams";
import type { WholeSample } from "../../methods/fitting";
import { outOfFold } from "../../methods/out-of-fold";
import { METHODS } from "../../methods/registry";
import { nuisanceOf, type TestOptions } from "../../statistics/rank-test";
import { withTiesRestored } from "../../statistics/ranks";
import { type FittedMethod, remember } from "../fitted-run";
import { acrossSplits, type Sample } from "../held-out";
import { wholePlanOf } from "./whole-plan";

export interface ScoredWhole {
  samples: Sample[];
  /** Out of fold, as are the same with the covariates left in. */
  components: Pair<Matrix>;
  unadjusted?: Pair<Matrix>;
  sample: WholeSample;
}

/** What the plots need is kept, and is not lost if a verdict is cancelled. */
export function scoredWhole(fitted: FittedMethod, pass?: TestOptions["pass"]): Promise<ScoredWhole> {
  return wholePlanOf(fitted, fitted.method)!.plotted
    ? remember(fitted, fitted.layers, "whole", () => score(fitted))
    : score(fitted, pass);
}

async function score(fitted: FittedMethod, pass?: TestOptions["pass"]): Promise<ScoredWhole> {
  const { method, features, settings, details, gate } = fitted;
  const design = features.data.details!.design!;
  const { splits, samples, components: own } = await acrossSplits(fitted, () => Infinity);
  // Features that were picked for their spread on the training rows spread more there, in both views.
  const apart = (level: number, row: number) =>
    design.whole!.splitsDiffer ? 2 * level + Number(row >= features.count("train")) : level;
  const rows = samples.map(({ group, stratum, block }, row) => ({
    group,
    stratum: apart(stratum, row),
    block: apart(block, row),
  }));
  const terms = pickRows(
    design.terms,
    samples.map(({ key }) => key),
  );

  // The covariates were fitted to the training rows. Here every row counts alike, so they are put back and taken out of all.
  const given = mapPair(VIEWS, (view) =>
    centred(
      stacked(
        splits.map(({ split, rows: chosen }) => {
          const [part, explained] = [
            pickRows(features.whole[split]![view], chosen),
            features.explained(split, view, chosen, true),
          ];
          return explained ? plus(part, explained) : part;
        }),
      ),
    ),
  );
  const covariates = terms.cols > 0 ? basisOf(centred(terms)) : zeros(rows.length, 0);
  const compacted = [
    await gated(compactInSteps(given[0]), gate),
    await gated(compactInSteps(given[1]), gate),
  ] as const;
  const [views, compact] = [given, compacted].map((pair) =>
    mapPair(pair, (view) => without(covariates, view)),
  );
  const inTwoOrders = nuisanceOf(terms, rows).cols > 0;
  const versions = (METHODS[method].wholeFeatures ? [views, given] : [compact, compacted]).slice(
    0,
    inTwoOrders ? 2 : 1,
  );

  const [fitFold, random] = [
    await METHODS[method].folds!.load(),
    new Random(STREAMS.resampling, settings.seed, 2),
  ];
  const {
    scores: [components, unadjusted],
    foldOf,
  } = await outOfFold(versions, rows, own[0], random, async (kept, share) => {
    await (pass?.(share) ?? gate.pass());
    return fitFold({ views, compact }, kept, { k: own[0].cols, settings, details }, gate);
  });
  // Each fold's model gives tied rows a value of its own, so a test of these components ranks the folds apart.
  const { refits } = wholePlanOf(fitted, method)!;
  return {
    samples: refits ? samples : samples.map((sample, row) => ({ ...sample, fold: foldOf[row] })),
    components,
    unadjusted: unadjusted && mapPair(unadjusted, withTiesRestored),
    sample: {
      rows,
      views,
      unadjusted: inTwoOrders ? mapPair(given, withTiesRestored) : undefined,
      terms,
      components,
    },
  };
}
