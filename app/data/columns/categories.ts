/** Categories as features: a column of 0 and 1 for each level. */
import { type Diagnostic, note } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { listed } from "../../common/format";
import { columnKinds, type DataTable, textAt } from "../files/table";
import type { DataOptions } from "../options";
import { extended } from "./column-lists";

/** For each feature, the level that it indicates, or null if it is a number. */
export type Levels = (string | null)[];

const MOST_LEVELS = 100;

function levelsIn(table: DataTable, col: number): string[] {
  const cells = Array.from({ length: table.rows }, (_, row) => textAt(table, row, col) ?? []);
  return [...new Set(cells.flat())].sort();
}

/** Repeats each column that `isCategory` once for each of its levels. */
export function withLevels(
  table: DataTable,
  given: number[],
  isCategory: (col: number) => boolean,
  diagnostics: Diagnostic[],
): { columns: number[]; levels: Levels } {
  const each = given.map((col): Levels => {
    if (!isCategory(col)) return [null];
    const [column, levels] = [table.names[col], levelsIn(table, col)];
    if (levels.length > Math.min(MOST_LEVELS, Math.max(2, table.rows / 2)))
      throw badInput(
        `${table.source}: the column ${listed([column])} holds ${levels.length} different words or codes, such as ${listed(levels, 3)}. As a feature, a category needs levels that repeat, and at most ${MOST_LEVELS} of them. Leave it out.`,
      );
    diagnostics.push(
      note(
        "category",
        { source: table.source, column, levels },
        `${table.source}: ${listed([column])} is a category, so it becomes a column of 0 and 1 for each of its ${levels.length} levels but one.`,
      ),
    );
    return levels;
  });
  return { columns: given.flatMap((col, place) => each[place].map(() => col)), levels: each.flat() };
}

export const nameWithLevel = (name: string, level?: string | null) => (level ? `${name}=${level}` : name);

/** Says which columns are left out for holding words or nothing, and offers those that could be categories. */
export function unusedColumns(
  table: DataTable,
  left: number[],
  itemOf: (col: number) => string,
  options: DataOptions,
): Diagnostic[] {
  return ["text", "empty"].flatMap((kind) => {
    const found = left.filter((col) => columnKinds(table)[col] === kind);
    if (found.length === 0) return [];
    const [{ source }, columns] = [table, found.map((col) => table.names[col])];
    const usable = found.filter((col) => {
      const { length } = levelsIn(table, col);
      return length > 1 && length <= Math.min(MOST_LEVELS, table.rows / 4);
    });
    const usableNames = usable.map((col) => table.names[col]);
    const use = {
      label: `Use ${listed(usableNames, 3)} as ${usable.length > 1 ? "features" : "a feature"}`,
      choices: { categories: extended(options.categories, ...usable.map(itemOf)) },
    };
    return {
      ...note(
        "unused-columns",
        { source, kind, columns },
        `${source}: ${kind} columns are left out: ${listed(columns)}.`,
      ),
      ...(usable.length > 0 && { answers: [use] }),
    };
  });
}
