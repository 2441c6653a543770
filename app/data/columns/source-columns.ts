/** A model knows each of its columns by table, name and position, and finds it again in other files. */
import { type Diagnostic, note, warning } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { counted, listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import { type DataTable, isNameless, textAt } from "../files/table";
import type { TableName } from "../slots";
import type { Levels } from "./categories";
import { findColumns } from "./column-lists";
import { type Column, type TableSet, checkNumeric } from "./roles";

export interface SourceColumn {
  table: TableName;
  viewName?: string;
  name: string;
  position: number;
  /** The width of its table. Runs of formats 1 and 2 did not always record it. */
  tableCols?: number;
}

export interface FeatureColumns extends Pick<SourceColumn, "tableCols"> {
  names: string[];
  positions: number[];
  levels?: Levels;
}

export function sourceColumn(tables: TableSet, { source, col }: Column): SourceColumn {
  const { names, cols, viewName } = tables[source]!;
  return { table: source, ...(viewName && { viewName }), name: names[col], position: col, tableCols: cols };
}

/** What a setting, or the header of another table, calls it. */
export function titleOfColumn({ table, viewName = table, name, position }: SourceColumn): string {
  return isNameless(name) ? `${viewName}:${position + 1}` : name;
}

export function findByName(table: DataTable, name: string): number | undefined {
  return findColumns(table, `"${name.replaceAll('"', '""')}"`).at(0);
}

/** A position holds only in a table as wide as the first, or with a column of row names before that. */
function byPosition(
  { cols, hasRowNames }: DataTable,
  position: number,
  tableCols = cols,
): number | undefined {
  const shift = Number(hasRowNames && cols === tableCols + 1);
  return cols - shift === tableCols && position >= 0 && position < cols ? position + shift : undefined;
}

/** In a table that stands for the column's own: by name, unless one of the two has no names. */
export function findColumn(
  table: DataTable,
  { name, position, tableCols }: SourceColumn,
): number | undefined {
  const unnamed = isNameless(name) || table.names.every(isNameless);
  return unnamed ? byPosition(table, position, tableCols) : findByName(table, name);
}

/** The same for a view's features, which must all be there, as numbers. Those that a long table lacks get −1. */
export function findFeatures(
  table: DataTable,
  { names, positions, levels, tableCols }: FeatureColumns,
  owner: string,
  diagnostics: Diagnostic[],
): number[] {
  const { source, cols } = table;
  const [headless, nameless] = [table.names, names].map((each) => each.every(isNameless));
  const places = new Map(table.names.map((name, col) => [name, col]));
  const distinct = [...new Set(positions)];
  let found = names.map((name, j) =>
    headless || nameless
      ? byPosition(table, positions[j], tableCols)
      : (places.get(name) ?? findByName(table, name)),
  );
  if ((headless || nameless) && found.includes(undefined)) {
    if (cols !== distinct.length || distinct.includes(-1))
      throw badInput(
        `${source} has ${counted(cols, "column")}, and ${owner} had ${tableCols ?? "more"}. With no names to match, they must be the same.`,
      );
    found = positions.map((position) => distinct.indexOf(position));
  }
  if (headless !== nameless)
    diagnostics.push(
      note(
        "matched-by-position",
        { source },
        `${source}: columns are matched by position, since one side has no header.`,
      ),
    );
  const absent = [...new Set(names.filter((_, j) => found[j] === undefined))];
  const lack = `${source} lacks columns that ${owner} has: ${listed(absent)}.`;
  const listsSome = table.long && found.some((col) => col !== undefined && !table.skipped?.has(col));
  if (absent.length > 0 && !listsSome) throw badInput(lack);
  if (absent.length > 0)
    diagnostics.push(
      warning("absent-features", { source, columns: absent }, `${lack} They count as missing.`),
    );
  found.forEach((col, j) => col !== undefined && !levels?.[j] && checkNumeric(table, col));
  for (const indices of grouped(found.keys(), (j) => (levels?.[j] ? found[j] : undefined))) {
    const [col, known] = [found[indices[0]], indices.map((j) => levels?.[j])];
    if (col === undefined || !known[0]) continue;
    const cells = new Set(Array.from({ length: table.rows }, (_, row) => textAt(table, row, col)));
    const column = table.names[col];
    const unseen = [...cells].flatMap((cell) => (!cell || known.includes(cell) ? [] : cell));
    if (unseen.length > 0)
      diagnostics.push(
        warning(
          "unseen-levels",
          { column, levels: unseen },
          `${source}: ${listed([column])} holds ${listed(unseen)}, which ${owner} does not have. Those rows count as ${listed([known[0]])}.`,
        ),
      );
  }
  return found.map((col) => col ?? -1);
}
