/** New rows of one view: where a preprocessor's columns are in them, and their features. */
import { type Diagnostic, note, warning } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { counted } from "../../common/format";
import { grouped } from "../../common/grouped";
import type { ViewIndex, Views } from "../../common/views";
import { type Matrix, rowOf, zeros } from "../../math/matrix";
import { isAccepted } from "../accept";
import { splitList, unquoted } from "../columns/column-lists";
import { readRow } from "../columns/feature-cells";
import { idKey, idsOf, keysOf } from "../columns/ids";
import { checkNumeric, imageHalves } from "../columns/roles";
import {
  type SourceColumn,
  findByName,
  findColumn,
  findFeatures,
  titleOfColumn,
} from "../columns/source-columns";
import { tileOf } from "../details";
import { type DataTable, idAt, isNameless, placeOf, textAt } from "../files/table";
import { withoutTable } from "../named-views";
import type { DataOptions } from "../options";
import { pairRows } from "../samples/pairing";
import { orderInTime, timesOf } from "../samples/time-order";
import { centresOf, contextFor } from "../samples/windows";
import { type TableName, VIEW_SLOTS, inViewSlots } from "../slots";
import {
  inputNames,
  isSeen,
  noLogarithm,
  type Preprocessor,
  takesLogarithm,
  transform,
} from "./preprocessor";

/** Each view's rows are under its own slot, even if the run had two views in one table. */
export type NewTables = Partial<Record<TableName, DataTable>>;

export interface NewRows {
  /** The rows of the table that have features: all of them, or those with a whole window. */
  rows: number[];
  /** Takes places among `rows`. */
  featuresOf(places: number[]): Matrix;
  missingCells(): number;
  /** For each row whose features have been taken: whether all of its cells are missing. */
  isEmpty: boolean[];
  /** For each covariate term, each row's cell. */
  covariateCells?: (string | undefined)[][];
}

/** A table of new rows, with each row's id if it has any. */
export interface Identified {
  table: DataTable;
  id?: { name: string; values: string[]; cols?: number[] };
}

/** The id column is known by its name or position, or else by how ids are usually given. */
export function identified(table: DataTable, columns: SourceColumn[], options: DataOptions): Identified {
  const list = options["id-column"];
  const [{ names, hasRowNames, rowNames }, column] = [table, columns.at(0)];
  if (rowNames) return { table, id: { name: "id", values: rowNames } };
  const parts = [...new Set(columns.map((each) => findColumn(table, each)))];
  if (parts.length > 1 && parts.every((part) => part !== undefined)) {
    const values = idsOf(table, ...parts).map((id) => id ?? "");
    return { table, id: { name: parts.map((part) => names[part]).join(" / "), values, cols: parts } };
  }
  const given = [
    column?.name ?? [],
    list,
    splitList(list).map((item) => unquoted(withoutTable(item, options))),
  ].flat();
  const col = [
    ...given.map((name) => (isNameless(name) ? undefined : findByName(table, name))),
    column && (isNameless(column.name) || names.every(isNameless)) && !hasRowNames
      ? findColumn(table, column)
      : undefined,
    hasRowNames ? 0 : names.findIndex((name) => /^(sample[ _]?)?id$/i.test(name)),
  ].find((each) => each !== undefined && each >= 0);
  if (col === undefined) return { table };
  const name = (hasRowNames && col === 0) || isNameless(names[col]) ? "id" : names[col];
  return { table, id: { name, values: idsOf(table, col).map((id) => id ?? ""), cols: [col] } };
}

