/** Rows that are like the rows next to them, as in a time series. */
import { type Diagnostic, question, warning } from "../../common/diagnostics";
import { formatCount } from "../../common/format";
import { grouped } from "../../common/grouped";
import { bothViews, inTwoViews } from "../../common/views";
import { type Matrix, columnDots, dot, pickRows, rowOf, unitColumns } from "../../math/matrix";
import { largest } from "../../math/statistics";
import { largestByChance } from "../../statistics/association";
import { centredWithin, neighbourCorrelations } from "../../statistics/series";
import { bandsOf, levelsOf } from "../columns/sample-columns";
import type { Probes } from "./probes";

/** A weaker likeness than this barely changes what chance can do. */
const ALIKE = 0.25;
/** Rows that are sorted by a measured label are compared within this many bands of it. */
const BANDS = 20;
const FEWEST_JOINS = 6;

/** `known` holds levels that would explain a likeness, such as those of a subject whose rows stand together. */
export function neighboursAreAlike({ pairs, views }: Probes, known: number[][]): boolean {
  const rows = [...pairs.keys()];
  return inTwoViews(views, (view) => {
    const left = withoutLevels(view, pairs, known);
    const byChance = largestByChance(view.cols) / Math.sqrt(rows.length);
    return Math.max(...neighbourCorrelations(left, [rows])) > Math.max(ALIKE, byChance);
  });
}

export function orderQuery(probes: Probes, known: number[][]): Diagnostic | undefined {
  if (!neighboursAreAlike(probes, known)) return undefined;
  // A series keeps on changing. Rows that were sorted into two kinds change once.
  const step = largestStep(probes, known);
  const sides = Array.from({ length: probes.pairs.at(-1)! + 1 }, (_, pair) =>
    Number(pair >= probes.pairs[step]),
  );
  if (!neighboursAreAlike(probes, [...known, sides]))
    return warning(
      "two-kinds",
      { rows: step },
      `The first ${formatCount(step)} rows differ from the rest in ${bothViews(probes.views.length)}, so they may be sorted by something that is not in the files, such as a group or a batch. A link can follow from that alone. If you know what it is, add it to the sample details.`,
    );
  return question("row-order", {
    wording: `Neighbouring rows are alike in ${bothViews(probes.views.length)}, as they are in a time series. Unrelated series often look linked.`,
    question: "Are the rows in time order?",
    answers: [
      { label: "Yes, in time order", choices: { order: "time" } },
      { label: "No, only sorted", choices: { order: "none" } },
    ],
  });
}

/** The number of rows above the place at which the views' means change most. */
function largestStep({ pairs, views }: Probes, known: number[][]): number {
  const explained = new Float64Array(pairs.length);
  for (const view of views) {
    const [left, sums] = [unitColumns(withoutLevels(view, pairs, known)), new Float64Array(view.cols)];
    for (let above = 1; above < pairs.length; above++) {
      rowOf(left, above - 1).forEach((value, j) => (sums[j] += value));
      explained[above] += dot(sums, sums) / view.cols / (above * (pairs.length - above));
    }
  }
  return largest(explained, 1)[0];
}

/** The label's levels, or bands of it if it is a measurement. Undefined if nearly every row has its own word. */
export function labelLevels(cells: (string | undefined)[]): number[] | undefined {
  if (new Set(cells).size <= cells.length / 4) return levelsOf(cells);
  const numbers = cells.map(Number);
  return numbers.some(Number.isFinite)
    ? bandsOf(numbers, Math.min(BANDS, Math.ceil(cells.length / 5)))
    : undefined;
}

/** Whether each group goes on where the one before it left off, as the weeks of one series do. */
export function groupsContinue({ pairs, views }: Probes, groups: number[], known: number[][]): boolean {
  const rows = [...pairs.keys()];
  const joins = rows.slice(1).filter((row) => groups[pairs[row]] !== groups[pairs[row - 1]]);
  if (joins.length < FEWEST_JOINS || joins.length > 2 * new Set(groups).size) return false;
  const ends = joins.map((row) => row - 1);
  return inTwoViews(views, (view) => {
    const left = withoutLevels(view, pairs, known);
    const [before, after] = [ends, joins].map((some) => unitColumns(pickRows(left, some)));
    return (
      Math.max(...columnDots(before, after)) >
      Math.max(ALIKE, Math.tanh(largestByChance(view.cols) / Math.sqrt(joins.length - 3)))
    );
  });
}

function withoutLevels(view: Matrix, pairs: number[], known: number[][]): Matrix {
  const setsOf = (levels: number[]) => grouped(pairs.keys(), (row) => levels[pairs[row]]);
  return known.reduce((sofar, levels) => centredWithin(sofar, setsOf(levels)), view);
}
