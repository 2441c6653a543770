/** The columns that describe the samples, as against those that are measured in the views. */
import { ranksOf } from "../../statistics/ranks";
import type { DetailColumn } from "../details";
import { columnKinds } from "../files/table";
import type { Batch, Samples } from "../samples/samples";
import { nameFor } from "./column-lists";
import { type Column, columnName, entriesOf, isAmong, sameColumn, viewSource } from "./roles";

const MOST_COLUMNS = 60;
/** Whole numbers with no more values than this are taken for codes, such as batches 1 to 4. */
export const MOST_CODES = 12;

/** Those with a role come first. A column that stands in several tables counts once. */
export function sampleColumns({ sources, roles }: Pick<Batch, "sources" | "roles">): Column[] {
  const { label, outcome, group, covariates, strata = [] } = roles;
  const withRole = [label, outcome, group, ...covariates, ...strata].filter((each) => each !== undefined);
  const others = entriesOf(sources).flatMap(([source, table]) => {
    const features = new Set(
      roles.features.flatMap((columns, view) => (viewSource(sources, view) === source ? columns : [])),
    );
    return columnKinds(table).flatMap((kind, col) => {
      const spoken =
        (roles.id[source]?.length === 1 && col === roles.id[source][0]) ||
        (col === 0 && table.hasRowNames) ||
        [roles.split, roles.time].some((each) => each && columnName(sources, each) === table.names[col]);
      // Numbers that a view leaves out are more likely measurements than details, unless their name says otherwise.
      const describes =
        source === "metadata" ||
        roles.id[source]?.includes(col) ||
        kind === "text" ||
        namesDesign(table.names[col]);
      return kind === "empty" || spoken || features.has(col) || !describes ? [] : { source, col };
    });
  });
  const names = new Set<string>();
  const isNew = (column: Column) =>
    !names.has(nameFor(sources, column)) && names.add(nameFor(sources, column));
  return [...withRole, ...others].filter(isNew).slice(0, Math.max(withRole.length, MOST_COLUMNS));
}

export const GROUP_NAME = /^(subject|patient|donor|speaker|participant|animal|family)[ _.-]?(id)?$/i;
export const BATCH_NAME = /^(batch|plate|site|scanner)[ _.-]?(id)?$/i;

export function namesDesign(name: string): boolean {
  return GROUP_NAME.test(name) || BATCH_NAME.test(name);
}

/** Words are categories, and so are a few whole numbers, and whatever the user says is one. */
export function isCategory(
  { sources, roles }: Batch,
  column: Column,
  levels: Set<string | undefined>,
): boolean {
  const isCode = levels.size <= MOST_CODES && [...levels].every((level) => Number.isInteger(Number(level)));
  const said = isAmong(column, [roles.group, ...roles.categories]);
  return said || isCode || columnKinds(sources[column.source]!)[column.col] !== "numbers";
}

/** A number for each distinct value, in the order of first appearance. */
export function levelsOf(cells: unknown[]): number[] {
  const numbers = new Map<unknown, number>();
  return cells.map((cell) => numbers.get(cell) ?? numbers.set(cell, numbers.size).size - 1);
}

/** Cuts numbers into so many bands of about equal size. Equal numbers share a band. */
export function bandsOf(values: number[], count: number): number[] {
  const ranks = ranksOf(Float64Array.from(values, (value) => (Number.isNaN(value) ? Infinity : value)));
  return values.map((value, i) =>
    Number.isNaN(value) ? -1 : Math.floor((count * (ranks[i] - 1)) / values.length),
  );
}

export function detailColumns(samples: Samples, time: boolean): DetailColumn[] {
  const [main] = samples.batches;
  const columns = sampleColumns(main).flatMap((column): DetailColumn[] => {
    if (sameColumn(main.roles.outcome, column) || (main.stretches && sameColumn(main.roles.group, column)))
      return [];
    const [name, cells] = [columnName(main.sources, column), samples.cells(column)];
    const levels = new Set(cells.filter((cell) => cell !== undefined));
    const category = isCategory(main, column, levels) || namesDesign(name);
    if (levels.size < 2 || (category && levels.size > samples.count / 2)) return [];
    const numbers = category ? levelsOf(cells) : cells.map(Number);
    const values = Float64Array.from(numbers, (each, pair) => (cells[pair] === undefined ? NaN : each));
    return [{ name, kind: category ? "category" : "number", values }];
  });
  const order = Float64Array.from({ length: time ? samples.count : 0 }, (_, pair) => pair);
  return time ? [...columns, { name: "time (row order)", kind: "number", values: order }] : columns;
}
