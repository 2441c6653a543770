/** Rows and columns that only sum up the others. Their values prove that, and a name alone does not. */
import { sum } from "../../math/matrix";
import { mean } from "../../math/statistics";

export const SUMMARY =
  /^(grand )?(totals?|sum|mean|average|avg|median|sd|st(d|dev|d\.? dev)|standard deviation|sem|variance|min(imum)?|max(imum)?|count)\W*$/i;

/** Rows or columns, each with `width` cells. A cell that is no number is NaN. */
export interface Lines {
  width: number;
  cell(line: number, place: number): number;
  name(line: number): string | undefined;
}

const MOST_SUMMARIES = 10;
const sorted = (values: number[]) => Float64Array.from(values).sort();
const variance = (values: number[], less: number) => {
  const middle = mean(values);
  return sum(values.map((value) => (value - middle) ** 2)) / (values.length - less);
};

/** A sample can hardly come by these in several exact figures. */
const TELLING = [
  mean,
  ...[0, 1].flatMap((less) => [
    (values: number[]) => variance(values, less),
    (values: number[]) => Math.sqrt(variance(values, less)),
  ]),
];
/** A sample can well be the middle one or the largest, so these need the name too. */
const COMMON = [
  (values: number[]) =>
    mean([...sorted(values).subarray((values.length - 1) >> 1, (values.length >> 1) + 1)]),
  (values: number[]) => sorted(values)[0],
  (values: number[]) => sorted(values).at(-1)!,
  (values: number[]) => values.length,
  (values: number[]) => Math.sqrt(variance(values, 1) / values.length),
];

const decimalsOf = (value: number) => /\.(\d+)$/.exec(String(value))?.[1].length ?? 0;

export function isSummaryOf({ width, cell, name }: Lines, line: number, others: number[]): boolean {
  const places = [...Array(width).keys()].filter((place) => !Number.isNaN(cell(line, place)));
  const values = places.map((place) => cell(line, place));
  // The line is rounded, and so were the cells that it was worked out from.
  const step = 10 ** -values.reduce((most, value) => Math.max(most, decimalsOf(value)), 0);
  const holds = (statistic: (values: number[]) => number, slack: number) =>
    places.every((place, j) => {
      const column = others.map((other) => cell(other, place)).filter((value) => !Number.isNaN(value));
      return (
        Math.abs((column.length > 0 ? statistic(column) : 0) - values[j]) <=
        slack + 1e-9 * Math.abs(values[j])
      );
    });
  const [named, distinct] = [SUMMARY.test(name(line) ?? ""), new Set(values).size];
  if (others.length < 2 || distinct < (named ? 1 : 3)) return false;
  const telling = named ? [...TELLING, ...COMMON] : step < 0.1 ? TELLING : [];
  return (
    holds(sum, step < 1 ? step * Math.sqrt(others.length) : 0) ||
    telling.some((statistic) => holds(statistic, step * (step < 1 ? 1 : 0.5)))
  );
}

/** The lines at the end that each sum up all those before them. */
export function closingSummaries(lines: Lines, all: number[]): number[] {
  for (let count = Math.min(MOST_SUMMARIES, all.length - 2); count > 0; count--) {
    const [body, block] = [all.slice(0, -count), all.slice(-count)];
    if (block.every((line) => isSummaryOf(lines, line, body))) return block;
  }
  return [];
}
