/** Which row of each table belongs to each pair. */
import { counted, formatCount } from "../../common/format";
import { type DataTable, textAt } from "../files/table";
import { idsOf, likelyIds } from "./likely-ids";
import { type Remarks, badData, listed } from "./options";
import { type Roles, type SourceName, type Sources, entriesOf } from "./roles";

export interface Pairing {
  /** For each table, the row of each pair. */
  rows: Record<SourceName, number[]>;
  /** Rows that found no partner. */
  unmatched: number;
  /** Each pair's id, where ids repeat and so form groups. */
  sharedIds?: string[];
}

export function pairRows(sources: Sources, id: Roles["id"], remarks: Remarks): Pairing {
  return id.x === undefined ? byOrder(sources, remarks) : byId(sources, id, remarks);
}

function byOrder(sources: Sources, remarks: Remarks): Pairing {
  const [{ x }, { warnings }] = [sources, remarks];
  const aroundGaps = pairAroundGaps(sources, remarks);
  if (aroundGaps) return aroundGaps;
  for (const [source, table] of entriesOf(sources)) {
    if (source === "x") continue;
    const likely = likelyIds(x, table);
    const joinAdvice = likely && `To join them on "${x.names[likely[0]]}", set id-column.`;
    if (table.rows !== x.rows) {
      const turned = [x.cols - table.cols, x.cols - table.rows, x.rows - table.cols].some(
        (gap) => gap >= 0 && gap <= 1,
      );
      const advice =
        joinAdvice ??
        `Give them the same rows or an id-column${turned ? ", or set transpose if samples are in columns" : ""}.`;
      throw badData(
        `${x.source} has ${formatCount(x.rows)} rows and ${table.source} has ${formatCount(table.rows)}, so they cannot be paired by order. ${advice}`,
      );
    }
    if (likely && idsOf(x, likely[0]).some((each, row) => each !== textAt(table, row, likely[1]))) {
      warnings.push(
        `Rows are paired by order, but what looks like an id is in a different order in ${x.source} and ${table.source}. ${joinAdvice}`,
      );
    }
  }
  const all = [...Array(x.rows).keys()];
  return { rows: { x: all, y: all, metadata: all }, unmatched: 0 };
}

/** A row of empty cells is a spacer, or a sample with nothing measured. The tables' lengths say which. */
function pairAroundGaps(sources: Sources, { notes }: Remarks): Pairing | undefined {
  const tables = entriesOf(sources).map(([, table]) => table);
  const alike = (of: (table: DataTable) => unknown) => new Set(tables.map(of)).size === 1;
  if (alike(({ gaps = [] }) => gaps.join())) return undefined;
  const where = tables
    .flatMap(({ source, gaps = [], lines }) =>
      gaps.length > 0 ? `${source}, above row ${lines?.[gaps[0]]}` : [],
    )
    .join("; ");
  const [asSpacers, asSamples] = [
    alike(({ rows }) => rows),
    alike(({ rows, gaps = [] }) => rows + gaps.length),
  ];
  if (asSpacers && asSamples)
    throw badData(
      `Rows of empty cells stand in different places (${where}), and could be spacers or samples. Delete the spacers, write NA in the samples, or set id-column.`,
    );
  if (asSpacers) notes.push(`Rows of empty cells are skipped as spacers (${where}).`);
  if (!asSamples) return undefined;

  const [x, y, metadata] = [sources.x, sources.y ?? sources.x, sources.metadata ?? sources.x].map(
    ({ rows, gaps = [] }) => {
      const places = [...Array(rows).keys()];
      for (const row of gaps.toReversed()) places.splice(row, 0, -1);
      return places;
    },
  );
  const whole = (rows: number[]) =>
    rows.filter((_, place) => Math.min(x[place], y[place], metadata[place]) >= 0);
  const unmatched = x.length - whole(x).length;
  notes.push(`Dropped for a row of empty cells: ${counted(unmatched, "pair")} (${where}).`);
  return { rows: { x: whole(x), y: whole(y), metadata: whole(metadata) }, unmatched };
}

function indexIds(table: DataTable, col: number) {
  const ids = idsOf(table, col);
  const [rowOf, repeated] = [new Map<string | undefined, number>(), new Set<string>()];
  ids.forEach((each, row) => {
    if (each !== undefined && rowOf.has(each)) repeated.add(each);
    else if (each !== undefined) rowOf.set(each, row);
  });
  return { table, ids, rowOf, repeated };
}

function byId(sources: Sources, id: Roles["id"], { notes }: Remarks): Pairing {
  const [x, y, metadata] = (["x", "y", "metadata"] as const).map(
    (name) => sources[name] && indexIds(sources[name], id[name]!),
  );
  const [first, second] = [x!, y ?? x!];
  const inBoth = y ? [...first.repeated].filter((each) => y.repeated.has(each)) : [];
  if (inBoth.length > 0) {
    throw badData(
      `These ids repeat in both ${first.table.source} and ${second.table.source}, so their rows cannot be paired: ${listed(inBoth)}. If the rows are in step, make that column the group-column instead.`,
    );
  }
  if (metadata && metadata.repeated.size > 0)
    throw badData(
      `These ids repeat in ${metadata.table.source}: ${listed([...metadata.repeated])}. Give each one row.`,
    );

  // Where an id repeats in view 2, that side lists its pairs.
  const fromFirst = first.ids.flatMap((each, row) =>
    y?.repeated.has(each!) ? [] : [[row, y ? y.rowOf.get(each) : row]],
  );
  const fromSecond =
    y?.ids.flatMap((each, row) => (y.repeated.has(each!) ? [[first.rowOf.get(each), row]] : [])) ?? [];
  const joined = [...fromFirst, ...fromSecond].filter((pair): pair is number[] => !pair.includes(undefined));
  const pairs = joined.filter(([row]) => !metadata || metadata.rowOf.has(first.ids[row]));
  if (pairs.length === 0) {
    const examples = [x, y, metadata].flatMap((each) =>
      each ? `${each.table.source} has ${listed([...each.rowOf.keys()].slice(0, 3) as string[])}` : [],
    );
    throw badData(`No id is in every table. ${examples.join("; ")}.`);
  }

  const rows = {
    x: pairs.map(([row]) => row),
    y: pairs.map(([, row]) => row),
    metadata: pairs.map(([row]) => metadata?.rowOf.get(first.ids[row]) ?? 0),
  };
  let unmatched = 0;
  for (const [index, used] of [
    [x, new Set(rows.x)],
    [y, new Set(rows.y)],
  ] as const) {
    const left = index?.ids.filter((_, row) => !used.has(row)).map((each) => each ?? "") ?? [];
    if (left.length > 0)
      notes.push(
        `${index!.table.source}: ${counted(left.length, "row")} left out, for an id that is not in every table: ${listed(left, 3)}.`,
      );
    unmatched += left.length;
  }
  // A pair that only the third table lacks was counted once for each view.
  if (y) unmatched -= joined.length - pairs.length;
  const grouped = first.repeated.size + second.repeated.size > 0;
  if (grouped) notes.push("Some ids repeat. Pairs that share an id stay in one split.");
  return {
    rows,
    unmatched,
    sharedIds: grouped ? rows.x.map((row) => first.ids[row] ?? `row ${row}`) : undefined,
  };
}
