/** A column of dates that the analysis has not been told of, or that contradicts what it was told. */
import { type Question, question } from "../../common/diagnostics";
import { listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import { bothViews } from "../../common/views";
import { pickRows } from "../../math/matrix";
import { accepting, isAccepted } from "../accept";
import { nameFor } from "../columns/column-lists";
import { isDate, isInOrder, momentsOf } from "../columns/dates";
import { type Column, columnName, entriesOf } from "../columns/roles";
import { levelsOf, sampleColumns } from "../columns/sample-columns";
import type { DataOptions } from "../options";
import type { Samples } from "../samples/samples";
import { orderInTime } from "../samples/time-order";
import { neighboursAreAlike } from "./neighbours";
import type { Probes } from "./probes";

const FEWEST_DATES = 10;

export interface DatedRows {
  column: Column;
  times: number[];
  /** Where dates repeat: the column that tells their rows apart, such as a city. */
  series?: Column;
}

export function datedRows(samples: Samples): DatedRows | undefined {
  const [main] = samples.batches;
  const texts = entriesOf(main.sources).flatMap(([source, table]) =>
    [...table.texts].flatMap(([col, cells]) =>
      isDate(cells.values().next().value ?? "") ? { source, col } : [],
    ),
  );
  for (const column of main.roles.time ? [main.roles.time] : texts) {
    const inMain = samples.cells(column).slice(0, main.rows.x.length);
    const times = main.times ?? momentsOf(inMain.map((cell) => cell ?? "")).moments;
    const count = new Set(times).size;
    if (times.some(Number.isNaN) || count < FEWEST_DATES) continue;
    const tellsApart = (other: Column) => {
      const cells = samples.cells(other).slice(0, times.length);
      return (
        new Set(cells).size <= times.length / 4 &&
        new Set(times.map((time, pair) => `${time} ${cells[pair]}`)).size === times.length
      );
    };
    return {
      column,
      times,
      series: main.roles.group ?? (count < times.length ? sampleColumns(main).find(tellsApart) : undefined),
    };
  }
  return undefined;
}

/** `known` holds levels that would explain a likeness between rows. */
export function datesQuery(
  { column, times, series }: DatedRows,
  samples: Samples,
  probes: Probes,
  known: number[][],
  options: DataOptions,
): Question | undefined {
  const [{ sources, roles }] = samples.batches;
  const [name, seriesName] = [column, series].map((each) => each && listed([columnName(sources, each)]));
  const levels = series && levelsOf(samples.cells(series));
  const isNew = series && !roles.group;
  const choices = {
    "time-column": nameFor(sources, column),
    ...(isNew && { "group-column": nameFor(sources, series) }),
  };
  const yes = {
    label: isNew ? `Yes, a series for each ${seriesName}` : "Yes, put them in its order",
    choices,
  };
  const particulars = { column: columnName(sources, column) };
  if (isAccepted(options, choices["time-column"]) || options.order === "none") return undefined;

  if (roles.time || options.order === "time") {
    const inOrder = grouped(times.keys(), (pair) => roles.group && levels![pair]).every((rows) =>
      isInOrder(rows.map((pair) => times[pair])),
    );
    if (inOrder && !isNew) return undefined;
    const found = isNew
      ? `each date in ${name} has several rows, one for each ${seriesName}`
      : `the dates in ${name} are not in that order`;
    return question("dates-contradict", {
      particulars,
      wording: `The rows are tested as one series in time order, but ${found}. Unrelated series can then look linked.`,
      question: `Does ${name} give their time?`,
      answers: [yes, accepting(options, choices["time-column"], "No, leave them as they are")],
    });
  }

  const rowOf = new Map(probes.pairs.map((pair, row) => [pair, row]));
  const pairs = orderInTime(times, levels).filter((pair) => rowOf.has(pair));
  const rows = pairs.map((pair) => rowOf.get(pair)!);
  const views = probes.views.map((view) => pickRows(view, rows));
  if (!neighboursAreAlike({ pairs, views }, levels ? [levels, ...known] : known)) return undefined;
  return question("dated-rows", {
    particulars,
    wording: `The column ${name} holds dates, and rows that are close in time are alike in ${bothViews(views.length)}. Unrelated series often look linked.`,
    question: "Are the rows a time series?",
    answers: [yes, { label: "No, time does not matter", choices: { order: "none" } }],
  });
}
