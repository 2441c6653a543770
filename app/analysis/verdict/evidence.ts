/** One method's components on rows that it did not fit: their intervals, and the test that suits the design. */
import { formatCount } from "../../common/format";
import { grouped } from "../../common/grouped";
import { BOTH_VIEWS, type Pair, mapPair } from "../../common/pair";
import { type Views, eachPair } from "../../common/views";
import { levelsOf } from "../../data/columns/sample-columns";
import type { Design } from "../../data/details";
import { type Matrix, pickRows, sideBySide } from "../../math/matrix";
import { Random } from "../../math/random";
import { clamp } from "../../math/statistics";
import { STREAMS } from "../../math/streams";
import type { MethodName } from "../../methods/registry";
import {
  FEWEST_SHIFTED_DATES,
  FOLD_WIDENING,
  type TestOptions,
  type TestResult,
  largerOf,
  nuisanceOf,
  testRows,
  testSeries,
} from "../../statistics/rank-test";
import { type Standing, quantile } from "../../statistics/re-pairing";
import { withoutSeasons } from "../../statistics/seasons";
import { stretchesOf } from "../../statistics/series";
import type { RowKind, Sample } from "../held-out";

/** With a 95% bootstrap interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface PairEvidence {
  views: Pair<string>;
  /** For each component. `p` is adjusted for the numbers of components and of pairs. */
  correlations: Estimate[];
  p: number[];
  aboveChance: number;
  /** A test that refits two views alone can find a link that none of the components holds. */
  linked: boolean;
}

export interface Evidence {
  method: MethodName;
  /** `p` is adjusted for the number of components. Of several views, the value is the mean over the pairs, and `p` the least. */
  components: (Estimate & { p: number })[];
  /** With more than two views. */
  pairs?: PairEvidence[];
  /** Whether each of those was tested by itself, under Bonferroni's correction. */
  pairsApart?: boolean;
  total: Estimate;
  /** A guide to the correlation that the strongest of unrelated components stays below in 95% of data sets. */
  chance: number;
  /** The components whose `p` is at most 0.05. */
  aboveChance: number;
  rows: number;
  on: RowKind;
  /** The test, in a sentence. */
  test: string;
  /** How `p` allows for the other components: after Westfall and Young, or after Winkler and others. */
  adjustment: "step-down" | "stepwise";
  /** Roughly, the true correlation that the test would find 4 times in 5. */
  missable: number;
  /** Whether few rows were held out, and folds would test them all. */
  foldsWouldHelp: boolean;
}

/** With fewer series than this among the rows, exchanging whole ones could find little, so each is shifted instead. */
const FEWEST_EXCHANGED = 8;

/** Some rows, arranged for resampling. */
export class Arrangement {
  readonly standings: Standing[];
  readonly groups: number[][];
  /** If the rows are to be tested as series: each one's rows, in time order. */
  readonly series: number[][] | undefined;
  readonly widening: number;
  /** The covariates' terms, if the strata do not account for them all. */
  private readonly terms: Matrix | undefined;

  constructor(
    readonly samples: Sample[],
    readonly on: RowKind,
    readonly design?: Design,
  ) {
    // Each fold has a model of its own, so its rows are ranked and re-paired apart.
    const [strata, blocks] = (["stratum", "block"] as const).map((kind) =>
      levelsOf(samples.map((each) => `${each.fold} ${each[kind]}`)),
    );
    this.standings = samples.map(({ group }, row) => ({ group, stratum: strata[row], block: blocks[row] }));
    this.groups = grouped(samples.keys(), (row) => samples[row].group);
    const folds = new Set(samples.map(({ fold }) => fold)).size;
    const shifted =
      design?.time && !(design.grouped && !design.dates && this.groups.length >= FEWEST_EXCHANGED * folds);
    const keys = samples.map(({ key }) => key);
    const inOrder = [...samples.keys()].sort((a, b) => keys[a] - keys[b]);
    this.series = shifted
      ? grouped(inOrder, (row) => `${samples[row].fold} ${design.grouped && samples[row].group}`)
      : undefined;
    this.widening = on === "out-of-fold" || (on === "dev" && folds > 1) ? FOLD_WIDENING : 1;
    const terms = design && pickRows(design.terms, keys);
    this.terms = nuisanceOf(terms, this.standings).cols > 0 ? terms : undefined;
  }

