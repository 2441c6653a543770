/** What a user's data implies for a run: defaults that fit its size, and cautions. */
import { formatCount } from "../common/format";
import { mapPair } from "../common/pair";
import { type Dataset, type DataShape, meanVariance, shapeOf } from "../data/dataset";
import { splitList } from "../data/columns/column-lists";
import type { Remarks } from "../data/options";
import type { Prepared } from "../data/prepare";
import { builtInOf } from "../data/sets/registry";
import { SPLITS } from "../data/views";
import { sum } from "../math/matrix";
import { clamp } from "../math/statistics";
import { FEW_ROWS } from "../methods/method";
import { METHOD_NAMES, type MethodName, METHODS, usualMethodFor } from "../methods/registry";
import { type Choices, type Recipe, textOf } from "./choices";
import type { SettingName, Settings } from "./settings-table";

/** All that is known of a user's prepared data, but for its rows. */
export interface DataSummary
  extends Remarks, Pick<Prepared, "features" | "dropped" | "availableRows" | "queries"> {
  /** Whether the rows may be taken as independent, as Wilks' test takes them. */
  independent: boolean;
  /** As the models see it. */
  shape: DataShape;
  recordings: boolean;
  /** Changes with any value or split, so that a saved run can know its data again. */
  fingerprint: number;
  defaults: Choices;
  recipes: Recipe[];
  /** The defaults that took a search, each with a sentence that says so. */
  searched: { texts: Choices; note: string }[];
}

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

/** `maySearch` says for which methods a default is worth a search. */
export async function summarise(
  { data, trainGroups, ...known }: Prepared,
  maySearch: (method: MethodName) => boolean,
): Promise<DataSummary> {
  const shape = shapeOf(data);
  const rows = shape.rows.train;
  const classical = !data.dev && !data.test && sum(shape.features) < rows - 1;
  const k = clamp(classical ? 50 : Math.floor(Math.sqrt(rows) / 2), 1, Math.min(50, ...shape.features));
  const variances = mapPair(data.train, meanVariance);
  const facts = { shape, train: data.train, groups: trainGroups, variances, k, classical };
  const summary: DataSummary = {
    ...known,
    shape,
    recordings: data.details?.views[0].preparation?.recordings ?? false,
    // A few copies among many rows are no reason to distrust it.
    independent: !data.details?.design?.time && new Set(trainGroups).size > 0.95 * trainGroups.length,
    fingerprint: fingerprintOf(data),
    defaults: { method: usualMethodFor(facts), k: String(k) },
    recipes: [],
    searched: [],
  };
  for (const method of METHOD_NAMES) {
    const {
      texts = {},
      searched,
      recipe,
    } = (await METHODS[method].defaults?.(facts, maySearch(method))) ?? {};
    Object.assign(summary.defaults, texts);
    if (recipe) summary.recipes.push(recipe);
    if (searched) summary.searched.push({ texts, note: searched });
  }
  return summary;
}

/** The data's own remarks, and those that depend on the model too. */
export function remarksFor(summary: DataSummary | undefined, settings: Settings): Remarks {
  if (!summary) return { notes: [builtInOf(settings)?.note ?? []].flat(), warnings: [] };
  const [notes, warnings] = [[...summary.notes], [...summary.warnings]];
  const { train, dev, test } = summary.shape.rows;
  for (const { texts, note } of summary.searched)
    if (Object.entries(texts).every(([name, text]) => textOf(settings, name as SettingName) === text))
      notes.push(note);
  if (train < FEW_ROWS && (METHODS[settings.method].network || dev + test > 0)) {
    notes.push(
      `With ${train} training rows, a deep model is unlikely to help: it has far more weights than rows, and mostly learns their noise.`,
    );
  }
  if (!summary.independent && textOf(settings, "ridge") === "0")
    warnings.push(
      "Wilks' test assumes independent rows, and these come in groups or in time order. Its p-values are too small. Go by the verdict, which allows for that. If there is none, hold some rows out.",
    );
  if (splitList(settings.accept).includes("outliers") && textOf(settings, "ridge") === "0")
    warnings.push(
      "Wilks' test assumes normal rows, and the outliers that you kept can decide it. The verdict uses ranks, and allows for them.",
    );
  const total = summary.features[0] + summary.features[1];
  if (train < FEW_ROWS && dev + test > 0 && settings.folds === 1)
    notes.push("So few held-out rows give a noisy score. Folds, such as 5, give a steadier one.");
  if (total >= train) {
    const crowded = `The views have ${formatCount(total)} features and only ${formatCount(train)} training rows.`;
    warnings.push(
      textOf(settings, "ridge").split("/").includes("0")
        ? `${crowded} With no ridge, training correlations of 1 arise from any data, and mean nothing.`
        : `${crowded} ${METHODS[settings.method].ridge ? "A ridge is applied, since without one any data gives training correlations of 1." : "Any data would then give high training correlations."} Trust only held-out scores.`,
    );
  }
  return { notes, warnings };
}
