/** Which row of each table belongs to each pair. */
import { type Answer, type Diagnostic, note, question, warning } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { counted, formatCount, listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import { type Views, eachPair } from "../../common/views";
import { mention, say } from "../../common/wording";
import { sum } from "../../math/matrix";
import { accepting, isAccepted } from "../accept";
import { quoteName } from "../columns/column-lists";
import { idKey, idsOf, keysOf } from "../columns/ids";
import { idList } from "../columns/role-names";
import { type Column, entriesOf, type Roles, type TableSet, tablesIn } from "../columns/roles";
import { type DataTable, idAt } from "../files/table";
import { differencesOf } from "../frozen/differences";
import type { DataOptions } from "../options";
import { type TableName, VIEW_SLOTS, viewIn } from "../slots";
import { bestMatch, describeMatch, jointIds, likelyIds, outOfStep } from "./likely-ids";

export interface Pairing {
  /** For each table, the row of each pair. A test row that the third table lacks has −1 there. */
  rows: Record<TableName, number[]>;
  /** Rows that found no partner. */
  unmatched: number;
  /** For a join: how many of the other views' ids each view lacks. */
  lacking?: Views<number>;
  /** Each pair's id, where ids repeat and so form groups. */
  sharedIds?: string[];
}

/** A join that loses more than this share of a view's rows gets a warning. */
const MANY_LOST = 0.1;

export function rowsFor(sources: TableSet, rowsOf: (source: TableName) => number[]): Pairing["rows"] {
  return Object.fromEntries(
    entriesOf(sources).map(([source]) => [source, rowsOf(source)]),
  ) as Pairing["rows"];
}

export function mapRows(rows: Pairing["rows"], map: (rows: number[]) => number[]): Pairing["rows"] {
  return Object.fromEntries(
    Object.entries(rows).map(([source, each]) => [source, map(each)]),
  ) as Pairing["rows"];
}

export function pairRows(
  sources: TableSet,
  id: Roles["id"],
  options: DataOptions,
  diagnostics: Diagnostic[],
): Pairing {
  return id.x === undefined
    ? byOrder(sources, options, diagnostics)
    : byId(sources, id, options, diagnostics);
}

function jointAnswer(first: DataTable, second: DataTable): Answer | undefined {
  const names = jointIds(first, second);
  return (
    names && {
      label: `Join them on ${listed(names)} together`,
      choices: { "id-column": names.map(quoteName).join(",") },
    }
  );
}

function byOrder(sources: TableSet, options: DataOptions, diagnostics: Diagnostic[]): Pairing {
  const { x } = sources;
  const aroundGaps = pairAroundGaps(sources, diagnostics);
  if (aroundGaps) return aroundGaps;
  for (const [source, table] of entriesOf(sources)) {
    if (source === "x") continue;
    const likely = likelyIds(x, table);
    const columns: Column[] = likely
      ? [
          { source: "x", col: likely.cols[0] },
          { source, col: likely.cols[1] },
        ]
      : [];
    const join = likely && {
      label: "Join them on it",
      choices: {
        "id-column": idList(sources, columns),
        ...(likely.match !== "exact" && { "id-match": String(likely.match) }),
      },
    };
    const joinAdvice =
      likely &&
      say`To join them on "${x.names[likely.cols[0]]}", ${mention("id-column", "set")}${likely.match === "exact" ? "" : say`, and ${mention("id-match", "set")} to ${likely.match}`}.`;
    if (table.rows !== x.rows) {
      const turned = [x.cols - table.cols, x.cols - table.rows, x.rows - table.cols].some(
        (gap) => gap >= 0 && gap <= 1,
      );
      const advice =
        joinAdvice ??
        say`Give them the same rows or an ${mention("id-column")}${turned ? say`, or ${mention("transpose", "set")} if samples are in columns` : ""}.`;
      throw badInput(
        say`${x.source} has ${formatCount(x.rows)} rows and ${table.source} has ${formatCount(table.rows)}, so they cannot be paired by order. ${advice}`,
        join ?? jointAnswer(x, table),
      );
    }
    if (isAccepted(options, "pairing")) continue;
    if (!likely || !join) {
      const { cols, row } = outOfStep(x, table) ?? {};
      if (!cols || row === undefined) continue;
      const [first, second] = [x, table].map(
        (each, side) =>
          `"${idAt(each, row, cols[side]) ?? ""}" under "${each.names[cols[side]]}" in ${each.source}`,
      );
      diagnostics.push(
        question("out-of-step", {
          particulars: { source: table.source, row: row + 1 },
          wording: `Rows are paired by their order, but sample ${row + 1} has ${first} and ${second}. If they are out of step, sort the files alike, or give both one column that names each row.`,
          question: "Are the rows in the same order?",
          answers: [
            accepting(options, "pairing", "Yes, pair them by order"),
            jointAnswer(x, table) ?? [],
          ].flat(),
        }),
      );
      continue;
    }
    const ours = keysOf(x, [likely.cols[0]], likely.match);
    const theirs = keysOf(table, [likely.cols[1]], likely.match);
    const row = ours.findIndex((key, each) => key !== theirs[each]);
    if (row >= 0)
      diagnostics.push(
        question("likely-id", {
          particulars: { column: x.names[likely.cols[0]] },
          wording: `Rows are paired by order, but what looks like an id is in a different order in ${x.source} and ${table.source}: ${listed([idAt(x, row, likely.cols[0]) ?? ""])} is paired with ${listed([idAt(table, row, likely.cols[1]) ?? ""])}.`,
          question: `Does "${x.names[likely.cols[0]]}" name the samples?`,
          answers: [
            { ...join, label: "Yes, join the tables on it" },
            accepting(options, "pairing", "No, the rows are in step"),
          ],
        }),
      );
  }
  const all = [...Array(x.rows).keys()];
  return { rows: rowsFor(sources, () => all), unmatched: 0 };
}

/** A row of empty cells is a spacer, or a sample with nothing measured. The tables' lengths say which. */
function pairAroundGaps(sources: TableSet, diagnostics: Diagnostic[]): Pairing | undefined {
  const tables = tablesIn(sources);
  const alike = (of: (table: DataTable) => unknown) => new Set(tables.map(of)).size === 1;
  if (alike(({ gaps = [] }) => gaps.join())) return undefined;
  const where = tables
    .flatMap(({ source, gaps = [], lines }) =>
      gaps.length > 0 ? `${source}, above row ${lines?.[gaps[0]]}` : [],
    )
    .join("; ");
  const asSpacers = alike(({ rows }) => rows);
  const asSamples = alike(({ rows, gaps = [] }) => rows + gaps.length);
  if (asSpacers && asSamples)
    throw badInput(
      say`Rows of empty cells stand in different places (${where}), and could be spacers or samples. Delete the spacers, write NA in the samples, or ${mention("id-column", "set")}.`,
    );
  if (asSpacers)
    diagnostics.push(note("spacer-rows", {}, `Rows of empty cells are skipped as spacers (${where}).`));
  if (!asSamples) return undefined;

  const placed = rowsFor(sources, (source) => {
    const { rows, gaps = [] } = sources[source]!;
    const places = [...Array(rows).keys()];
    for (const row of gaps.toReversed()) places.splice(row, 0, -1);
    return places;
  });
  const all = Object.values(placed);
  const rows = mapRows(placed, (places) =>
    places.filter((_, place) => all.every((each) => each[place] >= 0)),
  );
  const unmatched = placed.x.length - rows.x.length;
  diagnostics.push(
    note(
      "empty-rows",
      { count: unmatched },
      `Dropped for a row of empty cells: ${counted(unmatched, "pair")} (${where}).`,
    ),
  );
  return { rows, unmatched };
}

function indexIds(
  table: DataTable,
  cols: number[],
  { "id-match": match, "data-version": version }: DataOptions,
) {
  const given = idsOf(table, ...cols);
  const ids = differencesOf(version).exactIds ? given : keysOf(table, cols, match, version);
  const [rowOf, repeated] = [new Map<string | undefined, number>(), new Set<string>()];
  ids.forEach((each, row) => {
    if (each !== undefined && rowOf.has(each)) repeated.add(each);
    else if (each !== undefined) rowOf.set(each, row);
  });
  return { table, given, ids, rowOf, repeated };
}

function byId(sources: TableSet, id: Roles["id"], options: DataOptions, diagnostics: Diagnostic[]): Pairing {
  const views = VIEW_SLOTS.flatMap((slot) =>
    sources[slot] ? indexIds(sources[slot], id[slot]!, options) : [],
  );
  const [[first], metadata] = [views, sources.metadata && indexIds(sources.metadata, id.metadata!, options)];
  for (const [one, other] of eachPair(views)) {
    const repeated = [...one.repeated].flatMap((key) =>
      other.repeated.has(key) ? one.given[one.rowOf.get(key)!]! : [],
    );
    if (repeated.length > 0)
      throw badInput(
        say`These ids repeat in both ${one.table.source} and ${other.table.source}, so their rows cannot be paired: ${listed(repeated)}. If it takes several columns to name a row, list them all in ${mention("id-column")}. If the rows are in step, make that column the ${mention("group-column")} instead.`,
        jointAnswer(one.table, other.table),
      );
  }
  if (metadata && metadata.repeated.size > 0)
    throw badInput(
      `These ids repeat in ${metadata.table.source}: ${listed([...metadata.repeated])}. Give each one row.`,
    );

  // The view in which an id repeats lists its samples, and the first lists the rest.
  const listerOf = (key?: string) => views.find(({ repeated }) => repeated.has(key!)) ?? first;
  const joined = views
    .flatMap((lister) =>
      lister.ids.flatMap((key, row) =>
        listerOf(key) === lister ? [views.map((view) => (view === lister ? row : view.rowOf.get(key)))] : [],
      ),
    )
    .filter((pair): pair is number[] => !pair.includes(undefined));
  const detailIds = metadata && indexIds(sources.x, id.x!.slice(0, id.metadata!.length), options).ids;
  const pairs = joined.filter(([row]) => !metadata || metadata.rowOf.has(detailIds![row]));
  for (const { table, given, ids, rowOf, repeated } of views) {
    const row = ids.findIndex((key, each) => repeated.has(key!) && given[each] !== given[rowOf.get(key)!]);
    if (row >= 0)
      diagnostics.push(
        warning(
          "ids-merged",
          { source: table.source, id: given[row] },
          say`${table.source}: ${mention("id-match")} takes different ids for one, such as ${listed([given[rowOf.get(ids[row])!]!, given[row]!])}. Check that they are the same sample.`,
        ),
      );
  }
  const better = [...views.slice(1), metadata].flatMap((other) => {
    const best =
      other && id.x!.length === 1 && pairs.length < first.ids.length && bestMatch([first.given, other.given]);
    const shared = [...first.rowOf.keys()].filter((key) => other?.rowOf.has(key)).length;
    if (!best || best.shared <= shared || best.match === "exact") return [];
    const theirs = new Map(other.given.map((each) => [each && idKey(each, best.match), each]));
    const example = first.given.find(
      (each, row) => each && !other.rowOf.has(first.ids[row]) && theirs.has(idKey(each, best.match)),
    )!;
    const finding = `${counted(best.shared - shared, "more id")} would find a partner${describeMatch(best.match)}, as ${listed([example])} would find ${listed([theirs.get(idKey(example, best.match))!])}.`;
    return { finding, remedy: { label: "Yes, match them", choices: { "id-match": String(best.match) } } };
  })[0];
  if (better && pairs.length > 0 && !isAccepted(options, "pairing"))
    diagnostics.push(
      question("id-match", {
        wording: better.finding,
        question: "Are they the same samples?",
        answers: [better.remedy, accepting(options, "pairing", "No, they differ")],
      }),
    );
  if (pairs.length === 0) {
    const examples = [...views, metadata].flatMap((each) =>
      each ? `${each.table.source} has ${listed(each.given.slice(0, 3).map((one) => one ?? ""))}` : [],
    );
    const advice = better
      ? say` ${better.finding} If they are the same samples, ${mention("id-match", "set")} to ${better.remedy.choices["id-match"]}.`
      : id.x!.length > 1
        ? " A third table needs the first of the columns that name a row."
        : views.map((each) => describePrefix(each.table, each.given)).join("");
    throw badInput(say`No id is in every table. ${examples.join("; ")}.${advice}`, better?.remedy);
  }

  const rows = rowsFor(sources, (source) =>
    pairs.map((pair) =>
      source === "metadata" ? metadata!.rowOf.get(detailIds![pair[0]])! : pair[viewIn(source)],
    ),
  );
  // A sample that several views lose counts once.
  const lost = new Map<unknown, number>();
  views.forEach(({ table, given, ids }, view) => {
    const used = new Set(rows[VIEW_SLOTS[view]]);
    const left = [...ids.keys()].filter((row) => !used.has(row));
    const leftIds = left.map((row) => given[row] ?? "");
    if (left.length > 0)
      diagnostics.push(
        (left.length > MANY_LOST * ids.length ? warning : note)(
          "unmatched-ids",
          { source: table.source, count: left.length },
          `${table.source}: ${counted(left.length, "row")} left out, for an id that is not in every table: ${listed(leftIds, 3)}.`,
        ),
      );
    for (const same of grouped(left, (row) => ids[row])) {
      const key = ids[same[0]] ?? view;
      lost.set(key, Math.max(lost.get(key) ?? 0, same.length));
    }
  });
  const lostIds = [...lost.keys()].filter((key) => typeof key === "string");
  const repeats = views.some(({ repeated }) => repeated.size > 0);
  if (repeats)
    diagnostics.push(note("repeated-ids", {}, "Some ids repeat. Pairs that share an id stay in one split."));
  return {
    rows,
    unmatched: sum(lost.values()),
    lacking: views.map(({ rowOf }) => lostIds.filter((key) => !rowOf.has(key)).length),
    sharedIds: repeats ? rows.x.map((row) => first.ids[row] ?? `row ${row}`) : undefined,
  };
}

/** Some programs put the name of the measure before each sample's, as in "Intensity S01". */
function describePrefix({ source }: DataTable, ids: (string | undefined)[]): string {
  const prefixes = ids.map((id) => /^(.+) \S+$/.exec(id ?? "")?.[1]);
  const [same = []] = grouped(prefixes, (each) => each).sort((a, b) => b.length - a.length);
  const [prefix] = same;
  return prefix && same.length > ids.length / 2
    ? ` In ${source}, ids begin with ${listed([prefix])}. If that names a measure, take it off the samples' names.`
    : "";
}
