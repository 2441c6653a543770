/** Columns that look as if they name the samples, by their names or by values that recur in another table. */

import { mapPair, type Pair } from "../../common/pair";
import { idKey, idsOf, keysOf } from "../columns/ids";
import { type Column, entriesOf, type TableSet } from "../columns/roles";
import { columnKinds, type DataTable, isNameless, valueAt } from "../files/table";
import type { IdMatch } from "../options";

export const NAMED_LIKE_ID =
  /^(.*[ _.-])?(id|sample|subject|patient|participant|name|key|barcode)$|^(sample|subject|patient|participant|person|respondent|record|user|row|image|item|case|[efi])id$|^seqn$/i;
const MOST_CANDIDATES = 8;
/** Only so many columns of numbers are searched for ids, from either end. */
const SEARCHED = 50;
const FEWEST_NUMBERED = 8;

/** Whole numbers of which none repeats. */
export function isNumbering(table: DataTable, col: number): boolean {
  const [{ rows }, seen] = [table, new Set<number>()];
  for (let row = 0; row < rows; row++) {
    const value = valueAt(table, row, col);
    if (!Number.isInteger(value) || seen.has(value)) return false;
    seen.add(value);
  }
  return rows >= FEWEST_NUMBERED;
}

/** Whether each row's number is one more than that of the row above. */
export function countsRows(table: DataTable, col: number): boolean {
  return [...Array(table.rows).keys()].every(
    (row) => valueAt(table, row, col) === valueAt(table, 0, col) + row,
  );
}

/** Columns that two tables share by name, which name each row only together, as a subject and a visit do. */
export function jointIds(first: DataTable, second: DataTable): string[] | undefined {
  function distinct(table: DataTable, names: string[]) {
    const cols = names.map((name) => table.names.indexOf(name));
    return new Set(keysOf(table, cols, "exact"));
  }
  const shared = first.names
    .slice(0, SEARCHED)
    .filter(
      (name, col) =>
        !isNameless(name) &&
        second.names.includes(name) &&
        describesRows(first, col) &&
        distinct(first, [name]).size < first.rows,
    )
    .slice(0, MOST_CANDIDATES);
  const pairs = shared.flatMap((a, i) => shared.slice(i + 1).map((b) => [a, b]));
  return pairs.find((names) => {
    const [ours, theirs] = [distinct(first, names), distinct(second, names)];
    const recurring = [...ours].filter((key) => theirs.has(key)).length;
    return (
      ours.size === first.rows &&
      theirs.size === second.rows &&
      2 * recurring >= Math.min(ours.size, theirs.size)
    );
  });
}

function describesRows(table: DataTable, col: number): boolean {
  return (
    !table.image &&
    (columnKinds(table)[col] === "text" ||
      [NAMED_LIKE_ID, NAMED_LIKE_OCCASION].some((pattern) => pattern.test(table.names[col])))
  );
}

/** The way of matching that pairs the most of these ids, with how many that is. A looser way must gain to be chosen. */
export function bestMatch(lists: Pair<(string | undefined)[]>): {
  match: IdMatch;
  shared: number;
  distinct: Pair<number>;
} {
  const ids = mapPair(lists, (list) => [...new Set(list.flatMap((id) => id ?? []))]);
  const attempt = (match: IdMatch) => {
    const [first, second] = ids.map((list) => new Set(list.map((id) => idKey(id, match))));
    return {
      match,
      shared: [...first].filter((key) => second.has(key)).length,
      distinct: [first.size, second.size] as const,
    };
  };
  let best = attempt("exact");
  // A barcode's suffix begins at one of its separators, or where the other table's id ends.
  const ends = ids.flatMap(([id = ""]) => [
    id.length,
    ...Array.from(id.matchAll(/[^\p{L}\p{N}]/gu), ({ index }) => index),
  ]);
  const numbers =
    ids.every((list) => list.every((id) => !Number.isNaN(Number(id)))) &&
    !ids.flat().some((id) => /^0\d+$/.test(id));
  const lengths = [...new Set(ends)].filter((end) => end >= 3).sort((a, b) => b - a);
  const looser: IdMatch[] = numbers ? [] : ["loose", ...lengths.slice(0, 12)];
  for (const match of looser) {
    if (best.shared === Math.min(ids[0].length, ids[1].length)) break;
    const other = attempt(match);
    const kept = other.distinct.map((count, side) => count / ids[side].length);
    if (other.shared > best.shared && Math.max(...kept) === 1 && Math.min(...kept) >= 0.5) best = other;
  }
  return best;
}

export interface LikelyIds {
  cols: Pair<number>;
  match: IdMatch;
}

