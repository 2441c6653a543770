import type { Gate } from "../common/gate";
import { grouped } from "../common/grouped";
import { mapPair, type Pair, type ViewIndex, VIEWS } from "../common/pair";
import type { Features } from "../data/features";
import { SPLITS } from "../data/views";
import {
  centred,
  columnDots,
  columnOf,
  type Matrix,
  pickRows,
  plus,
  rowOf,
  scaleColumns,
  stacked,
  sum,
  transposeTimes,
  unitColumns,
} from "../math/matrix";
import { Random } from "../math/random";
import { compact } from "../math/residuals";
import { clamp, largest, mean } from "../math/statistics";
import { STREAMS } from "../math/streams";
import type { Sparse } from "../methods/fitting";
import { type MethodName, METHODS } from "../methods/registry";
import type { Layer } from "../models/encoder";
import { quantile } from "../statistics/re-pairing";
import type { FittedMethod } from "./fitted-method";
import { componentsOf } from "./held-out";

/** How a linear method's lists of features hold up when it is fitted again to random halves of the rows. */

export interface StableFeature {
  feature: string;
  loading: number;
  /** The middle 95% of the refits' loadings, widened if need be to hold the run's own. */
  low: number;
  high: number;
  /** The share of the refits that kept the feature, or had it among their strongest. */
  selected: number;
}

export interface Stability {
  refits: number;
  /** The rows that were halved. */
  rows: number;
  /** For each view and component: the features that the run kept, and then the strongest of the rest. */
  lists: Pair<StableFeature[][]>;
  /** For each component: the share of a list that two halves with no row in common agree on, beyond chance, in the view that agrees less. */
  overlaps: number[];
}

export const MOST_LISTED = 200;
const MOST_CELLS = 3e7;
/** Each split of the rows gives two refits. */
const SPLITS_DRAWN = { fewest: 10, most: 50, work: 5e10 };

/** How many of a view's features count as its strongest. */
export function strongestCount(features: number): number {
  return Math.min(20, Math.ceil(features / 3));
}

/** `work` is in multiply-adds. */
export function planStability(method: MethodName, features: Features, k: number) {
  const widths = mapPair(features.preparations, ({ names }) => names.length);
  const total = sum(SPLITS.map((split) => features.count(split)));
  const rows = Math.min(
    total,
    Math.max(2000, 20 * sum(widths)),
    Math.max(200, Math.floor(MOST_CELLS / sum(widths))),
  );
  const each = METHODS[method].parts!.work(rows / 2, widths, k);
  const draws = clamp(Math.floor(SPLITS_DRAWN.work / (2 * each)), SPLITS_DRAWN.fewest, SPLITS_DRAWN.most);
  return { share: rows / total, draws, work: 2 * draws * each };
}

/** Undefined if the rows, or their groups, are too few to halve. */
export async function stabilityOf(
  { method, layers, features, settings, details, gate }: FittedMethod,
  loadings: Pair<Matrix>,
  onProgress: (share: number) => void,
): Promise<Stability | undefined> {
  const k = loadings[0].cols;
  const { share, draws } = planStability(method, features, k);
  const { sample, components, units } = await gathered(features, layers, share, gate);
  if (units.length < 4 || components[0].rows < 12) return undefined;
  const [refit, random] = [await METHODS[method].parts!.load(), new Random(STREAMS.refits, settings.seed)];
  const tallies = mapPair(loadings, (own, view) => {
    const kept = METHODS[method].selection?.(layers[view]);
    return Array.from({ length: k }, (_, j) => new Tally(columnOf(own, j), kept?.[j]));
  });

  for (let draw = 0; draw < draws; draw++) {
    const order = [...random.permutation(units.length)];
    for (const half of [0, 1]) {
      const rows = order.flatMap((unit, place) => (place % 2 === half ? units[unit] : []));
      const { scores, kept } = await refit(sample, rows, { k, settings, details }, gate);
      const standard = mapPair(scores, unitColumns);
      const matches = matched(
        mapPair(components, (own) => unitColumns(pickRows(own, rows))),
        standard,
      );
      for (const view of VIEWS) {
        const own = correlationsWith(
          sample.views[view],
          rows,
          standard[view],
          features.data.details?.views[view].retained,
        );
        matches.forEach((match, j) =>
          tallies[view][j].add(
            match && own[match.place].map((each) => match.sign * each),
            match && kept?.[view][match.place],
          ),
        );
      }
      onProgress((2 * draw + half + 1) / (2 * draws));
      await gate.pass();
    }
  }
  return {
    refits: 2 * draws,
    rows: components[0].rows,
    lists: mapPair(tallies, (own, view) => own.map((tally) => tally.list(features.preparations[view].names))),
    overlaps: tallies[0].map((first, j) => Math.min(first.overlap, tallies[1][j].overlap)),
  };
}

