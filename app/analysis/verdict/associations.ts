/** What else the components follow: each column that describes the samples. */
import { listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import { levelsOf } from "../../data/columns/sample-columns";
import type { DetailColumn } from "../../data/details";
import { SPLITS, type SplitName } from "../../data/views";
import { matrixOf, pickRows, sum } from "../../math/matrix";
import { transposeTimes } from "../../math/products";
import { largest } from "../../math/statistics";
import { sharedScore } from "../../models/scores";
import { sharesExplained } from "../../statistics/association";
import { rankScores } from "../../statistics/ranks";
import { cloudToShow } from "../clouds";
import { cached, fittedMethod, onUnseenRows } from "../fitted-run";
import { acrossSplits } from "../held-out";

export interface Association {
  column: string;
  kind: DetailColumn["kind"];
  /**
   * For each component, as the shared score of the views. For a number it is the rank correlation. For a category it is
   * the correlation ratio of the ranks, less what chance gives, from 0 to 1.
   */
  values: number[];
}

const MOST_ROWS = 2000;
/** A component is said to follow a column from this strength up. */
export const CLOSELY = 0.6;

/** The models never saw these columns, so rows of every split count, but for test rows while the run trains. A guided fit has seen the outcome, which they may follow, so it goes by its held-out rows. */
export const associationsOf = cached(async (fitted): Promise<Association[]> => {
  const { features, finished } = fitted;
  const count = (split: SplitName) => (finished || split !== "test" ? features.count(split) : 0);
  const total = sum(SPLITS.map(count));
  const columns = features.data.details?.design?.columns;
  if (columns?.length === 0 || (!columns && !features.data.details?.rows.train.labels)) return [];
  const run = features.outcome && onUnseenRows(fitted);
  const unseen = run && fittedMethod(run, fitted.method);
  if (features.outcome && !unseen) return [];
  const { samples, components } = await (unseen
    ? cloudToShow(unseen)
    : acrossSplits(fitted, (split) => Math.ceil((MOST_ROWS * count(split)) / total)));
  const shared = sharedScore(components.slice(0, features.measured.length));
  const described = columns?.map(({ name, kind, values }) => ({
    name,
    kind,
    cells: samples.map(({ key }) => values[key]),
  })) ?? [{ name: "label", kind: "category" as const, cells: levelsOf(samples.map(({ label }) => label)) }];
  return described.map(({ name, kind, cells }) => {
    const known = [...cells.keys()].filter((row) => !Number.isNaN(cells[row]));
    const scores = rankScores(pickRows(shared, known));
    const levels = () => grouped(known.keys(), (i) => cells[known[i]]);
    const values =
      kind === "number"
        ? [...transposeTimes(rankScores(matrixOf(known.length, 1, (i) => cells[known[i]])), scores).values]
        : sharesExplained(scores, levels()).map(({ share }) => Math.sqrt(share));
    return { column: name, kind, values };
  });
});

/** A sentence for each column that some component follows closely. It names one that stands above chance if it can. */
export function describeAssociations(associations: Association[], atChance: number[] = []): string[] {
  return associations.flatMap(({ column, values }) => {
    const close = largest(Float64Array.from(values, Math.abs), values.length).filter(
      (j) => Math.abs(values[j]) >= CLOSELY,
    );
    if (close.length === 0) return [];
    const j = close.find((each) => !atChance.includes(each)) ?? close[0];
    return `Component ${j + 1} follows ${listed([column])} closely (${values[j].toFixed(2)})${atChance.includes(j) ? ", but is at chance" : ""}.`;
  });
}
