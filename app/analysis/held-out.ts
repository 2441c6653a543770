/** Components of rows that the models did not train on: one run's, or those of all the folds together. */
import { entryOf } from "../common/entry";
import type { Gate } from "../common/gate";
import { grouped } from "../common/grouped";
import { type ViewIndex, type Views, mapInTurn } from "../common/views";
import type { Features } from "../data/features";
import { SPLITS, type SplitName } from "../data/views";
import {
  type Matrix,
  pickRows,
  plus,
  scaleColumns,
  scaled,
  stacked,
  unitColumns,
  withColumns,
  zeros,
} from "../math/matrix";
import type { MethodName } from "../methods/registry";
import { type Layer, encode } from "../models/encoder";
import { signingViews, signsFollowing } from "../models/signs";
import type { Fit } from "../run/run-state";
import type { Settings } from "../run/settings-table";
import { withTiesRestored } from "../statistics/ranks";
import type { Standing } from "../statistics/re-pairing";

export interface Sample extends Standing {
  key: number;
  name: string;
  label?: string;
  fold: number;
}

/** Which rows some components are of. */
export type RowKind = SplitName | "out-of-fold";

export interface Scored {
  samples: Sample[];
  components: Partial<Record<MethodName, Views<Matrix>>>;
  /** The same with the covariates left in the features, if there are any. */
  unadjusted: Scored["components"];
}

/** More rows than this would barely narrow an interval, and would keep the user waiting. */
export const MOST_JUDGED_ROWS = 10_000;
/** Folds are aligned on the rows whose keys are below this. */
const PROBE_KEYS = 500;

export async function componentsOf(
  layers: Views<Layer[]>,
  features: Features,
  split: SplitName,
  rows: number[],
  gate: Gate,
): Promise<Views<Matrix>> {
  return mapInTurn(layers, (encoder, view) =>
    encode(encoder, rows, (chunk) => features.rows(split, view, chunk), gate),
  );
}

export function samplesOf(features: Features, split: SplitName, rows: number[]): Sample[] {
  const details = features.data.details?.rows[split];
  return rows.map((row) => {
    const key = details?.keys[row] ?? row;
    return {
      key,
      name: features.nameOf(split, row),
      label: details?.labels?.[row],
      group: details?.groups?.[row] ?? key,
      stratum: details?.strata?.[row] ?? 0,
      block: details?.blocks?.[row] ?? 0,
      fold: 0,
    };
  });
}

/** Rows of several splits, one split after another, with their components. `most` says how many of each. */
export async function acrossSplits(
  { layers, features, gate }: { layers: Views<Layer[]>; features: Features; gate: Gate },
  most: (split: SplitName) => number,
) {
  const splits = SPLITS.map((split) => ({ split, rows: features.sample(split, most(split)) })).filter(
    ({ rows }) => rows.length > 0,
  );
  const parts: Views<Matrix>[] = [];
  for (const { split, rows } of splits) parts.push(await componentsOf(layers, features, split, rows, gate));
  return {
    splits,
    samples: splits.flatMap(({ split, rows }) => samplesOf(features, split, rows)),
    components: features.views.map((view) => stacked(parts.map((part) => part[view]))),
  };
}

export async function scoreRows(
  encoders: Fit["encoders"],
  features: Features,
  split: SplitName,
  rows: number[],
  gate: Gate,
): Promise<Scored> {
  const scored: Scored = { samples: samplesOf(features, split, rows), components: {}, unadjusted: {} };
  for (const [method, layers] of Object.entries(encoders) as [MethodName, Views<Layer[]>][]) {
    scored.components[method] = await componentsOf(layers, features, split, rows, gate);
    if (!features.data.details?.design?.terms.cols) continue;
    const restored = (view: ViewIndex, chunk: number[]) =>
      plus(features.rows(split, view, chunk), features.explained(split, view, chunk)!);
    scored.unadjusted[method] = await mapInTurn(layers, async (encoder, view) =>
      withTiesRestored(await encode(encoder, rows, (chunk) => restored(view, chunk), gate)),
    );
  }
  return scored;
}