  /** How many rows, or groups of them, the test has to go on. */
  get independent(): number {
    return this.series ? this.samples.length : this.groups.length;
  }

  /** What the bootstrap draws whole. */
  units(components: Views<Matrix>[]): number[][] {
    const { series, groups } = this;
    if (!series) return groups;
    return (
      components
        .flatMap(eachPair)
        .map((pair) => stretchesOf(pair, series))
        .sort((a, b) => a.length - b.length)[0] ?? groups
    );
  }

  /** Every component of every pair of views is tested at once. The p-values come pair after pair. */
  async test(
    components: Views<Matrix>,
    unadjusted: Views<Matrix> | undefined,
    seed: number,
    given: TestOptions,
  ): Promise<TestResult> {
    const { series, standings, design, terms, widening } = this;
    const orders = (terms && unadjusted ? [components, unadjusted] : [components]).map((views) =>
      mapPair(BOTH_VIEWS, (side) => sideBySide(eachPair(views).map((pair) => pair[side]))),
    );
    const times = this.samples.map(({ key }) => key);
    const results: TestResult[] = [];
    for (const [index, scores] of orders.entries()) {
      const random = new Random(STREAMS.resampling, seed, 1);
      const options = {
        ...given,
        widening,
        terms,
        pass: (share: number) => given.pass((index + share) / orders.length),
      };
      if (!series) {
        results.push(await testRows(scores, standings, random, options));
        continue;
      }
      const plain = mapPair(scores, (each) => withoutSeasons(each, series, times, design!.seasons));
      const dates = design!.dates && times.map((key) => design!.dates![key]);
      results.push(await testSeries(plain, standings, { series, dates }, random, options));
    }
    return largerOf(results[0], results.at(1));
  }

  /** A further sentence on the test, if it was done in two orders. */
  get orders(): string {
    return this.terms
      ? " This was done with the covariates taken out before ranking, and with them taken out only after it, and the larger p-value counts."
      : "";
  }

  /** The first of the draws is the observed value. */
  estimate([value, ...drawn]: number[], bound = Infinity): Estimate {
    const [low, high] = [0.025, 0.975].map((share) =>
      clamp(value + this.widening * (quantile(drawn, share) - value), -bound, bound),
    );
    return { value, low, high };
  }

  /** What is kept as it is in re-pairing, as the end of a sentence. */
  get keeping(): string {
    const strata = this.design?.strata ?? [];
    const whole = !this.series && this.groups.length < this.samples.length ? " of whole groups" : "";
    return (
      whole + (strata.length > 0 ? `${this.series ? ", ranked" : ""} within ${strata.join(" and ")}` : "")
    );
  }

  describe(permutations: number): string {
    const rows = `${formatCount(this.samples.length)} ${this.on} rows`;
    const periods = this.design?.seasons.map((period) => Number(period.toPrecision(3))) ?? [];
    const seasons = periods.length > 0 ? `, after seasons of ${periods.join(" and ")} rows` : "";
    const shifts = !this.design?.dates || this.series?.some(({ length }) => length >= FEWEST_SHIFTED_DATES);
    const moves = `${shifts ? "circular shifts" : `${formatCount(permutations)} re-pairings of the dates`}${this.design?.dates ? ", the same for all the series," : ""}`;
    return this.series
      ? `The ${rows} were tested as ${this.series.length === 1 ? "a series" : `${this.series.length} series`}: what each component's own past predicts was taken out${seasons}, and the ranks of the rest were compared with ${moves} of one view${this.keeping}.`
      : `The ranks of the components on ${rows} were compared with ${formatCount(permutations)} re-pairings${this.keeping}.`;
  }
}