/** A column of each table that looks like an id, and that holds mostly the same values in both. */
export function likelyIds(first: DataTable, second: DataTable): LikelyIds | undefined {
  const others = candidatesIn(second);
  for (const a of others.length > 0 ? candidatesIn(first) : []) {
    for (const b of others) {
      // R counts its rows from 1 and pandas from 0, so a join on two such counts could be off by one.
      if ((a.onlyCounts && b.onlyCounts) || !(a.distinct || b.distinct)) continue;
      const { match, shared, distinct } = bestMatch([a.ids, b.ids]);
      // Two columns of counts can overlap by chance, so plain numbers must nearly all recur.
      const needed = a.onlyByValue && b.onlyByValue && first.names[a.col] !== second.names[b.col] ? 0.9 : 0.5;
      if (shared >= Math.max(1, needed * Math.min(...distinct))) return { cols: [a.col, b.col], match };
    }
  }
  return undefined;
}

function candidatesIn(table: DataTable) {
  const { rows, cols, names, hasRowNames } = table;
  if (table.image) return [];
  const isRowNames = (col: number) => col === 0 && hasRowNames;
  const kinds = columnKinds(table);
  const named = [...kinds.keys()].filter(
    (col) => kinds[col] === "text" || isRowNames(col) || NAMED_LIKE_ID.test(names[col]),
  );
  const numbered = [...kinds.keys()].filter(
    (col) => (col < SEARCHED || col >= cols - SEARCHED) && !named.includes(col) && isNumbering(table, col),
  );
  return [...named.slice(0, MOST_CANDIDATES), ...numbered.slice(0, MOST_CANDIDATES)].map((col) => {
    const ids = idsOf(table, col);
    const onlyByValue = numbered.includes(col);
    const onlyCounts =
      (isRowNames(col) || onlyByValue) && valueAt(table, 0, col) <= 1 && countsRows(table, col);
    return { col, ids, distinct: new Set(ids).size >= 0.9 * rows, onlyCounts, onlyByValue };
  });
}

const NAMED_LIKE_OCCASION = /^(year|date|time|day|week|month|visit|wave|session|trial)$/i;

/**
 * For tables of one length that cannot be joined: columns that describe the samples, and that say the rows are out of step.
 * They hold the same values in another order, or are named as ids and hold other numbers.
 */
export function outOfStep(
  first: DataTable,
  second: DataTable,
): { cols: Pair<number>; row: number } | undefined {
  const [ours, theirs] = [first, second].map((table) => {
    return [...table.names.keys()]
      .filter((col) => describesRows(table, col))
      .slice(0, MOST_CANDIDATES)
      .map((col) => {
        const ids = idsOf(table, col).map((id = "") => idKey(id, "loose"));
        return {
          col,
          ids,
          all: ids.toSorted().join("\n"),
          isId: NAMED_LIKE_ID.test(table.names[col]) && new Set(ids).size >= 0.9 * table.rows,
        };
      });
  });
  const digits = (id: string) => id.replace(/\D/g, "");
  for (const a of ours)
    for (const b of theirs) {
      const differs =
        a.all === b.all
          ? (id: string, row: number) => id !== b.ids[row]
          : a.isId && b.isId
            ? (id: string, row: number) => digits(id) !== digits(b.ids[row])
            : undefined;
      const row = differs ? a.ids.findIndex(differs) : -1;
      if (row >= 0) return { cols: [a.col, b.col], row };
    }
  return undefined;
}

/** Each table's id, if all of them have the same one. */
export function sharedIds(sources: TableSet): { columns: Column[]; match: IdMatch } | undefined {
  const others = entriesOf(sources).filter(([source]) => source !== "x");
  const found = others.map(([, table]) => likelyIds(sources.x, table));
  const joint = others.length > 0 && !found.at(-1) && jointIds(sources.x, others.at(-1)![1]);
  if (joint && others.every(([, { names }]) => names.includes(joint[0]))) {
    const columns = entriesOf(sources).flatMap(([source, { names }]) =>
      joint.flatMap((name) => (names.includes(name) ? { source, col: names.indexOf(name) } : [])),
    );
    return { columns, match: "exact" };
  }
  if (
    found.length === 0 ||
    !found.every((each) => each !== undefined) ||
    found.some(({ cols }) => cols[0] !== found[0].cols[0])
  )
    return undefined;
  const matches = found.map(({ match }) => match);
  const lengths = matches.filter((match) => typeof match === "number");
  return {
    columns: [
      { source: "x", col: found[0].cols[0] },
      ...others.map(([source], index) => ({ source, col: found[index].cols[1] })),
    ],
    match: lengths.length > 0 ? Math.min(...lengths) : matches.includes("loose") ? "loose" : "exact",
  };
}

export function describeMatch(match: IdMatch): string {
  return match === "exact"
    ? ""
    : match === "loose"
      ? ", ignoring case, punctuation, leading zeros and R's leading X"
      : `, by their first ${match} characters`;
}
