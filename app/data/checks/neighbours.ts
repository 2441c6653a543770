/** Rows that are like the rows next to them, as in a time series. */
import { grouped } from "../../common/grouped";
import { largestByChance } from "../../statistics/association";
import { centredWithin, neighbourCorrelations } from "../../statistics/series";
import type { Query } from "../own/options";
import { bandsOf, levelsOf } from "../own/sample-columns";
import type { Probes } from "./probes";

/** A weaker likeness than this barely changes what chance can do. */
const ALIKE = 0.25;
/** Rows that are sorted by a measured label are compared within this many bands of it. */
const BANDS = 20;

/** `known` holds levels that would explain a likeness, such as those of a subject whose rows stand together. */
export function orderQuery({ pairs, views }: Probes, known: number[][]): Query | undefined {
  const rows = [...pairs.keys()];
  const alike = views.every((view) => {
    const left = known.reduce(
      (sofar, levels) =>
        centredWithin(
          sofar,
          grouped(rows, (row) => levels[pairs[row]]),
        ),
      view,
    );
    const byChance = largestByChance(view.cols) / Math.sqrt(rows.length);
    return Math.max(...neighbourCorrelations(left, [rows])) > Math.max(ALIKE, byChance);
  });
  if (!alike) return undefined;
  return {
    finding:
      "Neighbouring rows are alike in both views, as they are in a time series. Unrelated series often look linked.",
    question: "Are the rows in time order?",
    answers: [
      { label: "Yes, in time order", choices: { order: "time" } },
      { label: "No, only sorted", choices: { order: "none" } },
    ],
  };
}

/** The label's levels, or bands of it if it is a measurement. Undefined if nearly every row has its own word. */
export function labelLevels(cells: (string | undefined)[]): number[] | undefined {
  if (new Set(cells).size <= cells.length / 4) return levelsOf(cells);
  const numbers = cells.map(Number);
  return numbers.some(Number.isFinite)
    ? bandsOf(numbers, Math.min(BANDS, Math.ceil(cells.length / 5)))
    : undefined;
}