/** A share of the rows of every split, with the run's own components, and the sets of rows that must stay together. */
async function gathered(features: Features, layers: Pair<Layer[]>, share: number, gate: Gate) {
  const splits = SPLITS.filter((split) => features.count(split) > 0).map((split) => ({
    split,
    rows: features.sample(split, Math.ceil(share * features.count(split))),
  }));
  const views = mapPair(VIEWS, (view) =>
    stacked(splits.map(({ split, rows }) => features.rows(split, view, rows))),
  );
  const reduced = (view: ViewIndex) =>
    stacked(splits.map(({ split, rows }) => features.coordinates(split, view, rows)));
  const parts: Pair<Matrix>[] = [];
  for (const { split, rows } of splits) parts.push(await componentsOf(layers, features, split, rows, gate));
  const units = splits.flatMap(({ split, rows }) => {
    const own = features.units(split);
    return rows.map((row) => own[row]);
  });
  return {
    sample: {
      views,
      compact: mapPair(views, (own, view) =>
        features.data.details?.views[view].retained ? reduced(view) : compact(own),
      ),
    },
    components: mapPair(VIEWS, (view) => stacked(parts.map((part) => part[view]))),
    units: grouped(units.keys(), (row) => units[row]),
  };
}

/** For each of the run's components, the refit's that is most like it, with the sign that makes them agree. The best matches are made first. */
function matched(own: Pair<Matrix>, refit: Pair<Matrix>): ({ place: number; sign: number } | undefined)[] {
  const { cols, values } = plus(transposeTimes(own[0], refit[0]), transposeTimes(own[1], refit[1]));
  const matches: ReturnType<typeof matched> = Array.from({ length: own[0].cols });
  for (const cell of [...values.keys()].sort((a, b) => Math.abs(values[b]) - Math.abs(values[a]))) {
    const [j, place] = [Math.floor(cell / cols), cell % cols];
    if (!matches[j] && !matches.some((match) => match?.place === place))
      matches[j] = { place, sign: values[cell] < 0 ? -1 : 1 };
  }
  return matches;
}

/** For each column of `scores`, which have mean 0 and length 1: every feature's correlation with it, on these rows. */
function correlationsWith(
  view: Matrix,
  rows: number[],
  scores: Matrix,
  retained?: Float64Array,
): Float64Array[] {
  const part = centred(pickRows(view, rows));
  const factors = columnDots(part, part).map((square, j) =>
    square > 1e-20 ? (retained?.[j] ?? 1) / Math.sqrt(square) : 0,
  );
  const products = scaleColumns(transposeTimes(scores, part), factors);
  return Array.from({ length: products.rows }, (_, j) => rowOf(products, j));
}

/** What the refits say of one component's features in one view. */
class Tally {
  private readonly listed: number[];
  private readonly draws: number[][];
  private readonly counts: Uint16Array;
  /** Each refit's list. Neighbours come from the two halves of one split. */
  private readonly lists: Sparse[] = [];

  constructor(
    private readonly loadings: Float64Array,
    kept: number[] = [],
  ) {
    const favoured = loadings.map(Math.abs);
    for (const place of kept) favoured[place]++;
    this.listed = largest(favoured, MOST_LISTED).sort(
      (a, b) => Math.abs(loadings[b]) - Math.abs(loadings[a]),
    );
    this.draws = this.listed.map(() => []);
    this.counts = new Uint16Array(loadings.length);
  }

  /** A refit that lacks the component gives neither. */
  add(loadings: Float64Array | undefined, kept: Sparse | undefined): void {
    const places = loadings ? largest(loadings.map(Math.abs), strongestCount(loadings.length)) : [];
    const strongest = { places, values: Float64Array.from(places, () => places.length ** -0.5) };
    this.listed.forEach((place, i) => this.draws[i].push(loadings?.[place] ?? 0));
    for (const place of (kept ?? strongest).places) this.counts[place]++;
    // Two lists that hold most of the features would agree whatever the data.
    this.lists.push(kept && kept.places.length <= this.counts.length / 2 ? kept : strongest);
  }

  /** A kept feature counts by the size of its weight, since a loose bound pads a list with slight ones. */
  get overlap(): number {
    const { lists, counts } = this;
    if (counts.length === 1) return 1;
    const shares = lists.flatMap((first, i) => {
      if (i % 2 === 1) return [];
      const [a, b] = [first, lists[i + 1]].map(
        ({ places, values }) => new Map(places.map((place, j) => [place, Math.abs(values[j])])),
      );
      const byChance = (sum(a.values()) * sum(b.values())) / counts.length;
      return (sum(Array.from(a, ([place, size]) => size * (b.get(place) ?? 0))) - byChance) / (1 - byChance);
    });
    return Math.max(0, mean(shares));
  }

  list(names: string[]): StableFeature[] {
    return this.listed.map((place, i) => {
      const loading = this.loadings[place];
      return {
        feature: names[place],
        loading,
        low: Math.min(loading, quantile(this.draws[i], 0.025)),
        high: Math.max(loading, quantile(this.draws[i], 0.975)),
        selected: this.counts[place] / this.lists.length,
      };
    });
  }
}
