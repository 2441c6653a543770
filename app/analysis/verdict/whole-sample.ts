/** A small sample cannot spare rows for a test, so a method that is cheap to refit is judged on all of them. */
import { mapPair, VIEWS } from "../../common/pair";
import type { Features } from "../../data/features";
import { pickRows, stacked } from "../../math/matrix";
import type { Refit } from "../../methods/fitting";
import { type MethodName, METHODS } from "../../methods/registry";
import type { TestOptions } from "../../statistics/rank-test";
import { type FittedMethod, remember } from "../fitted-run";
import { acrossSplits, type Sample } from "../held-out";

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

async function refit(fitted: FittedMethod, pass: TestOptions["pass"]): Promise<WholeRefit> {
  const { method, features, settings } = fitted;
  const { terms, splitsDiffer } = features.data.details!.design!.small!;
  const { splits, samples, components } = await acrossSplits(fitted, () => Infinity);
  const keys = samples.map(({ key }) => key);
  // Features that were picked for their spread on the training rows spread more there, in both views.
  const apart = (level: number, row: number) =>
    splitsDiffer ? 2 * level + Number(row >= features.count("train")) : level;
  const sample = {
    rows: samples.map(({ group, stratum, block }, row) => ({
      group,
      stratum: apart(stratum, row),
      block: apart(block, row),
    })),
    views: mapPair(VIEWS, (view) =>
      stacked(splits.map(({ split, rows }) => pickRows(features.whole[split]![view], rows))),
    ),
    terms: pickRows(terms, keys),
    components,
  };
  return { ...(await METHODS[method].refit!(sample, settings, pass)), samples };
}
