/** What each column is for. */
import { type Diagnostic, note } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { listed } from "../../common/format";
import { BOTH_VIEWS } from "../../common/pair";
import { type ViewIndex, type Views, viewsUpTo } from "../../common/views";
import { mention, say } from "../../common/wording";
import { type DataTable, columnKinds, isNameless, placeOf, valueAt } from "../files/table";
import { differencesOf } from "../frozen/differences";
import { type DataOptions, columnsSetting, listedColumns } from "../options";
import { TABLE_NAMES, type TableName, VIEW_SLOTS, type ViewSlot, inViewSlots } from "../slots";
import type { Tables } from "../sources/table-reader";
import { unnamed } from "../view-names";
import { type Levels, unusedColumns } from "./categories";
import { findColumns, nameFor, noSuchColumn, quoteName, splitList } from "./column-lists";
import { idsOf } from "./ids";

/** The tables that describe one set of samples. With both views in one table, there is no `y`. */
export type TableSet = { x: DataTable } & Partial<Record<TableName, DataTable>>;

export interface Column {
  source: TableName;
  col: number;
}

export interface Roles {
  /** Each table's id, which may take several columns. Empty when rows pair by their order. */
  id: Partial<Record<TableName, number[]>>;
  label?: Column;
  outcome?: Column;
  group?: Column;
  split?: Column;
  time?: Column;
  covariates: Column[];
  /** Covariates and features that are categories although they are numbers. */
  categories: Column[];
  /** Undefined leaves them to the covariates. */
  strata?: Column[];
  features: Views<number[]>;
  /** A column that is a category stands in `features` once for each of its levels, which are these. */
  levels?: Views<Levels>;
}

/** All but the test files' tables. */
export function tableSetOf(tables: Tables): TableSet {
  return Object.fromEntries(
    TABLE_NAMES.flatMap((name) => (tables[name] ? [[name, tables[name]]] : [])),
  ) as TableSet;
}

export function viewsOf(sources: Tables): Views<ViewIndex> {
  return viewsUpTo(Math.max(2, inViewSlots(sources).length));
}

/** Whether the one table is all one view, which the outcome then stands opposite. */
function isSingleView({ y }: Tables, options: DataOptions): boolean {
  if (y) return false;
  const [only] = options.view;
  if (only && !options.outcome)
    throw badInput(
      say`There is only one view, ${listed([only.name])}. The lab needs at least two, or else an ${mention("outcome")}.`,
    );
  return Boolean(only ?? (options.outcome && ["", "none"].includes(listedColumns(options, 1))));
}

export function viewSource({ y }: Tables, view: ViewIndex): ViewSlot {
  return y ? VIEW_SLOTS[view] : "x";
}

/** For a message: the view's name, or else its number. */
export function calledView({ viewName }: DataTable, view: ViewIndex): string {
  return viewName ?? unnamed(view);
}

export function sameColumn(a: Column | undefined, b: Column): boolean {
  return a?.source === b.source && a.col === b.col;
}

export function isAmong(column: Column, columns: (Column | undefined)[]): boolean {
  return columns.some((each) => sameColumn(each, column));
}

/** As its table's header has it. `nameFor` gives what a setting calls it. */
export function columnName(sources: Tables, { source, col }: Column): string {
  return sources[source]!.names[col];
}

export function featureColumns(sources: Tables, { features }: Roles): Column[] {
  return features.flatMap((cols, view) => cols.map((col) => ({ source: viewSource(sources, view), col })));
}

export function tablesIn(sources: Tables): DataTable[] {
  return entriesOf(sources).map(([, table]) => table);
}

export function entriesOf(sources: Tables): [TableName, DataTable][] {
  return (["metadata", ...VIEW_SLOTS] as const).flatMap((name) =>
    sources[name] ? [[name, sources[name]]] : [],
  );
}

