/** Components of rows that the models did not train on. */
import type { Gate } from "../common/gate";
import { mapInTurn, type ViewIndex, type Views } from "../common/views";
import type { Features } from "../data/features";
import { SPLITS, type SplitName } from "../data/views";
import { plus, type Matrix } from "../math/matrix";
import type { MethodName } from "../methods/registry";
import { encode, type Layer } from "../models/encoder";
import { stackedViews } from "../models/scores";
import { componentsOf } from "../run/components";
import type { Fit } from "../run/run-state";
import { withTiesRestored } from "../statistics/ranks";
import type { Standing } from "../statistics/re-pairing";
import type { OutcomeGuesses } from "./prediction/guesses";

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
  /** For a guided run. */
  guesses?: OutcomeGuesses;
}

/** More rows than this would barely narrow an interval, and would keep the user waiting. */
export const MOST_JUDGED_ROWS = 10_000;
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
    components: stackedViews(parts),
  };
}

export async function scoreRows(
  fit: Fit,
  features: Features,
  split: SplitName,
  rows: number[],
  gate: Gate,
): Promise<Scored> {
  const scored: Scored = { samples: samplesOf(features, split, rows), components: {}, unadjusted: {} };
  for (const [method, layers] of Object.entries(fit.encoders) as [MethodName, Views<Layer[]>][]) {
    scored.components[method] = await componentsOf(layers, features, split, rows, gate);
    if (!features.data.details?.design?.terms.cols) continue;
    const restored = (view: ViewIndex, chunk: number[]) =>
      plus(features.rows(split, view, chunk), features.explained(split, view, chunk)!);
    scored.unadjusted[method] = await mapInTurn(layers, async (encoder, view) =>
      withTiesRestored(await encode(encoder, rows, (chunk) => restored(view, chunk), gate)),
    );
  }
  if (features.outcome) {
    const { guessOutcome } = await import("./prediction/outcome-guesses");
    scored.guesses = await guessOutcome(fit, features, split, rows, scored, gate);
  }
  return scored;
}
