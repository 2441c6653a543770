import type { Views } from "../common/views";
import { at, matrixOf, type Matrix } from "../math/matrix";
import type { Dataset } from "./dataset";
import { outcomeColumns } from "./outcome";
import type { Preprocessor } from "./preprocessing/preprocessor";
import { fitScaling, spreadsOf } from "./scaling";
import { mapSplits, type BySplit, type View } from "./views";

/** The data set with its outcome as the last view, of variance 1 on the training rows. A class that those lack has no column. */
export function withOutcomeView(data: Dataset): Dataset {
  const details = data.details!;
  const outcome = details.outcome!;
  if (outcome.isView) return data;
  const columns = mapSplits(outcome.values, (values) => outcomeColumns(outcome, values));
  const view = { ...columns.train, unit: 1 };
  const scaling = fitScaling(view);
  const spreads = spreadsOf({ view, scaling });
  const kept = [...spreads.keys()].filter((j) => spreads[j] > 0);
  function standardised(given: Matrix): View {
    const entry = (i: number, j: number) =>
      (at(given, i, kept[j]) - scaling.mean[kept[j]]) / spreads[kept[j]];
    return { ...matrixOf(given.rows, kept.length, entry), unit: 1 };
  }
  const appended = (views: BySplit<Views<View>>) =>
    mapSplits(views, (measured, split) => [...measured, standardised(columns[split]!)]);
  const preprocessor: Preprocessor = {
    table: "metadata",
    ids: [],
    transform: "none",
    positions: kept,
    names: kept.map((j) => outcome.classes?.[j] ?? outcome.name),
    mean: Float64Array.from(kept, (j) => scaling.mean[j]),
    factor: Float64Array.from(kept, (j) => 1 / spreads[j]),
  };
  const count = data.train.length;
  return {
    ...appended(data),
    details: {
      ...details,
      outcome: { ...outcome, isView: true },
      views: [...details.views, { preprocessor }],
      whole: details.whole && appended(details.whole),
      names: details.names && [...details.names, outcome.name],
      keys: details.keys && (details.keys.length > count ? details.keys : [...details.keys, "metadata"]),
    },
  };
}