/** Never throws for a view that is empty or holds strays, so that the import dialog can show the roles regardless. */
export function assignRoles(sources: TableSet, options: DataOptions, diagnostics: Diagnostic[] = []): Roles {
  const entries = entriesOf(sources);
  const takenNames = new Set<string>();
  /** Each item comes from the first table that has it. A column of that name is a feature in no table. */
  function columnsFor(
    setting:
      | "label-column"
      | "outcome"
      | "group-column"
      | "split-column"
      | "time-column"
      | "covariates"
      | "categories"
      | "strata",
  ): Column[] {
    const items =
      setting.endsWith("-column") || setting === "outcome"
        ? [options[setting]].filter(Boolean)
        : splitList(options[setting]);
    return items.flatMap((item) => {
      const [source, table] = entries.find(([name, each]) => findColumns(each, item, name).length > 0) ?? [];
      if (!source || !table) throw noSuchColumn(setting, item, tablesIn(sources));
      const columns = findColumns(table, item, source);
      for (const col of setting === "categories" ? [] : columns)
        takenNames.add(isNameless(table.names[col]) ? `${source} ${col}` : table.names[col]);
      return columns.map((col) => ({ source, col }));
    });
  }
  const id = idColumns(sources, options);
  const [[label], [outcome], [group], [split], [time], covariates] = (
    ["label-column", "outcome", "group-column", "split-column", "time-column", "covariates"] as const
  ).map(columnsFor);

  const categories = columnsFor("categories");
  const strata = options.strata === "" ? undefined : options.strata === "none" ? [] : columnsFor("strata");

  const views = isSingleView(sources, options) ? [0] : viewsOf(sources);
  const sharesTable = !sources.y && views.length > 1;
  const chosen = views.map((view) => {
    const [table, list] = [sources[viewSource(sources, view)]!, listedColumns(options, view)];
    const columns = splitList(list).flatMap((item) => {
      const found = findColumns(table, item);
      if (found.length === 0 && item !== "none")
        throw noSuchColumn(columnsSetting(options, view), item, [table]);
      return found;
    });
    return list ? [...new Set(columns)] : undefined;
  });
  const halves = sharesTable && !chosen[0] && !chosen[1] ? imageHalves(sources.x) : undefined;
  if (halves)
    diagnostics.push(
      note("image-halves", {}, `${sources.x.source}: each image is cut into a left and a right half.`),
    );

  const features = views.map((view) => {
    const source = viewSource(sources, view);
    const table = sources[source]!;
    const hasRole = (col: number) =>
      id[source]?.includes(col) || takenNames.has(table.names[col]) || takenNames.has(`${source} ${col}`);
    const given = chosen[view] ?? halves?.[view];
    const isOutcome = (col: number) =>
      sameColumn(outcome, { source, col }) ||
      (!isNameless(table.names[col]) && table.names[col] === (outcome && columnName(sources, outcome)));
    if (chosen[view]?.some(isOutcome))
      throw badInput(
        say`The ${mention("outcome")} ${listed([options.outcome])} is also listed as a feature in ${mention(columnsSetting(options, view))}, so the model would be given the answer. Take it out of that list.`,
      );
    if (given) return given.filter((col) => !hasRole(col));
    if (sharesTable && !chosen[1 - view]) return [];
    const others = new Set(sharesTable ? chosen[1 - view] : []);
    const kinds = columnKinds(table);
    const free = [...kinds.keys()].filter(
      (col) =>
        !hasRole(col) && !others.has(col) && !(col === 0 && table.hasRowNames) && !table.skipped?.has(col),
    );
    const named = new Set(categories.flatMap((each) => (each.source === source ? each.col : [])));
    const left = free.filter((col) => kinds[col] !== "numbers" && !named.has(col));
    diagnostics.push(...unusedColumns(table, left, (col) => nameFor(sources, { source, col }), options));
    return free.filter((col) => kinds[col] === "numbers" || named.has(col));
  });
  const { labelCol: col } = sources.metadata ?? {};
  return {
    id,
    label: label ?? outcome ?? (col === undefined ? undefined : { source: "metadata", col }),
    outcome,
    group,
    split,
    time,
    covariates,
    categories,
    strata,
    features,
  };
}

/**
 * Each table's id is the first of the listed columns that it has, or else its row names. If every view has all of the
 * columns, and the first repeats in each, they form one id. The sample details may then have only the first few.
 */
export function idColumns(sources: TableSet, options: DataOptions): Roles["id"] {
  const [entries, list] = [entriesOf(sources), options["id-column"]];
  // Beside pictures, the tables have been put in the order of their names already.
  if (!list || sources.x.rowNames) return {};
  const named = entries.map(([source, table]) => [
    ...new Set([list, ...splitList(list)].flatMap((item) => findColumns(table, item, source).slice(0, 1))),
  ]);
  // A table that was turned has its ids under the name that stood in its corner.
  const inCorner = ({ transposed, sheet }: DataTable) =>
    transposed && sheet?.rows.find(({ line }) => line === sheet.headerLine)?.cells[0] === list;
  if (named.every(({ length }) => length === 0) && !tablesIn(sources).some(inCorner))
    throw noSuchColumn("id-column", list, tablesIn(sources));
  const joined = entries.flatMap(([source, table], index) =>
    source === "metadata" && sources.y ? [] : { table, parts: named[index] },
  );
  const together =
    !differencesOf(options["data-version"]).numericIds &&
    joined.length > 1 &&
    joined.every(
      ({ table, parts }) =>
        parts.length > 1 &&
        parts.length === joined[0].parts.length &&
        new Set(idsOf(table, parts[0])).size < table.rows,
    );
  return Object.fromEntries(
    entries.map(([source, table], index) => {
      if (named[index].length > 0)
        return [source, named[index].slice(0, together ? joined[0].parts.length : 1)];
      if (!table.hasRowNames) throw noSuchColumn("id-column", list, [table]);
      return [source, [0]];
    }),
  );
}

export function imageHalves({ image, cols }: DataTable): Views<number[]> | undefined {
  if (!image || image.width < 2) return undefined;
  const side = (col: number) => Number(Math.floor(col / image.channels) % image.width >= image.width >> 1);
  return BOTH_VIEWS.map((view) => [...Array(cols).keys()].filter((col) => side(col) === view));
}

/** Refuses a view with no columns. */
export function checkFeatures(table: DataTable, columns: number[], view: ViewIndex, alone: boolean): void {
  if (columns.length === 0) {
    throw badInput(
      alone
        ? say`Both views are in ${table.source}. Say which columns are view ${view + 1} with ${mention(`${VIEW_SLOTS[view]}-columns`)}, or give a second file.`
        : say`${table.source} has no column of numbers left for ${calledView(table, view)}. If its samples are in columns, ${mention("transpose", "set")}. If the files' decimal marks differ, ${mention("decimal", "set")} for each, as in comma/point.`,
    );
  }
}

export function checkNumeric(table: DataTable, col: number): void {
  for (const [row, text] of table.texts.get(col) ?? []) {
    if (Number.isNaN(valueAt(table, row, col))) {
      throw badInput(
        say`${placeOf(table, row, col)} holds ${listed([text])}, which is not a finite number. Correct it, leave the column out or, if it means missing, add it to ${mention("missing-values")}.`,
        { label: `Take ${listed([text])} as missing`, choices: { "missing-values": quoteName(text) } },
      );
    }
  }
}