/** For each row of `ours`, its row in `theirs`. Ids decide, unless the run went by order and they are no better. */
export function partnersOf(
  ours: Identified,
  theirs: Identified,
  options: DataOptions,
): (number | undefined)[] {
  const [sides, joined] = [[ours, theirs], Boolean(options["id-column"])];
  // A table of subjects has only the first of the columns that name a row.
  const parts = Math.min(...sides.map(({ id }) => id?.cols?.length ?? 1));
  const [first, second] = sides.map(({ table, id }) =>
    id?.cols
      ? keysOf(table, id.cols.slice(0, parts), options["id-match"], options["data-version"]).map(
          (key) => key ?? "",
        )
      : id?.values.map((each) => each && idKey(each, options["id-match"], options["data-version"])),
  );
  const both = `${ours.table.source} and ${theirs.table.source}`;
  const counts = (ids: string[]) =>
    Number(ids[0]) <= 1 && ids.every((id, row) => Number(id) === Number(ids[0]) + row);
  if (first && second && first.join("\n") !== second.join("\n")) {
    const rowWith = new Map(second.flatMap((key, row) => (key ? [[key, row]] : [])));
    const rows = first.map((key) => rowWith.get(key));
    const some = rows.some((row) => row !== undefined);
    if (joined || (some && !isAccepted(options, "pairing") && !(counts(first) && counts(second)))) {
      if (some && rowWith.size === second.filter(Boolean).length) return rows;
      throw badInput(
        `${both} cannot be joined on their ids, since ${some ? "those of the second repeat" : "they share none"}.`,
      );
    }
  }
  if (joined && !(first && second) && theirs.table.rows !== ours.table.rows)
    throw badInput(`${both} need an id column each, to be joined.`);
  const { rows } = pairRows({ x: ours.table, y: theirs.table }, {}, { ...options, accept: "pairing" }, []);
  const partners = new Map(rows.x.map((row, pair) => [row, rows.y[pair]]));
  return Array.from({ length: ours.table.rows }, (_, row) => partners.get(row));
}

/** Each input's column in a table of new rows, or −1 for one that is missing throughout. */
export function columnsFor(
  preprocessor: Preprocessor,
  table: DataTable,
  diagnostics: Diagnostic[],
  view?: ViewIndex,
): number[] {
  const { positions, levels, tableCols, window, topHertz } = preprocessor;
  const names =
    window?.columns ??
    inputNames(preprocessor).map((name, j) => (levels?.[j] ? name.slice(0, -levels[j].length - 1) : name));
  if (table.topHertz !== topHertz)
    throw badInput(
      `${table.source} holds sound up to ${table.topHertz} Hz, and this run's audio held it up to ${topHertz} Hz. Use audio at the run's sample rate.`,
    );
  // A built-in set was given its halves or quarters, and new rows may be whole pictures.
  const { image, cols } = table;
  if (image && cols !== tableCols && cols === 2 * preprocessor.names.length)
    return imageHalves(table)![view ?? 0];
  if (image?.channels === 1 && cols !== tableCols && cols === 4 * preprocessor.names.length)
    return tileOf(image, [2, 2], view ?? 0);
  return findFeatures(table, { names, positions, levels, tableCols }, "this run", diagnostics);
}

