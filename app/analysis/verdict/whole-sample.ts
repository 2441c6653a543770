/** A small sample cannot spare rows for a test, so a method that is cheap to refit is judged on all of them. */
import { mapPair, type Pair, VIEWS } from "../../common/pair";
import type { Features } from "../../data/features";
import { type SplitName, SPLITS } from "../../data/views";
import { type Matrix, pickRows, stacked } from "../../math/matrix";
import type { Refit } from "../../methods/fitting";
import { type MethodName, METHODS } from "../../methods/registry";
import type { TestOptions } from "../../statistics/rank-test";
import { type FittedMethod, remember } from "../fitted-run";
import { componentsOf, type Sample, samplesOf } from "../held-out";

export type WholeRefit = Refit & { samples: Sample[] };

export function isRefitted(method: MethodName, features: Features): boolean {
  return Boolean(METHODS[method].refit && features.data.details?.design?.small);
}

export function refitOf(
  fitted: FittedMethod,
  pass: TestOptions["pass"] = () => fitted.gate.pass(),
): Promise<WholeRefit> {
  return remember(fitted, fitted.layers, "refit", () => refit(fitted, pass));
}

async function refit(
  { method, features, settings, layers, gate }: FittedMethod,
  pass: TestOptions["pass"],
): Promise<WholeRefit> {
  const [views, { terms, splitsDiffer }] = [features.whole, features.data.details!.design!.small!];
  const splits = SPLITS.filter((split) => views[split]);
  const all = (split: SplitName) => features.sample(split, Infinity);
  const samples = splits.flatMap((split) => samplesOf(features, split, all(split)));
  // Features that were picked for their spread on the training rows spread more there, in both views.
  const apart = (level: number, row: number) =>
    splitsDiffer ? 2 * level + Number(row >= features.count("train")) : level;
  const parts: Pair<Matrix>[] = [];
  for (const split of splits) parts.push(await componentsOf(layers, features, split, all(split), gate));
  const sample = {
    rows: samples.map(({ group, stratum, block }, row) => ({
      group,
      stratum: apart(stratum, row),
      block: apart(block, row),
    })),
    views: mapPair(VIEWS, (view) =>
      stacked(
        splits.map((split) => ({
          ...views[split]![view],
          values: Float64Array.from(views[split]![view].values),
        })),
      ),
    ),
    terms: pickRows(
      terms,
      samples.map(({ key }) => key),
    ),
    components: mapPair(VIEWS, (view) => stacked(parts.map((part) => part[view]))),
  };
  return { ...(await METHODS[method].refit!(sample, settings, pass)), samples };
}
