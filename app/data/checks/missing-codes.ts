/** Numbers such as 99 that stand for "no answer". Each is asked about for the columns in which it was found. */
import { type Question, question } from "../../common/diagnostics";
import { joinedByAnd, listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import type { Views } from "../../common/views";
import { accepting, isAccepted } from "../accept";
import { extended } from "../columns/column-lists";
import { codeItems } from "../columns/missing-values";
import { viewSource } from "../columns/roles";
import type { DataOptions } from "../options";
import { type Batch, type Samples, featureSource } from "../samples/samples";
import { type Profile, looksLikeCode } from "./profile";

/** On a scale that ends here or before, 7, 8 and 9 can be codes. */
const SHORT_SCALE = 5;

export function codesQuery(
  samples: Samples,
  files: Batch,
  kept: Views<number[]>,
  profiles: Views<Profile>,
  options: DataOptions,
): Question[] {
  if (isAccepted(options, "codes") || isAccepted(options, "outliers")) return [];
  const found = samples.views.flatMap((view) => {
    const { table, columns } = featureSource(files, view);
    if (table.image) return [];
    const cells = Array.from(samples.columns(view, kept[view]), ([index, column]) =>
      codesIn(column, Boolean(profiles[view].amounts)).map((each) => ({
        ...each,
        col: columns[index % columns.length],
      })),
    ).flat();
    // A count can be any number, and a single 8 beside a short scale says little.
    const likely = grouped(cells, ({ code }) => code).filter(
      (all) => all[0].code < 0 || (profiles[view].amounts !== "counts" && all.some(({ sure }) => sure)),
    );
    return likely.map((all) => ({
      view,
      table,
      code: all[0].code,
      columns: [...new Set(all.map(({ col }) => col))].sort((a, b) => a - b),
    }));
  });
  if (found.length === 0) return [];
  const values = [...new Set(found.map(({ code }) => code))].sort((a, b) => a - b).map(String);
  const names = [...new Set(found.flatMap(({ table, columns }) => columns.map((col) => table.names[col])))];
  const items = found.flatMap(({ view, columns, code }) =>
    codeItems(files.sources, viewSource(files.sources, view), columns, code),
  );
  const one = values.length === 1;
  return [
    question("missing-code", {
      particulars: { values, columns: names },
      wording: `The ${one ? "value" : "values"} ${joinedByAnd(values)} ${one ? "stands" : "stand"} far from all the others in ${listed(names)}, and ${one ? "is taken as a measurement" : "are taken as measurements"}.`,
      question: one ? "Is it a code for a missing value?" : "Are they codes for missing values?",
      answers: [
        {
          label: one ? "Yes, it means missing" : "Yes, they mean missing",
          choices: { "missing-values": extended(options["missing-values"], ...items) },
        },
        accepting(options, "codes", one ? "No, it is real" : "No, they are real"),
      ],
    }),
  ];
}

/** The values that look like codes, and lie further from the rest than those spread. */
function codesIn(column: Float64Array, isAmount: boolean): { code: number; sure: boolean }[] {
  const suspects = new Map<number, number>();
  let [least, most, whole] = [Infinity, -Infinity, true];
  for (let i = 0; i < column.length; i++) {
    const value = column[i];
    whole &&= Number.isNaN(value) || Number.isInteger(value);
    if (!(value < least || value > most)) continue;
    if (suspects.has(value) || looksLikeCode(value) || value === 7 || value === 8 || value === 9)
      suspects.set(value, (suspects.get(value) ?? 0) + 1);
    else [least, most] = [Math.min(least, value), Math.max(most, value)];
  }
  if (!(most > least)) return [];
  return [...suspects].flatMap(([value, count]) => {
    const code = Number(value.toPrecision(7));
    if (code > 0 && code < 10) {
      const atTop = column.filter((each) => each === most).length;
      return whole && least >= 0 && most <= SHORT_SCALE && atTop >= 0.03 * column.length
        ? { code, sure: count > 1 && atTop > 2 }
        : [];
    }
    // Beside values that are never negative, a negative code stands out however widely they spread.
    return Math.max(least - value, value - most) > most - least || (value < 0 && least >= 0)
      ? { code, sure: count > 1 || !isAmount }
      : [];
  });
}
