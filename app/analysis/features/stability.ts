/** How a linear method's lists of features hold up when it is fitted again to random halves of the rows. */
import { grouped } from "../../common/grouped";
import { type ViewIndex, type Views, mapInTurn } from "../../common/views";
import type { Wording } from "../../common/wording";
import { rowsToRefit } from "../../data/details";
import type { Features } from "../../data/features";
import { SPLITS } from "../../data/views";
import {
  type Matrix,
  centred,
  columnDots,
  columnOf,
  pickRows,
  rowOf,
  scaleColumns,
  stacked,
  sum,
  sumOfMatrices,
  unitColumns,
} from "../../math/matrix";
import { principalDirections } from "../../math/principal-components";
import { timesTranspose, transposeTimes } from "../../math/products";
import { Random } from "../../math/random";
import { compactInSteps } from "../../math/residuals";
import { clamp } from "../../math/statistics";
import { gated } from "../../math/steps";
import { STREAMS } from "../../math/streams";
import { METHODS, type MethodName } from "../../methods/registry";
import type { FittedMethod } from "../fitted-run";
import { acrossSplits } from "../held-out";
import { type Agreement, type StableFeature, Tally } from "./tally";

export interface Stability {
  refits: number;
  viewNames: Views<string>;
  /** The rows that were halved. */
  rows: number;
  /** For each view and component: the features that the run kept, and then the strongest of the rest. */
  lists: Views<StableFeature[][]>;
  /** For each component and view. */
  agreements: Views<Agreement>[];
}

/** A randomised SVD passes over its rows about this often. */
const PCA_PRODUCTS = 4;
/** Each split of the rows gives two refits. */
const SPLITS_DRAWN = { fewest: 10, most: 50, work: 5e10 };

/** The principal components that a view was reduced to, or 0. */
function componentCount({ data }: Features, view: ViewIndex): number {
  const { basis, retained } = data.details?.views[view] ?? {};
  return retained ? basis!.rows : 0;
}

/** Refits that shared the run's principal components would agree whatever the data, so each half finds its own. */
function reducedAgain(compact: Matrix, rows: number[], count: number, random: Random): Matrix {
  if (count === 0) return compact;
  const part = centred(pickRows(compact, rows));
  return timesTranspose(
    compact,
    principalDirections(() => [part], part.cols, Math.min(count, rows.length - 1), random),
  );
}

/** `work` is in multiply-adds. */
export function planStability(method: MethodName, features: Features, k: number) {
  const widths = features.preprocessors.map(({ names }) => names.length);
  const total = sum(SPLITS.map((split) => features.count(split)));
  const rows = rowsToRefit(total, sum(widths));
  const counts = features.views.map((view) => componentCount(features, view));
  const reducing = sum(
    counts.map((count, view) => PCA_PRODUCTS * rows * Math.min(rows, widths[view]) * count),
  );
  const reduced = widths.map((cols, view) => counts[view] || cols);
  const each = METHODS[method].parts!.work(rows / 2, reduced, k) + reducing;
  const draws = clamp(Math.floor(SPLITS_DRAWN.work / (2 * each)), SPLITS_DRAWN.fewest, SPLITS_DRAWN.most);
  return { share: rows / total, draws, work: 2 * draws * each };
}

