/** A test on a fifth of the rows misses much, so a method that is cheap to fit again is judged on all of them. */
import { mapPair, type Pair, VIEWS } from "../../common/pair";
import { SPLITS } from "../../data/views";
import { centred, type Matrix, pickRows, plus, stacked, sum, zeros } from "../../math/matrix";
import { Random } from "../../math/random";
import { basisOf, compactInSteps, without } from "../../math/residuals";
import { gated } from "../../math/steps";
import { STREAMS } from "../../math/streams";
import { FOLDS, type WholeSample } from "../../methods/fitting";
import { outOfFold } from "../../methods/out-of-fold";
import { type MethodName, METHODS } from "../../methods/registry";
import { nuisanceOf, type TestOptions } from "../../statistics/rank-test";
import { withTiesRestored } from "../../statistics/ranks";
import { type FittedMethod, type FittedRun, remember } from "../fitted-run";
import { acrossSplits, MOST_JUDGED_ROWS, type Sample } from "../held-out";

/** In multiply-adds, of which a laptop does about a billion and a half a second. The clock has no say, so a verdict repeats. */
export const MOST_WORK = { refit: 4e10, folds: 1e11, plots: 5e9 };
/** A plot of more rows than this shows held-out ones. */
const MOST_PLOTTED = 2000;

export interface WholePlan {
  /** Whether the test fits the method again under each re-pairing. If not, it takes the components out of fold. */
  refits: boolean;
  /** Whether the plots show every row out of fold too. */
  plotted: boolean;
}

/** Undefined for a method that is judged on held-out rows. */
export function wholePlanOf(
  { features, settings, folds }: FittedRun,
  method: MethodName,
): WholePlan | undefined {
  const [{ refitTest, folds: fitter }, design] = [METHODS[method], features.data.details?.design];
  if (!fitter || !design?.whole || features.count("test") >= MOST_JUDGED_ROWS) return undefined;
  const rows = sum(SPLITS.map((split) => features.count(split)));
  const widths = mapPair(features.whole.train, ({ cols }) => cols);
  const size = {
    rows,
    features: widths,
    k: Math.min(settings.k, ...widths),
    permutations: settings.permutations,
    adjusted: design.terms.cols > 0,
  };
  const work = FOLDS * fitter.work(size) + rows * sum(widths.map((cols) => (cols > rows ? rows * cols : 0)));
  const refits = refitTest !== undefined && work + refitTest.work(size) <= MOST_WORK.refit;
  // A study's own folds have scored every row already, each with choices of its own.
  if (!refits && (folds || work > MOST_WORK.folds)) return undefined;
  return { refits, plotted: rows <= MOST_PLOTTED && work <= MOST_WORK.plots };
}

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
