/** The rows of the table of features, for the page and for the report. */
import type { Loadings } from "../../analysis/features/loadings";
import { strongestCount, type StableFeature } from "../../analysis/features/tally";
import type { FeatureFindings } from "../../analysis/features/which-features";
import { fixed, formatCount, joinedByAnd, joinedByOr } from "../../common/format";
import type { ViewIndex, Views } from "../../common/views";
import { at } from "../../math/matrix";
import { OFTEN } from "./stability-words";

export interface FeatureRow extends Partial<Omit<StableFeature, "feature" | "loading">> {
  name: string;
  view: ViewIndex;
  /** Its place among its view's features. */
  place: number;
  loading: number;
  /** For a linear method. */
  weight?: number;
  /** Whether a method that selects features has kept it. */
  kept?: boolean;
  /** The fall in the held-out correlation when it is shuffled. */
  fall?: number;
}

export interface FeatureFacts extends FeatureFindings {
  meaning: Loadings;
  kept?: Views<number[][]>;
}

/** Each view's features, with those that matter most to the component first. */
export function featureRows(
  { meaning: { names, loadings, weights }, kept, stability, importance }: FeatureFacts,
  component: number,
): Views<FeatureRow[]> {
  return names.map((viewNames, view) => {
    const listed = new Map(stability?.lists[view][component].map((each) => [each.feature, each]));
    const chosen = kept && new Set(kept[view][component]);
    const rank = ({ fall, kept, loading }: FeatureRow) => fall ?? Number(kept ?? 0) + Math.abs(loading);
    return viewNames
      .map((name, place) => ({
        ...listed.get(name),
        name,
        view,
        place,
        loading: at(loadings[view], place, component),
        weight: weights && at(weights[view], place, component),
        kept: chosen?.has(place),
        fall: importance && at(importance.falls[view], place, component),
      }))
      .sort((a, b) => rank(b) - rank(a));
  });
}

export const isStable = ({ selected = 0 }: FeatureRow) => selected >= OFTEN;

export interface FeatureColumn {
  title: string;
  cell(row: FeatureRow): string;
  /** What a table that is sorted by the column puts first. */
  rank(row: FeatureRow): number;
}

/** The columns that these facts can fill. */
export function featureColumns({ kept, stability, importance }: FeatureFacts): FeatureColumn[] {
  const columns: (FeatureColumn | undefined)[] = [
    importance && { title: "Importance", cell: ({ fall }) => fixed(fall!, 3), rank: ({ fall }) => fall! },
    kept && {
      title: "Weight",
      cell: (row) => (row.kept ? fixed(row.weight!, 2) : "–"),
      rank: ({ weight }) => Math.abs(weight!),
    },
    { title: "Loading", cell: ({ loading }) => fixed(loading, 2), rank: ({ loading }) => Math.abs(loading) },
    stability && {
      title: "95% interval",
      cell: ({ low, high }) => (low === undefined ? "–" : `${fixed(low, 2)} to ${fixed(high!, 2)}`),
      rank: ({ low = -1, high = 1 }) => Math.max(low, -high),
    },
    stability && {
      title: kept ? "Kept in refits" : "Strong in refits",
      cell: ({ selected }) => (selected === undefined ? "–" : `${Math.round(100 * selected)}%`),
      rank: ({ selected = -1 }) => selected,
    },
  ];
  return columns.filter((each) => each !== undefined);
}

export function explainColumns({ meaning, kept, stability, importance }: FeatureFacts): string {
  const counts = meaning.names.map(({ length }) => strongestCount(length));
  const strongest =
    new Set(counts).size === 1
      ? counts[0]
      : joinedByOr(counts.map((count, view) => `${count} of ${meaning.viewNames[view]}`));
  return [
    kept && "A feature with no weight was not kept.",
    "A loading is a feature's correlation with its view's component, on training rows.",
    importance &&
      `Importance is the fall in the component's correlation on ${formatCount(importance.rows)} ${importance.on} rows when the feature is shuffled${importance.shuffles > 1 ? `, as the mean of ${importance.shuffles} shuffles` : ""}. Features that stand in for each other each get less of it.`,
    stability &&
      `The model was fitted again ${stability.refits} times, each time to a random half of ${formatCount(stability.rows)} rows from all the splits. The interval holds 95% of those fits' loadings, and the run's own. The last column is the share of them ${kept ? "that kept the feature" : `in which it was among the strongest ${strongest}`}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** A loading below this says that a straight line through the feature explains little of the component. */
const SLIGHT_LOADING = 0.2;

/** What importance shows and loadings miss, in a sentence. */
export function describeImportance(
  rows: Views<FeatureRow[]>,
  component: number,
  viewNames: Views<string>,
): string {
  const most = Math.max(...rows.map(([first]) => first.fall!));
  const leading = rows
    .flat()
    .filter(({ fall }) => fall! >= Math.max(0.03, most / 3))
    .sort((a, b) => b.fall! - a.fall!)
    .slice(0, 6);
  const names = (some: FeatureRow[]) =>
    joinedByAnd(some.map(({ name, view }) => `${name} (${viewNames[view]})`));
  const hidden = leading.filter(({ loading }) => Math.abs(loading) < SLIGHT_LOADING);
  if (leading.length === 0)
    return `No single feature matters much to component ${component + 1}: shuffling any one lowers its correlation by less than 0.03.`;
  return `Component ${component + 1} depends most on ${names(leading)}.${hidden.length > 0 ? ` Loadings would miss ${names(hidden)}. Such a feature acts through a bend, or else cancels another feature's noise, and its curve shows which.` : ""}`;
}
