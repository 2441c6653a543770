/** What a user's data implies for a run: defaults that fit its size, and cautions. */
import { aside, note, warning, type Diagnostic } from "../common/diagnostics";
import { formatCount } from "../common/format";
import { Gate } from "../common/gate";
import { reachedByTwo } from "../common/views";
import { splitList } from "../data/columns/column-lists";
import { meanVariance, shapeOf, type DataShape } from "../data/dataset";
import { fingerprintsOf, type Fingerprints } from "../data/fingerprints";
import { withOutcomeView } from "../data/outcome-view";
import type { Prepared } from "../data/prepare";
import { builtInOf } from "../data/sets/registry";
import { sum } from "../math/matrix";
import { clamp } from "../math/statistics";
import { FEW_ROWS } from "../methods/method";
import { METHOD_NAMES, METHODS, usualMethodFor, type MethodName } from "../methods/registry";
import { resolve, textOf, type Choices, type Recipe } from "./choices";
import type { SettingName, Settings } from "./settings-table";

/** All that is known of a user's prepared data, but for its rows. */
export interface DataSummary extends Fingerprints, Omit<Prepared, "data" | "trainGroups"> {
  /** Whether the rows may be taken as independent, as Wilks' test takes them. */
  independent: boolean;
  /** As the models see it. */
  shape: DataShape;
  recordings: boolean;
  defaults: Choices;
  recipes: Recipe[];
  /** The defaults that took a search, each with a sentence that says so. */
  searched: { texts: Choices; note: string }[];
}

/** `maySearch` says for which methods a default is worth a search. */
export async function summarise(
  { data, trainGroups, ...known }: Prepared,
  maySearch: (method: MethodName) => boolean,
  gate: Gate,
): Promise<DataSummary> {
  const shape = shapeOf(data);
  const rows = shape.rows.train;
  const classical = !data.dev && !data.test && sum(shape.features) < rows - 1;
  const k = clamp(
    shape.outcome?.directions ?? (classical ? 50 : Math.floor(Math.sqrt(rows) / 2)),
    1,
    Math.min(50, reachedByTwo(shape.features)),
  );
  const variances = data.train.map(meanVariance);
  const guided = data.details?.outcome && withOutcomeView(data).train;
  const facts = {
    shape,
    train: guided ?? data.train,
    groups: trainGroups,
    variances,
    k,
    classical,
    gate,
    scaledTables: known.scaledTables,
  };
  const summary: DataSummary = {
    ...known,
    shape,
    recordings: data.details?.views[0].preprocessor?.recordings ?? false,
    // A few copies among many rows are no reason to distrust it.
    independent: !data.details?.design?.time && new Set(trainGroups).size > 0.95 * trainGroups.length,
    ...fingerprintsOf(data),
    defaults: { method: usualMethodFor(facts), k: String(k) },
    recipes: [],
    searched: [],
  };
  for (const method of METHOD_NAMES) {
    const {
      texts = {},
      searched,
      recipes = [],
    } = (await METHODS[method].defaults?.(facts, maySearch(method))) ?? {};
    Object.assign(summary.defaults, texts);
    summary.recipes.push(...recipes);
    if (searched) summary.searched.push({ texts, note: searched });
  }
  return summary;
}

/** The data's diagnostics, and those that depend on the model too. A model that is `crossValidated` has held-out scores, although it fits every row. */
export function diagnosticsFor(
  summary: DataSummary | undefined,
  choices: Choices,
  crossValidated = false,
): Diagnostic[] {
  const { settings, chosenBy } = resolve(choices, summary);
  if (!summary) return builtInDiagnostics(settings);
  const [found, { train, dev, test }] = [[...summary.diagnostics], summary.shape.rows];
  const holdsOut = dev + test > 0 || crossValidated;
  const [method, ridges] = [METHODS[settings.method], textOf(settings, "ridge")];
  for (const { texts, note: said } of summary.searched)
    if (Object.keys(texts).every((name) => chosenBy[name as SettingName] === "data"))
      found.push(aside("chosen-setting", { settings: texts }, said));
  if (train < FEW_ROWS && (method.network || holdsOut))
    found.push(
      (method.network ? note : aside)(
        "few-rows",
        { rows: train },
        `With ${train} training rows, a deep model is unlikely to help: it has far more weights than rows, and mostly learns their noise.`,
      ),
    );
  if (!summary.independent && ridges === "0")
    found.push(
      warning(
        "wilks-dependent-rows",
        {},
        "Wilks' test assumes independent rows, and these come in groups or in time order. Its p-values are too small. Go by the verdict, which allows for that. If there is none, hold some rows out.",
      ),
    );
  if (splitList(settings.accept).includes("outliers") && ridges === "0")
    found.push(
      warning(
        "wilks-outliers",
        {},
        "Wilks' test assumes normal rows, and the outliers that you kept can decide it. The verdict uses ranks, and allows for them.",
      ),
    );
  if (train < FEW_ROWS && dev + test > 0 && settings.folds === 1 && !crossValidated)
    found.push(
      aside(
        "few-held-out-rows",
        {},
        "So few held-out rows give a noisy score. Folds, such as 5, give a steadier one.",
      ),
    );
  if (summary.shape.outcome && !holdsOut)
    found.push(
      warning(
        "guided-untested",
        {},
        "A fit that an outcome guides separates its training rows whatever the data, and no row is held out. Nothing here shows that it can predict. Use folds, which score every row and then fit them all.",
      ),
    );
  const features = sum(summary.features);
  if (features < train) return found;
  const crowded = `The views have ${formatCount(features)} features and only ${formatCount(train)} training rows.`;
  const effect = ridges.split("/").includes("0")
    ? "With no ridge, training correlations of 1 arise from any data, and mean nothing."
    : `${method.ridge ? "A ridge is applied, since without one any data gives training correlations of 1." : "Any data would then give high training correlations."} Trust only held-out scores.`;
  const caution = warning("more-features-than-rows", { features, rows: train }, `${crowded} ${effect}`);
  // The page leads with held-out scores, so it has to say this only where there are none, or no ridge.
  return [...found, { ...caution, aside: holdsOut && !ridges.split("/").includes("0") }];
}

export function builtInDiagnostics(settings: Settings): Diagnostic[] {
  return [builtInOf(settings)?.note ?? []].flat().map((said) => note("built-in-data", {}, said));
}
