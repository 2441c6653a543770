/** The held-out rows of all the folds of a study, together. */
import { entryOf } from "../common/entry";
import { Gate } from "../common/gate";
import { grouped } from "../common/grouped";
import type { Views } from "../common/views";
import { Features } from "../data/features";
import { SPLITS } from "../data/views";
import {
  pickRows,
  scaleColumns,
  scaled,
  stacked,
  sum,
  transpose,
  unitColumns,
  withColumns,
  zeros,
  type Matrix,
} from "../math/matrix";
import type { MethodName } from "../methods/registry";
import type { Layer } from "../models/encoder";
import { stackedViews } from "../models/scores";
import { signingViews, signsFollowing } from "../models/signs";
import { componentsOf } from "../run/components";
import type { Fit } from "../run/run-state";
import type { Settings } from "../run/settings-table";
import { MOST_JUDGED_ROWS, scoreRows, type Scored } from "./held-out";
import { pooledGuesses } from "./prediction/guesses";

/** Folds are aligned on the rows whose keys are below this. */
const PROBE_KEYS = 500;

/** Its rows are prepared again when they are needed, so that the folds' memory does not add up. */
export interface Fold {
  settings: Settings;
  fit: Fit;
  features(): Promise<Features>;
}

const encodersIn = ({ encoders }: Fit) => Object.entries(encoders) as [MethodName, Views<Layer[]>][];

/**
 * Every component's sign follows the first fold's. Where the folds share their test rows, each scores its own share of
 * them, so that no row counts twice and no dev row counts at all.
 */
export class OutOfFold {
  readonly folds: Fold[] = [];
  /** What the rows are. */
  on: "out-of-fold" | "test" | "dev" = "out-of-fold";
  /** The first fold's, which stand for the design and, in a small sample, for all the rows. */
  first: { features: Features; settings: Settings; fit: Fit } | undefined;
  private readonly scored: Scored[] = [];
  private readonly seen = new Set<number>();
  private readonly probes = new Map<MethodName, Matrix>();

  constructor(
    private readonly count: number,
    private readonly mostRows = MOST_JUDGED_ROWS,
  ) {}

  async add(fold: Fold, gate: Gate): Promise<void> {
    const [{ settings, fit }, features] = [fold, await fold.features()];
    this.first ??= { features, settings, fit };
    const { details, test } = features.data;
    const split = test ? "test" : "dev";
    this.on = !test ? "dev" : details?.fixedTest ? "test" : "out-of-fold";
    const keys = details!.rows[split]!.keys;
    const rows =
      this.on === "test"
        ? this.shareOf(features)
        : features
            .sample(split, Math.floor(this.mostRows / this.count))
            .filter((row) => !this.seen.has(keys[row]));
    const scored = await scoreRows(fit, features, split, rows, gate);
    const { samples, components, unadjusted } = scored;

    for (const [method, layers] of encodersIn(fit)) {
      const probe = await probeOf(layers, features, gate);
      const first = entryOf(this.probes, method, () => probe);
      const signs = signsFollowing(first, probe);
      // Folds differ in the mean and spread of their held-out components, which is no evidence of anything.
      components[method] = components[method]!.map((scores) =>
        withColumns(scaled(scaleColumns(unitColumns(scores), signs), Math.sqrt(rows.length)), first.cols),
      );
      unadjusted[method] &&= unadjusted[method].map((scores) => withColumns(scores, first.cols));
    }
    for (const { key } of samples) this.seen.add(key);
    this.scored.push({
      ...scored,
      samples: samples.map((sample) => ({ ...sample, fold: this.folds.length })),
    });
    this.folds.push(fold);
  }

  /** Makes the signs follow those of the model that was fitted to every row. */
  async follow(final: Omit<Fold, "settings">, gate: Gate): Promise<void> {
    const [features, first] = [await final.features(), this.first!];
    const encoders = { ...first.fit.encoders };
    for (const [method, layers] of encodersIn(final.fit).filter(([each]) => this.probes.has(each))) {
      const signs = signsFollowing(await probeOf(layers, features, gate), this.probes.get(method)!);
      for (const { components } of this.scored)
        components[method] &&= components[method].map((scores) => scaleColumns(scores, signs));
      encoders[method] &&= encoders[method].map((encoder) => negated(encoder, signs));
    }
    this.first = { ...first, fit: { ...first.fit, encoders, predictors: undefined } };
  }

  /** The same with no limit on the rows. */
  async withEveryRow(final: Omit<Fold, "settings">, gate: Gate): Promise<OutOfFold> {
    const { features } = this.first!;
    if (sum(SPLITS.map((split) => features.count(split))) <= this.mostRows / 2) return this;
    const all = new OutOfFold(this.count, Infinity);
    for (const fold of this.folds) await all.add(fold, gate);
    await all.follow(final, gate);
    return all;
  }

  /** The next fold's share of the test rows. It is a stretch of them, of whole groups if there are enough. */
  private shareOf(features: Features): number[] {
    const rows = features.sample("test", this.mostRows);
    const groups = grouped(rows, (row) => features.data.details?.rows.test?.groups?.[row] ?? row);
    const parts = groups.length >= 2 * this.count ? groups : rows.map((row) => [row]);
    return parts
      .filter((_, place) => Math.floor((place * this.count) / parts.length) === this.folds.length)
      .flat();
  }

  pooled(): Scored {
    const { scored } = this;
    const pooled: Scored = {
      samples: scored.flatMap(({ samples }) => samples),
      components: {},
      unadjusted: {},
    };
    for (const method of this.probes.keys())
      for (const kind of ["components", "unadjusted"] as const) {
        const parts = scored.map((fold) => fold[kind][method]);
        if (parts.every((part) => part !== undefined)) pooled[kind][method] = stackedViews(parts);
      }
    return { ...pooled, guesses: scored[0].guesses && pooledGuesses(scored.map(({ guesses }) => guesses!)) };
  }
}

function negated(encoder: Layer[], signs: Float64Array): Layer[] {
  const last = encoder.at(-1)!;
  return encoder.with(-1, {
    ...last,
    weights: transpose(scaleColumns(transpose(last.weights), signs)),
    bias: scaleColumns(last.bias, signs),
  });
}

/** The signing views' components on the rows that the folds are aligned on, one view under another. A row's place is its key. */
async function probeOf(layers: Views<Layer[]>, features: Features, gate: Gate): Promise<Matrix> {
  const [parts, keys]: [Views<Matrix>[], number[]] = [[], []];
  for (const split of SPLITS) {
    const inSplit = features.data.details?.rows[split]?.keys ?? [];
    const rows = [...inSplit.keys()].filter((row) => inSplit[row] < PROBE_KEYS);
    parts.push(await componentsOf(signingViews(layers), features, split, rows, gate));
    keys.push(...rows.map((row) => inSplit[row]));
  }
  const places = Array.from({ length: PROBE_KEYS }, (_, key) => keys.indexOf(key) + 1);
  return stacked(
    stackedViews(parts).map((scores) => pickRows(stacked([zeros(1, scores.cols), scores]), places)),
  );
}
