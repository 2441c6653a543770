/** Lists of columns as settings write them: names, or 1-based positions and ranges. Quotes make anything a name. */
import { badInput } from "../../common/errors";
import { listed } from "../../common/format";
import { mention, say } from "../../common/wording";
import { type DataTable, isNameless } from "../files/table";

const RANGE = /^(\d+)(?:-(\d+))?$/;

export function splitList(text: string): string[] {
  return (text.match(/(?:\s*"(?:[^"]|"")*"|[^,"=:]*[=:](?="))(?:"(?:[^"]|"")*"|[^,])*|[^,]+/g) ?? [])
    .map((item) => item.trim())
    .filter(Boolean);
}

export function unquoted(item: string): string {
  return /^".*"$/.test(item) ? item.slice(1, -1).replaceAll('""', '"') : item;
}

/** A list with more items at its end. */
export function extended(list: string, ...items: string[]): string {
  return [...splitList(list), ...items].join(",");
}

export function quoteName(name: string): string {
  return RANGE.test(name) || /[",:=]|[<>]$/.test(name) ? `"${name.replaceAll('"', '""')}"` : name;
}

/**
 * The columns that one item names. A number is a position if the table has that many columns. A prefix, as in `y:3`,
 * confines the item to the table that has that name, or else is that `source`. Case matters only between names that differ in nothing else.
 */
export function findColumns(
  { names, cols, viewName }: Pick<DataTable, "names" | "cols" | "viewName">,
  given: string,
  source?: string,
): number[] {
  const prefix = `${viewName ?? source}:`;
  const item = given.startsWith(prefix) && !names.includes(given) ? given.slice(prefix.length) : given;
  const [, from, to = from] = (RANGE.exec(item) ?? []).map((each) =>
    each === undefined ? each : Number(each),
  );
  if (from >= 1 && from <= to && to <= cols)
    return Array.from({ length: to - from + 1 }, (_, index) => from - 1 + index);
  const name = unquoted(item).normalize();
  if (names.includes(name)) return [names.indexOf(name)];
  const alike = names.flatMap((each, col) => (each.toLowerCase() === name.toLowerCase() ? col : []));
  return alike.length === 1 ? alike : [];
}

export function noSuchColumn(setting: string, item: string, tables: DataTable[]): Error {
  const held = tables.map(({ source, cols, names }) => `${source} has ${cols} columns: ${listed(names, 8)}.`);
  return badInput(say`${mention(setting)}: there is no column "${item}". ${held.join(" ")}`);
}

/** How a setting refers to a column. One with no name is known by its table and position. */
export function nameFor<Source extends string>(
  tables: Partial<Record<Source, Pick<DataTable, "names" | "viewName">>>,
  { source, col }: { source: Source; col: number },
): string {
  const { names, viewName = source } = tables[source]!;
  return isNameless(names[col]) ? `${viewName}:${col + 1}` : quoteName(names[col]);
}
