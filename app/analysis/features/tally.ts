/** What the refits say of one component's features in one view. */
import { dot, sum } from "../../math/matrix";
import { clamp, largest, mean } from "../../math/statistics";
import type { Sparse } from "../../methods/fitting";
import { quantile } from "../../statistics/re-pairing";

export interface StableFeature {
  feature: string;
  loading: number;
  /** The middle 95% of the refits' loadings, widened if need be to hold the run's own. */
  low: number;
  high: number;
  /** The share of the refits that kept the feature, or had it among their strongest. */
  selected: number;
}

/** How far two halves with no row in common agree, on average. */
export interface Agreement {
  /** The share of their lists that they have in common, beyond chance. */
  overlap: number;
  /** The cosine between their loadings. It says nothing of a sparse list, which has none. */
  congruence?: number;
}

/** A list has this many features, or else all that were kept, up to the second figure. */
export const [MOST_LISTED, MOST_KEPT_LISTED] = [200, 2000];

/** How many of a view's features count as its strongest. */
export function strongestCount(features: number): number {
  return Math.min(20, Math.ceil(features / 3));
}

export class Tally {
  private readonly listed: number[];
  private readonly draws: number[][];
  private readonly counts: Uint16Array;
  /** Each refit's list. Neighbours come from the two halves of one split. */
  private readonly lists: Sparse[] = [];

  private readonly cosines: number[] = [];
  private waiting: Float64Array | undefined;
  private readonly isSparse: boolean;

  constructor(
    private readonly loadings: Float64Array,
    kept?: number[],
  ) {
    const favoured = loadings.map(Math.abs);
    for (const place of kept ?? []) favoured[place]++;
    const count = clamp(kept?.length ?? 0, MOST_LISTED, MOST_KEPT_LISTED);
    this.listed = largest(favoured, count).sort((a, b) => Math.abs(loadings[b]) - Math.abs(loadings[a]));
    this.draws = this.listed.map(() => []);
    this.counts = new Uint16Array(loadings.length);
    // Two lists that hold most of the features would agree whatever the data, so those are judged as a dense method's are.
    this.isSparse = kept !== undefined && kept.length <= loadings.length / 2;
  }

  /** A refit that lacks the component gives neither. */
  add(loadings: Float64Array | undefined, kept: Sparse | undefined): void {
    const places = loadings ? largest(loadings.map(Math.abs), strongestCount(loadings.length)) : [];
    const strongest = { places, values: Float64Array.from(places, () => places.length ** -0.5) };
    this.listed.forEach((place, i) => this.draws[i].push(loadings?.[place] ?? 0));
    for (const place of (kept ?? strongest).places) this.counts[place]++;
    if (this.lists.push(kept && this.isSparse ? kept : strongest) % 2 === 1) this.waiting = loadings;
    else this.cosines.push(loadings && this.waiting ? cosine(loadings, this.waiting) : 0);
  }

  get agreement(): Agreement {
    return { overlap: this.overlap, congruence: this.isSparse ? undefined : mean(this.cosines) };
  }

  /** A kept feature counts by the size of its weight, since a loose bound pads a list with slight ones. */
  private get overlap(): number {
    const { lists, counts } = this;
    if (counts.length === 1) return 1;
    const shares = lists.flatMap((first, i) => {
      if (i % 2 === 1) return [];
      const [a, b] = [first, lists[i + 1]].map(
        ({ places, values }) => new Map(places.map((place, j) => [place, Math.abs(values[j])])),
      );
      const byChance = (sum(a.values()) * sum(b.values())) / counts.length;
      return (
        (sum(Array.from(a, ([place, size]) => size * (b.get(place) ?? 0))) - byChance) /
        Math.max(1e-9, 1 - byChance)
      );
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

function cosine(a: Float64Array, b: Float64Array): number {
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}