/**
 * Gathers each fold's held-out rows, with every component's sign following the first fold's. Where the folds share
 * their test rows, each scores its own share of them, so that no row counts twice and no dev row counts at all.
 */
export class OutOfFold {
  private readonly folds: Scored[] = [];
  private readonly seen = new Set<number>();
  private readonly probes = new Map<MethodName, Matrix>();
  /** What the rows are. */
  on: "out-of-fold" | "test" | "dev" = "out-of-fold";
  /** The first fold's, which stand for the design and, in a small sample, for all the rows. */
  first: { features: Features; settings: Settings; fit: Fit } | undefined;

  constructor(private readonly count: number) {}

  get complete(): boolean {
    return this.folds.length === this.count;
  }

  async add({ settings, fit }: { settings: Settings; fit: Fit }, features: Features, gate: Gate) {
    this.first ??= { features, settings, fit };
    const [{ encoders }, { details, test }] = [fit, features.data];
    const split = test ? "test" : "dev";
    this.on = !test ? "dev" : details?.fixedTest ? "test" : "out-of-fold";
    const keys = details!.rows[split]!.keys;
    const rows =
      this.on === "test"
        ? this.shareOf(features)
        : features
            .sample(split, Math.floor(MOST_JUDGED_ROWS / this.count))
            .filter((row) => !this.seen.has(keys[row]));
    const { samples, components, unadjusted } = await scoreRows(encoders, features, split, rows, gate);
    for (const [method, layers] of Object.entries(encoders) as [MethodName, Views<Layer[]>][]) {
      const probe = stacked(
        await mapInTurn(signingViews(layers), (encoder, view) => probeOf(encoder, view, features, gate)),
      );
      const first = entryOf(this.probes, method, () => probe);
      const signs = signsFollowing(first, probe);
      // Folds differ in the mean and spread of their held-out components, which is no evidence of anything.
      components[method] = components[method]!.map((scores) =>
        withColumns(scaled(scaleColumns(unitColumns(scores), signs), Math.sqrt(rows.length)), first.cols),
      );
      unadjusted[method] &&= unadjusted[method].map((scores) => withColumns(scores, first.cols));
    }
    for (const { key } of samples) this.seen.add(key);
    const fold = this.folds.length;
    this.folds.push({ samples: samples.map((sample) => ({ ...sample, fold })), components, unadjusted });
  }

  /** The next fold's share of the test rows. It is a stretch of them, of whole groups if there are enough. */
  private shareOf(features: Features): number[] {
    const rows = features.sample("test", MOST_JUDGED_ROWS);
    const groups = grouped(rows, (row) => features.data.details?.rows.test?.groups?.[row] ?? row);
    const parts = groups.length >= 2 * this.count ? groups : rows.map((row) => [row]);
    return parts
      .filter((_, place) => Math.floor((place * this.count) / parts.length) === this.folds.length)
      .flat();
  }

  pooled(): Scored {
    const pooled: Scored = {
      samples: this.folds.flatMap(({ samples }) => samples),
      components: {},
      unadjusted: {},
    };
    for (const method of this.probes.keys())
      for (const kind of ["components", "unadjusted"] as const) {
        const parts = this.folds.map((fold) => fold[kind][method]);
        if (parts.every((part) => part !== undefined))
          pooled[kind][method] = parts[0].map((_, view) => stacked(parts.map((part) => part[view])));
      }
    return pooled;
  }
}

/** A view's components on the rows that the folds are aligned on. A row's place is its key. */
async function probeOf(layers: Layer[], view: ViewIndex, features: Features, gate: Gate): Promise<Matrix> {
  const [parts, keys]: [Matrix[], number[]] = [[], []];
  for (const split of SPLITS) {
    const inSplit = features.data.details?.rows[split]?.keys ?? [];
    const rows = [...inSplit.keys()].filter((row) => inSplit[row] < PROBE_KEYS);
    parts.push(await encode(layers, rows, (chunk) => features.rows(split, view, chunk), gate));
    keys.push(...rows.map((row) => inSplit[row]));
  }
  const places = Array.from({ length: PROBE_KEYS }, (_, key) => keys.indexOf(key) + 1);
  return pickRows(stacked([zeros(1, parts[0].cols), ...parts]), places);
}
