/** A few rows or cells that lie so far out that they decide a variance or a correlation, and codes for missing. */
import { type Question, question } from "../../common/diagnostics";
import { listed } from "../../common/format";
import { mapPair, type ViewIndex, VIEWS } from "../../common/pair";
import { sum } from "../../math/matrix";
import { clamp, largest } from "../../math/statistics";
import { extended, quoteName, splitList } from "../columns/column-lists";
import type { DataOptions } from "../options";
import type { Samples } from "../samples/samples";

const MOST_WILD = 10;
/** A wild value is at least this many times as far out as every ordinary one. In both views at once, less will do. */
const GAPS = { cell: 4, row: 3, bothViews: 2 };
const CODE = /^-?(9{2,}(\.9+)?|9{2,}[78]|8{3,}|7{3,})$|^-9$/;
const SAMPLE = 501;
const BLOCK = 8;

interface Wild {
  pair: number;
  /** Where it is, if it is a single cell. */
  cell?: string;
}

export function outlierQueries(samples: Samples, options: DataOptions): Question[] {
  if (splitList(options.accept).includes("outliers")) return [];
  const codes = new Map<number, string[]>();
  const wild: Wild[] = [];
  const lengths = mapPair(VIEWS, (view) => scan(samples, view, options, codes, wild));
  const keep = { accept: extended(options.accept, "outliers") };
  if (codes.size > 0) {
    const values = [...codes.keys()].map(String);
    const wording = `The value ${values.join(" or ")} stands far from all the others in ${listed([...new Set([...codes.values()].flat())])}, and is taken as a measurement.`;
    const answers = [
      {
        label: "Yes, it means missing",
        choices: { "missing-values": extended(options["missing-values"], ...values) },
      },
      { label: "No, it is real", choices: keep },
    ];
    return [
      question("missing-code", {
        particulars: { values },
        wording,
        question: "Is it a code for a missing value?",
        answers,
      }),
    ];
  }

  const inBoth = farOut(
    lengths[0].map((length, pair) => Math.min(length, lengths[1][pair])),
    GAPS.bothViews,
  );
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
  const answers = [leaveOut, { label: one ? "No, keep it" : "No, keep them", choices: keep }];
  const asked = one ? "Is it a mistake?" : "Are they mistakes?";
  return [question("outliers", { particulars: { ids }, wording, question: asked, answers })];
}

/** Adds to `codes` and `wild`, and returns each pair's distance from the middle of the view, in typical deviations. */
function scan(
  samples: Samples,
  view: ViewIndex,
  options: DataOptions,
  codes: Map<number, string[]>,
  wild: Wild[],
): Float64Array {
  const [names, squares] = [samples.featureNames[view], new Float64Array(samples.count)];
  if (samples.table(view).image) return squares;
  const columns = Array.from({ length: BLOCK }, () => new Float64Array(samples.count));
  // Among many features, one long tail is to be expected.
  const cellGap = GAPS.cell + Math.log10(names.length) ** 2;
  for (let first = 0; first < names.length; first += BLOCK) {
    const indices = Array.from({ length: Math.min(BLOCK, names.length - first) }, (_, j) => first + j);
    samples.features(view, indices, columns);
    for (const [j, index] of indices.entries()) {
      const column = columns[j];
      const code = codeIn(column);
      if (code !== undefined) codes.set(code, [...(codes.get(code) ?? []), names[index]]);
      if (options.transform[view] === "log1p") column.set(column.map(Math.log1p));
      if (!toDistances(column)) continue;
      for (let pair = 0; pair < column.length; pair++) squares[pair] += column[pair] ** 2;
      for (const pair of farOut(column, cellGap)) wild.push({ pair, cell: samples.place(view, index, pair) });
    }
  }
  return squares.map((each) => Math.sqrt(each / names.length));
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

/** An end of the column that is all nines or the like, and lies further from the rest than they spread. */
function codeIn(column: Float64Array): number | undefined {
  const range = (but: number[]) => {
    let [least, most] = [Infinity, -Infinity];
    for (let i = 0; i < column.length; i++) {
      if (but.length > 0 && but.includes(column[i])) continue;
      if (column[i] < least) least = column[i];
      if (column[i] > most) most = column[i];
    }
    return [least, most];
  };
  const ends = range([]).filter((end) => CODE.test(String(Number(end.toPrecision(7)))));
  if (ends.length === 0) return undefined;
  const [least, most] = range(ends);
  // Beside values that are never negative, a negative code stands out however widely they spread.
  const stands = (end: number) => Math.max(least - end, end - most) > most - least || (end < 0 && least >= 0);
  return ends.filter((end) => most > least && stands(end)).map((end) => Number(end.toPrecision(7)))[0];
}
