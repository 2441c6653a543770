/** Ids are text. One may take several columns, and two may match although they are written differently. */
import { type DataTable, idAt } from "../files/table";
import { differencesOf, earlierLooseKey } from "../frozen/differences";
import type { IdMatch } from "../options";

/** Each row's cells in these columns. A row that lacks any has none. */
function partsOf(table: DataTable, cols: number[]): (string[] | undefined)[] {
  return Array.from({ length: table.rows }, (_, row) => {
    const parts = cols.map((col) => idAt(table, row, col));
    return parts.length > 0 && parts.every((part) => part !== undefined) ? parts : undefined;
  });
}

const BETWEEN_PARTS = " / ";

export function idsOf(table: DataTable, ...cols: number[]): (string | undefined)[] {
  return partsOf(table, cols).map((parts) => parts?.join(BETWEEN_PARTS));
}

/** What two ids must share to be the same sample. */
export function idKey(id: string, match: IdMatch, version?: number): string {
  // One whole number, as pandas writes it beside a missing one. And one moment, as Excel, pandas and ISO 8601 write it.
  const plain = id
    .replace(/^(\d+)\.0+$/, "$1")
    .replace(/^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(\.0+)?Z?$/, (_, day, time, seconds = ":00") =>
      `${day} ${time}${seconds}`.replace(" 00:00:00", ""),
    );
  if (match === "exact") return plain;
  const bare = plain.replace(/^X(?=[\d._])/, "").slice(0, match === "loose" ? undefined : match);
  return (differencesOf(version).numericIds ? earlierLooseKey(bare) : looseKey(bare)) || plain;
}

/** Letters and numbers alone, with a mark wherever two numbers meet, so that P1-11 is not P11.1. */
function looseKey(id: string): string {
  const runs =
    id
      .toLowerCase()
      .replace(/(?<![\d.])0+(?=\d)/g, "")
      .match(/\p{N}+|\p{L}+/gu) ?? [];
  return runs
    .map((run, i) => (/\p{N}/u.test(run) && /\p{N}/u.test(runs[i - 1] ?? "") ? `-${run}` : run))
    .join("");
}

export function keysOf(
  table: DataTable,
  cols: number[],
  match: IdMatch,
  version?: number,
): (string | undefined)[] {
  return partsOf(table, cols).map((parts) => parts?.map((part) => idKey(part, match, version)).join("\n"));
}