export function newRowsOf(
  view: ViewIndex,
  preprocessors: Views<Preprocessor>,
  given: Partial<Record<TableName, Identified>>,
  options: DataOptions,
  diagnostics: Diagnostic[],
): NewRows {
  const preprocessor = preprocessors[view];
  const { window, covariates, levels, missingCodes = [] } = preprocessor;
  const ours = given[VIEW_SLOTS[view]]!;
  const others = inViewSlots(given).filter((each) => each !== ours);
  const other = view === 0 ? others.at(0) : given.x;
  const { table } = ours;
  const columns = columnsFor(preprocessor, table, diagnostics, view);

  /** A position means something only in the column's own table. In any other, it has to be named. */
  function cellsOf(
    column: SourceColumn,
    use: string,
    cellAt = textAt,
    numeric = false,
  ): (string | undefined)[] {
    const home = column.table === preprocessor.table ? ours : given[column.table];
    for (const each of [home, ours, given.metadata, ...others]) {
      const col =
        each &&
        (findByName(each.table, titleOfColumn(column)) ??
          (each === home ? findColumn(each.table, column) : undefined));
      if (!each || col === undefined) continue;
      if (numeric) checkNumeric(each.table, col);
      if (each === given.metadata && options["id-column"] && !(ours.id && each.id))
        throw badInput(`${each.table.source} and ${table.source} need an id column each, to be joined.`);
      const rows = each === ours ? [...Array(table.rows).keys()] : partnersOf(ours, each, options);
      return rows.map((row) => (row === undefined ? row : cellAt(each.table, row, col)));
    }
    throw badInput(
      `This run ${use} "${titleOfColumn(column)}", so new rows need that column too: in the table that held it, or under that name in their metadata.`,
    );
  }

  let sequence = [...Array(table.rows).keys()];
  let centres = sequence;
  if (window) {
    // Training took the pairs in the order of view 1's rows.
    const partners =
      other &&
      ours.id &&
      other.id &&
      (view === 0 ? partnersOf(ours, other, options) : partnersOf(other, ours, options));
    if (window.time)
      sequence = orderInTime(
        timesOf(cellsOf(window.time, "puts its rows in the order of"), window.time.name),
      );
    else if (partners)
      sequence = partners.flatMap((partner, row) =>
        partner === undefined ? [] : view === 0 ? row : partner,
      );
    else if (window.reordered)
      throw badInput("This run's windows took their order from view 1's file, so give that file too.");
    const context = contextFor(options, table);
    const groups =
      table.utterances ?? (window.group && cellsOf(window.group, "keeps its windows within", idAt));
    sequence = grouped(sequence, (row) => groups?.[row]).flat();
    const segments = sequence.map((row) => groups?.[row]);
    centres = centresOf(segments, context);
    diagnostics.push(
      note(
        "window-ends",
        { context },
        `The first and last ${counted(context >> 1, "row")} of each series have no whole window, and are left out.`,
      ),
    );
  }
  const rows = centres.map((centre) => sequence[centre]);

  const known = new Map<string, (string | undefined)[]>();
  const cells = covariates?.terms.map((term) => {
    const column = titleOfColumn(term);
    if (known.has(column)) return known.get(column)!;
    const all = cellsOf(term, "takes out the covariate", textAt, term.level === undefined);
    const unseen = [...new Set(rows.map((row) => all[row]))].filter(
      (cell) => !isSeen(covariates, term, cell),
    );
    const effect =
      covariates.unseenAsBase && unseen.some(Boolean) ? `the effect of "${term.base}"` : "its average effect";
    if (unseen.length > 0)
      diagnostics.push(
        warning(
          "unseen-levels",
          { column, levels: unseen },
          `In some rows, "${column}" is ${unseen.some(Boolean) ? "a level that training never saw" : "missing"}, so ${effect} is taken out of them.`,
        ),
      );
    return known.set(column, all).get(column)!;
  });

  const [source, logged] = [{ table, columns, levels }, takesLogarithm(preprocessor.transform)];
  let missing = 0;
  const isEmpty: boolean[] = [];
  function featuresOf(places: number[]): Matrix {
    const raw = zeros(places.length, columns.length);
    places.forEach((place, i) => {
      const values = rowOf(raw, i);
      const rowFor = (j: number) => sequence[centres[place] + (window?.lags[j] ?? 0)];
      if (window) values.forEach((_, j) => readRow(source, rowFor(j), values.subarray(j, j + 1), [j]));
      else readRow(source, rowFor(0), values);
      for (const { code, inputs } of missingCodes)
        for (const j of inputs ?? [])
          if (values[j] === code || values[j] === Math.fround(code)) values[j] = NaN;
      isEmpty[place] = !preprocessor.missingIsZero && values.every(Number.isNaN);
      values.forEach((value, j) => {
        if (logged && value <= -1) throw noLogarithm(placeOf(table, rowFor(j), columns[j]), value);
        missing += Number(Number.isNaN(value) && !(levels?.[j] && columns[j] === columns[j - 1]));
      });
    });
    const termCells = cells?.map((all) => places.map((place) => all[rows[place]]));
    return transform(preprocessor, raw, termCells);
  }
  return {
    rows,
    featuresOf,
    missingCells: () => missing,
    isEmpty,
    covariateCells: cells?.map((all) => rows.map((row) => all[row])),
  };
}
