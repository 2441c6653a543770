/** Rows that are copies of others. */
import { type Question, question } from "../../common/diagnostics";
import { counted, listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import type { Pair } from "../../common/pair";
import { type ViewIndex, type Views, bothViews, pairsOf, twoOf } from "../../common/views";
import { sum } from "../../math/matrix";
import type { Samples } from "../samples/samples";

/** For each view, a number for each pair that only equal rows share. */
function printsOf(samples: Samples): Views<number[]> {
  return samples.views.map((view) => {
    const weights = Float64Array.from(samples.featureNames[view], (_, j) => Math.sin(j + 1));
    return samples.rowSums(view, (value, j) => weights[j] * (Number.isNaN(value) ? Math.E : value));
  });
}

/** The sets of rows that are the same in any two views, or in the only one. */
export function copiesIn(samples: Samples): number[][] {
  const prints = printsOf(samples);
  const pairs = prints.length > 1 ? pairsOf(prints.length) : [[0, 0] as const];
  const sets = pairs.flatMap((views) => copiesInTwo(samples, views, twoOf(prints, views)));
  return grouped(sets, ([first]) => first).map((same) => [...new Set(same.flat())]);
}

/**
 * The sets of rows that are the same in both of these views. Rows of ratings or counts can be equal by chance, but then a view
 * repeats far more often than the whole pair does, and there are no copies.
 */
function copiesInTwo(samples: Samples, views: Pair<ViewIndex>, prints: Pair<number[]>): number[][] {
  const distinct = prints.map((ofView) => new Set(ofView).size);
  if (Math.max(...distinct) === samples.count || Math.max(...distinct) < samples.count / 10) return [];
  const rich = distinct[0] >= distinct[1] ? 0 : 1;
  const alike = grouped(prints[rich].keys(), (pair) => prints[rich][pair]).filter(({ length }) => length > 1);
  const whole = alike.flatMap((pairs) => grouped(pairs, (pair) => prints[1 - rich][pair]));
  const copies = whole.filter((pairs) => pairs.length > 1 && isSame(samples, views, pairs));
  const matches = (sets: number[][]) => sum(sets.map(({ length }) => length * (length - 1)));
  // If the other view has few values, equal rows of this one often agree in it by chance.
  const byChance =
    matches(grouped(prints[1 - rich].keys(), (pair) => prints[1 - rich][pair])) / samples.count ** 2;
  return matches(copies) >= ((1 + byChance) / 2) * matches(alike) ? copies : [];
}

/** One huge column can swamp a print, so its word is checked. */
function isSame(samples: Samples, views: Pair<ViewIndex>, pairs: number[]): boolean {
  return views.every((view) => {
    const first = samples.row(view, pairs[0]);
    return pairs
      .slice(1)
      .every((pair) => samples.row(view, pair).every((value, j) => Object.is(value, first[j])));
  });
}

export function copiesQuery(samples: Samples, copies: number[][], together: boolean): Question {
  const ids = samples.ids();
  const count = sum(copies.map(({ length }) => length - 1));
  const [first, second] = copies[0].map((pair) => listed([ids[pair]]));
  return question("copies", {
    particulars: { count },
    wording: `${counted(count, "row")} ${count === 1 ? "repeats" : "repeat"} another in ${bothViews(samples.views.length)}, as ${second} repeats ${first}. ${together ? "Each is kept in one split with its copies." : "Copies among the held-out rows make their scores too high."}`,
    question: "Are the copies a mistake?",
    answers: [
      { label: "Yes, drop them", choices: { duplicates: "drop" } },
      { label: "No, keep them", choices: { duplicates: "keep" } },
    ],
  });
}
