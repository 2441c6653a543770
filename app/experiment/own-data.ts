/** What a user's data implies for a run: defaults that fit its size, and cautions. */
import { formatCount, toTwoDigits } from "../common/format";
import { mapPair } from "../common/pair";
import { type DataShape, type Dataset, SPLITS, shapeOf } from "../data/dataset";
import type { Remarks } from "../data/own/options";
import type { Prepared } from "../data/own/prepare";
import { chooseRidge, meanVariance } from "../models/choose-ridge";
import { type Choices, formatSetting } from "./settings";
import type { Settings } from "./settings-table";

/** All that is known of a user's prepared data, but for its rows. */
export interface OwnSummary extends Remarks, Pick<Prepared, "features" | "dropped" | "availableRows"> {
  /** As the models see it. */
  shape: DataShape;
  recordings: boolean;
  /** Changes with any value or split, so that a saved run can know its data again. */
  fingerprint: number;
  defaults: Choices;
  ridgeWasSearched: boolean;
}

export const SIMULATED = "This speech is simulated. Its scores are not a reproduction of the paper's.";

/** With fewer training rows, a network mostly learns their noise. */
const FEW_ROWS = 500;
/** With this many rows for each feature, a token ridge is enough. */
const AMPLE_ROWS_PER_FEATURE = 20;

const clamp = (value: number, least: number, most: number) => Math.min(most, Math.max(least, value));

function fingerprintOf(data: Dataset): number {
  let total = 0;
  for (const { values } of SPLITS.flatMap((split) => data[split] ?? []))
    for (let i = 0; i < values.length; i++) total += values[i] * (((i * 0.618034) % 1) - 0.5);
  return total;
}

/** Engines round log1p differently, so the last digits do not count. */
export function sameFingerprint(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-6 * (1 + Math.abs(a));
}

export function summarise(
  { data, trainGroups, ...known }: Prepared,
  { searchRidge = true } = {},
): OwnSummary {
  const shape = shapeOf(data);
  const rows = shape.rows.train;
  const dimensions = shape.features[0] + shape.features[1];
  const classical = !data.dev && !data.test && dimensions < rows - 1;
  const k = clamp(classical ? 50 : Math.floor(Math.sqrt(rows) / 2), 1, Math.min(50, ...shape.features));
  const variances = mapPair(data.train, meanVariance);
  const ridgeWasSearched =
    searchRidge && !classical && rows < Math.max(FEW_ROWS, AMPLE_ROWS_PER_FEATURE * dimensions);
  const ridge = ridgeWasSearched
    ? chooseRidge(data.train, trainGroups, k)
    : mapPair(variances, (variance) => (classical ? 0 : toTwoDigits(1e-4 * variance)));
  const defaults = {
    method: rows < FEW_ROWS || classical ? "cca" : "dcca",
    k,
    hidden: rows < 2000 ? 32 : rows < 20_000 ? 128 : 256,
    ridge: 0.001,
    "linear-ridge": formatSetting(
      "ridge",
      mapPair(ridge, (each) => Math.min(each, 1e6)),
    ),
    "weight-decay": toTwoDigits(clamp(20 / rows, 1e-4, 0.1)),
    gain: toTwoDigits(clamp(1 / Math.sqrt(Math.max(...variances)), 0.001, 3)),
    iterations: 200,
    patience: 30,
  };
  return {
    ...known,
    shape,
    recordings: data.details?.views[0].preparation?.recordings ?? false,
    fingerprint: fingerprintOf(data),
    ridgeWasSearched,
    defaults: Object.fromEntries(Object.entries(defaults).map(([name, value]) => [name, String(value)])),
  };
}

/** The data's own remarks, and those that depend on the model too. */
export function remarksFor(own: OwnSummary | undefined, settings: Settings): Remarks {
  if (!own) return { notes: settings.dataset === "simulated-speech" ? [SIMULATED] : [], warnings: [] };
  const [notes, warnings] = [[...own.notes], [...own.warnings]];
  const { "linear-ridge": ridge, method } = settings;
  const searched = own.defaults["linear-ridge"];
  const { train, dev, test } = own.shape.rows;
  if (own.ridgeWasSearched && formatSetting("ridge", ridge) === searched) {
    notes.push(`Linear CCA's ridge, ${searched}, scored best on held-out training rows.`);
  }
  if (train < FEW_ROWS && (method === "dcca" || dev + test > 0)) {
    notes.push(
      `With ${train} training rows, a deep model is unlikely to help: it has far more weights than rows, and mostly learns their noise.`,
    );
  }
  const total = own.features[0] + own.features[1];
  if (train < FEW_ROWS && dev + test > 0 && settings.folds === 1)
    notes.push("So few held-out rows give a noisy score. Folds, such as 5, give a steadier one.");
  if (total >= train) {
    const crowded = `The views have ${formatCount(total)} features and only ${formatCount(train)} training rows.`;
    warnings.push(
      method === "cca" && Math.min(...ridge) === 0
        ? `${crowded} With no ridge, training correlations of 1 arise from any data, and mean nothing.`
        : `${crowded} A ridge is applied, since without one any data gives training correlations of 1. Trust only held-out scores.`,
    );
  }
  return { notes, warnings };
}
