/** One method's components on rows that it did not fit: their intervals, and the test that suits the design. */
import { formatCount } from "../../common/format";
import { grouped } from "../../common/grouped";
import { mapPair, type Pair } from "../../common/pair";
import { levelsOf } from "../../data/columns/sample-columns";
import type { Design } from "../../data/details";
import type { Matrix } from "../../math/matrix";
import { Random } from "../../math/random";
import { clamp } from "../../math/statistics";
import { STREAMS } from "../../math/streams";
import type { MethodName } from "../../methods/registry";
import {
  FOLD_WIDENING,
  type TestOptions,
  type TestResult,
  testRows,
  testSeries,
} from "../../statistics/rank-test";
import { quantile, RESAMPLES, type Standing } from "../../statistics/re-pairing";
import { withoutSeasons } from "../../statistics/seasons";
import { stretchesOf } from "../../statistics/series";
import type { RowKind, Sample } from "../held-out";

/** With a 95% bootstrap interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface Evidence {
  method: MethodName;
  /** `p` is adjusted for the number of components. */
  components: (Estimate & { p: number })[];
  total: Estimate;
  /** A guide to the correlation that the strongest of unrelated components stays below in 95% of data sets. */
  chance: number;
  /** The components whose `p` is at most 0.05. */
  aboveChance: number;
  rows: number;
  on: RowKind;
  /** The test, in a sentence. */
  test: string;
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
    const shifted = design?.time && !(design.grouped && this.groups.length >= FEWEST_EXCHANGED * folds);
    const inOrder = [...samples.keys()].sort((a, b) => samples[a].key - samples[b].key);
    this.series = shifted
      ? grouped(inOrder, (row) => `${samples[row].fold} ${design.grouped && samples[row].group}`)
      : undefined;
    this.widening = on === "out-of-fold" || (on === "dev" && folds > 1) ? FOLD_WIDENING : 1;
  }

  /** What the bootstrap draws whole. */
  units(components: Pair<Matrix>[]): number[][] {
    const { series, groups } = this;
    if (!series) return groups;
    return (
      components.map((pair) => stretchesOf(pair, series)).sort((a, b) => a.length - b.length)[0] ?? groups
    );
  }

  test(components: Pair<Matrix>, seed: number, pass: TestOptions["pass"]): Promise<TestResult> {
    const [random, options] = [new Random(STREAMS.resampling, seed, 1), { widening: this.widening, pass }];
    const { series, standings, design } = this;
    if (!series) return testRows(components, standings, random, options);
    const times = this.samples.map(({ key }) => key);
    const plain = mapPair(components, (scores) => withoutSeasons(scores, series, times, design!.seasons));
    return testSeries(plain, standings, series, random, options);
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

  get described(): string {
    const rows = `${formatCount(this.samples.length)} ${this.on} rows`;
    const periods = this.design?.seasons.map((period) => Number(period.toPrecision(3))) ?? [];
    const seasons = periods.length > 0 ? `, after seasons of ${periods.join(" and ")} rows` : "";
    return this.series
      ? `The ${rows} were tested as ${this.series.length === 1 ? "a series" : `${this.series.length} series`}: what each component's own past predicts was taken out${seasons}, and the ranks of the rest were compared with circular shifts of one view${this.keeping}.`
      : `The ranks of the components on ${rows} were compared with ${RESAMPLES} re-pairings${this.keeping}.`;
  }
}