/** Where it cannot be judged, gives the reason in a sentence. */
export async function stabilityOf(
  fitted: FittedMethod,
  loadings: Views<Matrix>,
  onProgress: (share: number) => void,
): Promise<{ stability: Stability } | { whyNot: Wording }> {
  const { method, layers, features, settings, details, gate } = fitted;
  const reducedTo = features.views.map((view) => componentCount(features, view));
  if (reducedTo.some(Boolean) && !features.data.details?.unreduced)
    return { whyNot: "The lists of features were not checked by refitting, since the pairs were shuffled." };
  const k = loadings[0].cols;
  const { share, draws } = planStability(method, features, k);
  const { sample, components, units } = await gathered(fitted, share);
  if (units.length < 4 || components[0].rows < 12)
    return {
      whyNot:
        "The lists of features were not checked by refitting, since the rows or their groups are too few to halve.",
    };
  const [refit, random] = [await METHODS[method].parts!.load(), new Random(STREAMS.refits, settings.seed)];
  const tallies = loadings.map((loading, view) => {
    const kept = METHODS[method].selection?.(layers[view]);
    return Array.from({ length: k }, (_, j) => new Tally(columnOf(loading, j), kept?.[j]));
  });

  for (let draw = 0; draw < draws; draw++) {
    const order = [...random.permutation(units.length)];
    for (const half of [0, 1]) {
      const rows = order.flatMap((unit, place) => (place % 2 === half ? units[unit] : []));
      const compact = sample.compact.map((view, each) =>
        reducedAgain(view, rows, reducedTo[each] ?? 0, random),
      );
      const { scores, kept } = await refit({ ...sample, compact }, rows, { k, settings, details }, gate);
      const standard = scores.map(unitColumns);
      const whole = components.map((scores) => unitColumns(pickRows(scores, rows)));
      const matches = matched(whole, standard);
      for (const view of features.views) {
        const correlations = correlationsWith(sample.views[view], rows, standard[view]);
        matches.forEach((match, j) =>
          tallies[view][j].add(
            match && correlations[match.place].map((each) => match.sign * each),
            match && kept?.[view][match.place],
          ),
        );
      }
      onProgress((2 * draw + half + 1) / (2 * draws));
      await gate.pass();
    }
  }
  const stability: Stability = {
    refits: 2 * draws,
    viewNames: features.names,
    rows: components[0].rows,
    lists: tallies.map((ofView, view) =>
      ofView.map((tally) => tally.list(features.preprocessors[view].names)),
    ),
    agreements: tallies[0].map((_, j) => tallies.map((ofView) => ofView[j].agreement)),
  };
  return { stability };
}

/** A share of the rows of every split, with the run's own components, and the sets of rows that must stay together. */
async function gathered(fitted: FittedMethod, share: number) {
  const { features, gate } = fitted;
  const { splits, components } = await acrossSplits(fitted, (split) =>
    Math.ceil(share * features.count(split)),
  );
  const { guided } = features;
  const views = guided.views.map((view) =>
    stacked(
      splits.map(
        ({ split, rows }) =>
          features.data.details?.unreduced?.[split]?.[view] ?? guided.rows(split, view, rows),
      ),
    ),
  );
  const units = splits.flatMap(({ split, rows }) => {
    const splitUnits = features.units(split);
    return rows.map((row) => splitUnits[row]);
  });

  return {
    sample: {
      views,
      outcome: guided.outcome && views.length - 1,
      compact: await mapInTurn(views, (view) => gated(compactInSteps(view), gate)),
    },
    components,
    units: grouped(units.keys(), (row) => units[row]),
  };
}

/** For each of the run's components, the refit's that is most like it, with the sign that makes them agree. The best matches are made first. */
function matched(
  whole: Views<Matrix>,
  refit: Views<Matrix>,
): ({ place: number; sign: number } | undefined)[] {
  const { cols, values } = sumOfMatrices(whole.map((scores, view) => transposeTimes(scores, refit[view])));
  const matches: ReturnType<typeof matched> = Array.from({ length: whole[0].cols });
  for (const cell of [...values.keys()].sort((a, b) => Math.abs(values[b]) - Math.abs(values[a]))) {
    const [j, place] = [Math.floor(cell / cols), cell % cols];
    if (!matches[j] && !matches.some((match) => match?.place === place))
      matches[j] = { place, sign: values[cell] < 0 ? -1 : 1 };
  }
  return matches;
}

/** For each column of `scores`, which have mean 0 and length 1: every feature's correlation with it, on these rows. */
function correlationsWith(view: Matrix, rows: number[], scores: Matrix): Float64Array[] {
  const part = centred(pickRows(view, rows));
  const factors = columnDots(part, part).map((square) => (square > 1e-20 ? 1 / Math.sqrt(square) : 0));
  const products = scaleColumns(transposeTimes(scores, part), factors);
  return Array.from({ length: products.rows }, (_, j) => rowOf(products, j));
}
