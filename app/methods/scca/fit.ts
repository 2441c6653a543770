/** Sparse CCA from a run's settings. Its encoder has two layers: the sparse weights, and the deflation. */
import { badInput } from "../../common/errors";
import { mapInTurn, type Views } from "../../common/views";
import { mention, say } from "../../common/wording";
import type { SplitName } from "../../data/views";
import { matrixOf, pickRows, plus, stacked, transpose, zeros, type Matrix } from "../../math/matrix";
import { times, timesTranspose } from "../../math/products";
import { largest } from "../../math/statistics";
import { covariancesOfRows } from "../../models/covariances";
import { applyLayer, encode, projection, type Layer } from "../../models/encoder";
import { pairCorrelations, type ViewCovariances } from "../../models/multiset";
import { scoresOf } from "../../models/scores";
import type { FitContext, Fitted, FoldFitter, PartRefitter, RefitSample } from "../fitting";
import { componentsFor } from "../method";
import { boundsOf, chooseSparsity, sparsityAsked } from "./choose-sparsity";
import { EXACT_FIT, ROUGH_FIT, sparsePairs, type SparsePair } from "./pmd";
import type { SparseDetails, SparseSettings } from "./settings";

export async function fit(context: FitContext<SparseSettings>): Promise<Fitted<SparseDetails>> {
  const { settings, features, shape, outcome, gate, tell } = context;
  if (features.views.some((view) => features.partOf(view)))
    throw badInput(
      say`Sparse CCA chooses among the features themselves, so it cannot follow a reduction to principal components. ${mention("pca", "Set")} to 0. If a view is too large for that, ${mention("top-features", "set")} too.`,
    );
  const views = features.whole.train;
  const compact = features.data.train.map((rows, view) =>
    features.data.details?.views[view].retained ? views[view] : rows,
  );
  const sample = { views, compact, outcome };
  const asked = sparsityAsked(settings, outcome);
  const rows = features.sample("train", Infinity);
  const { sparsity, trials } = asked.includes("auto")
    ? await chooseSparsity(sample, features.units("train"), context).finally(() => tell(undefined))
    : { sparsity: asked as Views<number>, trials: undefined };
  const options = {
    bounds: boundsOf(sparsity, settings.keep, sample),
    k: componentsFor(settings, shape),
    effort: EXACT_FIT,
  };
  const pairs = await sparsePairs(sample, rows, options, gate);

  const sparse = sparseLayers(sample, pairs);

  async function covariancesOn(split: SplitName): Promise<ViewCovariances> {
    const all = features.sample(split, Infinity);
    const scores = await mapInTurn(sparse, (layer, view) =>
      encode([layer], all, (chunk) => features.rows(split, view, chunk), gate),
    );
    return covariancesOfRows(scores, all);
  }
  const train = await covariancesOn("train");
  const weights = train.within.map(deflation);
  const score = async (split: "dev" | "test") =>
    features.data[split] && pairCorrelations(weights, await covariancesOn(split));

  const selected = features.keys
    .slice(0, outcome)
    .map((key, view) => [key, pairs.map((pair) => pair.weights[view].places.length)]);
  return {
    scores: scoresOf({
      train: pairCorrelations(weights, train),
      dev: await score("dev"),
      test: await score("test"),
    }),
    layers: weights.map((a, view) => [sparse[view], projection(a, train, view)]),
    details: { sparse: { sparsity, selected: Object.fromEntries(selected), trials } },
  };
}

function sparseLayers(sample: RefitSample, pairs: SparsePair[]): Views<Layer> {
  return sample.views.map(({ cols }, view): Layer => {
    const weights = zeros(pairs.length, cols);
    pairs.forEach(({ weights: sparse }, j) => {
      const leading = sparse.find(({ places }) => places.length > 0)!.values;
      const sign = Math.sign(leading[largest(leading.map(Math.abs), 1)[0]]);
      const { places, values } = sparse[view];
      places.forEach((place, i) => (weights.values[j * cols + place] = sign * values[i]));
    });
    return { weights, bias: zeros(1, pairs.length) };
  });
}

/** A column for each score, that takes out of it what the earlier ones explain: Gram–Schmidt, under this covariance. */
function deflation(covariance: Matrix): Matrix {
  const done: Matrix[] = [];
  const between = (a: Matrix, b: Matrix) => timesTranspose(times(a, covariance), b).values[0];
  for (let j = 0; j < covariance.rows; j++)
    done.push(
      done.reduce(
        (rest, earlier) => plus(rest, earlier, -between(rest, earlier) / between(earlier, earlier) || 0),
        matrixOf(1, covariance.rows, (_, i) => Number(i === j)),
      ),
    );
  return transpose(stacked([zeros(0, covariance.rows), ...done]));
}

/** A rough fit to some of the rows, with the sparsity that the run had. */
function pairsAgain(...[sample, rows, run, gate]: Parameters<typeof refitPart>): Promise<SparsePair[]> {
  const bounds = boundsOf(run.details.sparse.sparsity, run.settings.keep, sample);
  return sparsePairs(sample, rows, { bounds, k: run.k, effort: ROUGH_FIT }, gate);
}

export const refitPart: PartRefitter<SparseSettings, SparseDetails> = async (sample, rows, run, gate) => {
  const pairs = await pairsAgain(sample, rows, run, gate);
  return {
    scores: sample.views.map((_, view) =>
      matrixOf(rows.length, pairs.length, (i, j) => pairs[j].scores[view][i]),
    ),
    kept: sample.views.map((_, view) => pairs.map(({ weights }) => weights[view])),
  };
};

export const fitFold: FoldFitter<SparseSettings, SparseDetails> = async (sample, rows, run, gate) => {
  const sparse = sparseLayers(sample, await pairsAgain(sample, rows, run, gate));
  const scores = sparse.map((layer, view) => applyLayer(layer, pickRows(sample.views[view], rows)));
  const covariances = covariancesOfRows(scores, [...rows.keys()]);
  return covariances.within.map((own, view) => [sparse[view], projection(deflation(own), covariances, view)]);
};
