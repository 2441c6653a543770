/** A few rows or cells that lie so far out that they decide a variance or a correlation. */
import { type Question, question } from "../../common/diagnostics";
import { listed } from "../../common/format";
import { type ViewIndex, type Views, eachPair } from "../../common/views";
import { sum } from "../../math/matrix";
import { clamp, largest } from "../../math/statistics";
import { accepting, isAccepted } from "../accept";
import { extended, quoteName } from "../columns/column-lists";
import type { DataOptions } from "../options";
import { logInPlace } from "../preprocessing/column-moments";
import { takesLogarithm } from "../preprocessing/preprocessor";
import type { Samples } from "../samples/samples";
import type { Profile } from "./profile";

const MOST_WILD = 10;
/** A wild value is at least this many times as far out as every ordinary one. In both views at once, less will do. */
const GAPS = { cell: 4, row: 3, bothViews: 2 };
const SAMPLE = 501;

interface Wild {
  pair: number;
  /** Where it is, if it is a single cell. */
  cell?: string;
}

export function outlierQueries(
  samples: Samples,
  kept: Views<number[]>,
  profiles: Views<Profile>,
  options: DataOptions,
): Question[] {
  if (isAccepted(options, "outliers")) return [];
  const wild: Wild[] = [];
  const lengths = samples.views.map((view) => {
    const transform = options.transform[view];
    // Ranks leave nothing far out, and amounts are judged by their logarithms, since a long tail is their nature.
    const judged = transform === "rank-normal" || samples.table(view).image ? [] : kept[view];
    return scan(samples, view, judged, takesLogarithm(transform) || Boolean(profiles[view].amounts), wild);
  });
  const inBoth = eachPair(lengths)
    .map(([first, second]) => first.map((length, pair) => Math.min(length, second[pair])))
    .flatMap((nearer) => farOut(nearer, GAPS.bothViews));
  const rows = [...lengths.flatMap((ofView) => farOut(ofView, GAPS.row)), ...inBoth];
  const pairs = [...new Set([...rows, ...wild.map(({ pair }) => pair)])];
  if (pairs.length === 0) return [];
  const all = samples.ids();
  const ids = pairs.map((pair) => all[pair]);
  // A row that is wild throughout has no one cell to blame.
  const cell = wild.find(({ pair }) => wild.filter((each) => each.pair === pair).length === 1)?.cell;
  const one = ids.length === 1;
  const leaveOut = {
    label: one ? "Yes, leave it out" : "Yes, leave them out",
    choices: { "drop-rows": extended(options["drop-rows"], ...ids.map(quoteName)) },
  };
  const wording = `${one ? "One sample lies" : `${ids.length} samples lie`} so far out as to decide a variance or a correlation: ${listed(ids)}.${cell ? ` See ${cell}.` : ""}`;
  const answers = [leaveOut, accepting(options, "outliers", one ? "No, keep it" : "No, keep them")];
  const asked = one ? "Is it a mistake?" : "Are they mistakes?";
  return [question("outliers", { particulars: { ids }, wording, question: asked, answers })];
}

/** Adds to `wild`, and returns each pair's distance from the middle of the view, in typical deviations. */
function scan(
  samples: Samples,
  view: ViewIndex,
  indices: number[],
  logged: boolean,
  wild: Wild[],
): Float64Array {
  const squares = new Float64Array(samples.count);
  // Among many features, one long tail is to be expected.
  const cellGap = GAPS.cell + Math.log10(indices.length) ** 2;
  for (const [index, column] of samples.columns(view, indices)) {
    if (logged) logInPlace(column);
    if (!toDistances(column)) continue;
    for (let pair = 0; pair < column.length; pair++) squares[pair] += column[pair] ** 2;
    for (const pair of farOut(column, cellGap)) wild.push({ pair, cell: samples.place(view, index, pair) });
  }
  return squares.map((each) => Math.sqrt(each / indices.length) || 0);
}

/** Replaces each value by its distance from the median, in median distances. False for a column that is mostly one value. */
function toDistances(column: Float64Array): boolean {
  const step = Math.max(1, column.length / SAMPLE);
  const some = Float64Array.from(
    { length: Math.min(SAMPLE, column.length) },
    (_, i) => column[Math.floor(i * step)],
  ).filter(Number.isFinite);
  const median = (values: Float64Array) => values.sort()[values.length >> 1];
  const middle = median(some);
  const typical = median(some.map((value) => Math.abs(value - middle)));
  if (!(typical > 0)) return false;
  for (let i = 0; i < column.length; i++) column[i] = Math.abs(column[i] - middle) / typical || 0;
  return true;
}

/** The few largest distances, if a wide gap parts them from the rest and they hold a good share of the squares. */
function farOut(distances: Float64Array, gap: number): number[] {
  const most = clamp(Math.floor(distances.length / 20), 1, MOST_WILD);
  const top = largest(distances, most + 1);
  const count =
    top.findLastIndex(
      (pair, i) =>
        i + 1 < top.length && distances[top[i + 1]] > 0 && distances[pair] > gap * distances[top[i + 1]],
    ) + 1;
  const found = top.slice(0, count);
  if (count === 0 || distances.length < 15) return [];
  return sum(found.map((pair) => distances[pair] ** 2)) > sum(distances.map((each) => each ** 2)) / 10
    ? found
    : [];
}
