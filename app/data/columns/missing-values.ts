/** Cell values that the user says mean missing, beyond the usual marks. As in `age=99`, one can be held to some columns. */
import { formatPositions } from "../files/positions";
import { type DataTable, dense, isNameless } from "../files/table";
import { differencesOf } from "../frozen/differences";
import { withoutTable } from "../named-views";
import type { DataOptions } from "../options";
import type { TableName } from "../slots";
import { findColumns, noSuchColumn, quoteName, splitList, unquoted } from "./column-lists";
import { entriesOf, type TableSet, tablesIn } from "./roles";

type CodeOptions = Pick<DataOptions, "missing-values" | "id-column" | "data-version" | "view">;

/** A column's quoted name may hold any sign. A mark such as <=LOD names no column. */
const SCOPED = /^((?:[^"=:]+:)?(?:"(?:[^"]|"")*"|[^"=]*[^"=<>]))=(.+)$/s;
const MOST_NAMED = 50;

function marksOf(options: CodeOptions): { mark: string; scope?: string }[] {
  return splitList(options["missing-values"]).map((item) => {
    const [, scope, mark = item] =
      (!differencesOf(options["data-version"]).plainCells && SCOPED.exec(item)) || [];
    return { mark: unquoted(mark.trim()), scope: scope?.trim() };
  });
}

/** The items of the setting that hold a mark to these columns. */
export function codeItems(
  sources: TableSet,
  source: TableName,
  columns: number[],
  mark: string | number,
): string[] {
  const names = columns.map((col) => sources[source]!.names[col]);
  const scopes =
    names.length > MOST_NAMED || names.some(isNameless)
      ? formatPositions(columns).split(",")
      : names.map(quoteName);
  return scopes.map(
    (scope) =>
      `${sources[source]!.viewName ?? source}:${scope}=${typeof mark === "number" ? mark : quoteName(mark)}`,
  );
}

/** The numbers that mean missing in one table, each with its columns, unless it holds in all. */
export function missingCodes(table: DataTable, source: TableName, options: CodeOptions) {
  return marksOf(options).flatMap(({ mark, scope }) =>
    Number.isFinite(Number(mark))
      ? { code: Number(mark), columns: scope ? findColumns(table, scope, source) : undefined }
      : [],
  );
}

export function checkScopes(sources: TableSet, options: CodeOptions): void {
  const entries = entriesOf(sources);
  for (const { scope } of marksOf(options))
    if (scope && entries.every(([source, table]) => findColumns(table, scope, source).length === 0))
      throw noSuchColumn("missing-values", scope, tablesIn(sources));
}

/**
 * A copy of the table with those cells blank. Ids are left alone. A position counts in the `first` table that stood for
 * this `source`, and without that it is passed over.
 */
export function withMissing(
  given: DataTable,
  options: CodeOptions,
  source?: TableName,
  first?: Pick<DataTable, "names" | "cols">,
): DataTable {
  const inGiven = (col: number) =>
    isNameless(first!.names[col]) ? col : findColumns({ ...given, cols: 0 }, quoteName(first!.names[col]));
  function named(scope: string): number[] {
    const known = first ? findColumns({ ...first, viewName: given.viewName }, scope, source) : [];
    return known.length > 0 ? known.flatMap(inGiven) : findColumns({ ...given, cols: 0 }, scope, source);
  }
  const ids = splitList(options["id-column"]).flatMap((item) =>
    findColumns(given, withoutTable(item, options)),
  );
  const marks = marksOf(options).flatMap(({ mark, scope }) => {
    const columns = (scope ? named(scope) : [...given.names.keys()]).filter(
      (col) => col < given.cols && !ids.includes(col) && !(col === 0 && given.hasRowNames),
    );
    return columns.length > 0
      ? { mark, code: Number.isFinite(Number(mark)) ? Number(mark) : NaN, columns }
      : [];
  });
  if (marks.length === 0) return given;
  const table = dense(given);
  const [values, texts] = [Float64Array.from(table.values), new Map(table.texts)];
  for (const { mark, code, columns } of marks) {
    // A float32 file holds a code such as -999.9 only as nearly as it can.
    const stored = table.values instanceof Float32Array ? Math.fround(code) : code;
    for (let at = 0; at < values.length; at += table.cols)
      for (const col of columns) if (values[at + col] === stored) values[at + col] = NaN;
    for (const col of columns.filter((each) => texts.has(each))) {
      for (const [row, text] of texts.get(col)!) if (text === mark) values[row * table.cols + col] = NaN;
      texts.set(
        col,
        new Map([...texts.get(col)!].filter(([, text]) => text !== mark && Number(text) !== code)),
      );
    }
  }
  return { ...table, values, texts };
}
