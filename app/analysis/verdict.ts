/** Whether what the methods found on held-out rows is more than chance, and whether they differ. */
import { counted } from "../common/format";
import type { Gate } from "../common/gate";
import { grouped } from "../common/grouped";
import type { SplitName } from "../data/views";
import { sum } from "../math/matrix";
import { STREAMS } from "../math/streams";
import { METHOD_NAMES, type MethodName, inSentence, titleOf } from "../methods/registry";
import type { OutOfFold, Sample, Scored } from "./held-out";
import { RESAMPLES, bootstrap, chanceMaxima } from "./resampling";

/** With a 95% bootstrap interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface Evidence {
  method: MethodName;
  components: Estimate[];
  total: Estimate;
  /** With no link between the views, all the components stay below this in 95% of data sets. */
  chance: number;
  aboveChance: number;
}

export interface Verdict {
  rows: number;
  groups: number;
  methods: Evidence[];
  /** The total of `method`, less that of `than`, on the same resamples. */
  differences: (Estimate & { method: MethodName; than: MethodName })[];
  sentences: string[];
}

/** With the kind of rows that it was reached on. */
export type RunVerdict = Verdict & { on: SplitName | "out-of-fold" };

export async function judgeFolds(folds: OutOfFold, seed: number, gate: Gate): Promise<RunVerdict> {
  return { ...(await judge(folds.pooled(), seed, gate)), on: folds.on };
}

/** Each fold's model has seen the other folds' rows, which can double the variance of a pooled correlation. */
const FOLD_WIDENING = Math.SQRT2;
const FEW_GROUPS = 15;

/** The value that this share of the resamples, counting the observed one among them, does not pass. */
function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.round(share * (RESAMPLES + 1)) - 1];
}

export async function judge({ samples, components }: Scored, seed: number, gate: Gate): Promise<Verdict> {
  const groups = grouped(samples.keys(), (row) => samples[row].group);
  const strata = grouped(groups, ([row]) => samples[row].fold);
  const widening = samples.some(({ fold }: Sample) => fold > 0) ? FOLD_WIDENING : 1;
  function estimate([value, ...resampled]: number[], bound = Infinity): Estimate {
    const [low, high] = [0.025, 0.975].map((share) =>
      Math.max(-bound, Math.min(bound, value + widening * (quantile(resampled, share) - value))),
    );
    return { value, low, high };
  }

  const methods: Evidence[] = [];
  const totals: number[][] = [];
  for (const method of METHOD_NAMES) {
    const pair = components[method];
    if (!pair) continue;
    const draws = await bootstrap(pair, groups, [STREAMS.resampling, seed, 0], gate);
    const level = quantile(await chanceMaxima(pair, strata, [STREAMS.resampling, seed, 1], gate), 0.95);
    const chance = Math.tanh(widening * Math.atanh(level));
    totals.push(draws.map(sum));
    methods.push({
      method,
      components: draws[0].map((_, j) =>
        estimate(
          draws.map((draw) => draw[j]),
          1,
        ),
      ),
      total: estimate(totals[totals.length - 1]),
      chance,
      aboveChance: draws[0].filter((value) => value > chance + 1e-9).length,
    });
  }
  const differences = methods.flatMap(({ method }, i) =>
    methods.slice(0, i).map((other, j) => ({
      method,
      than: other.method,
      ...estimate(totals[i].map((total, r) => total - totals[j][r])),
    })),
  );
  const verdict = { rows: samples.length, groups: groups.length, methods, differences };
  return { ...verdict, sentences: inWords(verdict) };
}

function inWords({ methods, differences, groups, rows }: Omit<Verdict, "sentences">): string[] {
  const findings = methods
    .toReversed()
    .map(({ method, components, aboveChance }) =>
      aboveChance === 0
        ? `${titleOf(method)} found nothing above chance.`
        : `${titleOf(method)}: ${aboveChance} of ${counted(components.length, "component")} ${aboveChance === 1 ? "stands" : "stand"} above chance.`,
    );
  const found = (method: MethodName) =>
    methods.some((each) => each.method === method && each.aboveChance > 0);
  const comparisons = differences
    .filter(({ method }) => method === methods[methods.length - 1].method)
    .map(({ method, than, value, low, high }) => {
      const [first, second] = [titleOf(method), inSentence(than)];
      const figures = `${value.toFixed(2)}, 95% interval ${low.toFixed(2)} to ${high.toFixed(2)}`;
      if (low > 0 && found(method)) return `${first} beats ${second} here (by ${figures}).`;
      if (high < 0 && found(than)) return `${first} does worse than ${second} here (${figures}).`;
      return `These rows cannot tell ${first} from ${second} (difference ${figures}).`;
    });
  const caution = `With only ${counted(groups, groups < rows ? "held-out group" : "held-out row")}, the intervals are rough, and a real link can be missed.`;
  return [...findings, ...comparisons, ...(groups < FEW_GROUPS ? [caution] : [])];
}
