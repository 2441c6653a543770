/** Every row of every split, scored out of fold. */
import { type Views, mapInTurn } from "../../common/views";
import { type Matrix, centred, pickRows, plus, stacked, zeros } from "../../math/matrix";
import { Random } from "../../math/random";
import { basisOf, compactInSteps, without } from "../../math/residuals";
import { gated } from "../../math/steps";
import { STREAMS } from "../../math/streams";
import type { WholeSample } from "../../methods/fitting";
import { outOfFold } from "../../methods/out-of-fold";
import { METHODS } from "../../methods/registry";
import { type TestOptions, nuisanceOf } from "../../statistics/rank-test";
import { withTiesRestored } from "../../statistics/ranks";
import { type FittedMethod, remember } from "../fitted-run";
import { type Sample, acrossSplits } from "../held-out";
import { wholePlanOf } from "./whole-plan";

export interface ScoredWhole {
  samples: Sample[];
  /** Out of fold, as are the same with the covariates left in. */
  components: Views<Matrix>;
  unadjusted?: Views<Matrix>;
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
  // Features that were picked for their spread on the training rows spread more there, in every view.
  const apart = (level: number, row: number) =>
    design.whole!.splitsDiffer ? 2 * level + Number(row >= features.count("train")) : level;
  const rows = samples.map(({ group, stratum, block }, row) => ({
    group,
    stratum: apart(stratum, row),
    block: apart(block, row),
  }));
  const keys = samples.map(({ key }) => key);
  const terms = pickRows(design.terms, keys);

  // The covariates were fitted to the training rows. Here every row counts alike, so they are put back and taken out of all.
  const given = features.views.map((view) => {
    const parts = splits.map(({ split, rows: chosen }) => {
      const part = pickRows(features.whole[split]![view], chosen);
      const explained = features.explained(split, view, chosen, true);
      return explained ? plus(part, explained) : part;
    });
    return centred(stacked(parts));
  });
  const covariates = terms.cols > 0 ? basisOf(centred(terms)) : zeros(rows.length, 0);
  const compacted = await mapInTurn(given, (view) => gated(compactInSteps(view), gate));
  const [views, compact] = [given, compacted].map((all) => all.map((view) => without(covariates, view)));
  const inTwoOrders = nuisanceOf(terms, rows).cols > 0;
  const orders = METHODS[method].wholeFeatures ? [views, given] : [compact, compacted];
  const versions = orders.slice(0, inTwoOrders ? 2 : 1);

  const fitFold = await METHODS[method].folds!.load();
  const random = new Random(STREAMS.resampling, settings.seed, 2);
  const {
    scores: [components, unadjusted],
    foldOf,
  } = await outOfFold(versions, rows, own, random, async (kept, share) => {
    await (pass?.(share) ?? gate.pass());
    return fitFold({ views, compact }, kept, { k: own[0].cols, settings, details }, gate);
  });
  // Each fold's model gives tied rows a value of its own, so a test of these components ranks the folds apart.
  const { refits } = wholePlanOf(fitted, method)!;
  return {
    samples: refits ? samples : samples.map((sample, row) => ({ ...sample, fold: foldOf[row] })),
    components,
    unadjusted: unadjusted && unadjusted.map(withTiesRestored),
    sample: {
      rows,
      views,
      unadjusted: inTwoOrders ? given.map(withTiesRestored) : undefined,
      terms,
      components,
    },
  };
}
