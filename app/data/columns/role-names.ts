/** Roles as the import dialog shows them, one for each column, and back again as settings. */
import { formatPositions } from "../files/positions";
import type { DataTable } from "../files/table";
import type { DataChoices } from "../options";
import { type TableName, VIEW_SLOTS, type ViewSlot } from "../slots";
import { findColumns, nameFor, splitList } from "./column-lists";
import { type Column, type Roles, type TableSet, viewSource } from "./roles";

/** A named view has a table to itself, whose columns are simply a "feature". */
export const ROLE_NAMES = [
  "view 1",
  "view 2",
  "feature",
  "id",
  "label",
  "outcome",
  "group",
  "covariate",
  "split",
  "time",
  "ignore",
] as const;
export type RoleName = (typeof ROLE_NAMES)[number];

type BySource<T> = Partial<Record<TableName, T>>;
type Named = BySource<Pick<DataTable, "names" | "viewName">>;
export type NamedRoles = BySource<Pick<DataTable, "names" | "viewName"> & { roles: RoleName[] }>;

const SOURCES = ["metadata", ...VIEW_SLOTS] as const;
const SINGLE = ["label", "outcome", "group", "split", "time"] as const;

/** Plain names, unless one table's id has the name of another table's ordinary column. */
export function idList(tables: Named, ids: Column[]): string {
  const names = ids.map(({ source, col }) => tables[source]!.names[col]);
  const isId = (source: TableName, name: string) =>
    ids.some((each, index) => each.source === source && names[index] === name);
  const clash = ids.some(({ source }) =>
    names.some((name) => !isId(source, name) && tables[source]!.names.includes(name)),
  );
  return [
    ...new Set(
      ids.map((each) =>
        clash ? `${tables[each.source]!.viewName ?? each.source}:${each.col + 1}` : nameFor(tables, each),
      ),
    ),
  ].join(",");
}

export function isFeature(role: RoleName): boolean {
  return role === "feature" || role.startsWith("view");
}

export function roleNamesOf(roles: Roles, sources: TableSet, source: TableName): RoleName[] {
  const { cols, viewName } = sources[source]!;
  const names = Array<RoleName>(cols).fill("ignore");
  roles.features.forEach((columns, view) => {
    if (viewSource(sources, view) !== source) return;
    for (const col of columns) names[col] = viewName ? "feature" : ROLE_NAMES[view];
  });
  for (const column of roles.covariates) if (column.source === source) names[column.col] = "covariate";
  for (const role of SINGLE) if (roles[role]?.source === source) names[roles[role].col] = role;
  for (const col of roles.id[source] ?? []) names[col] = "id";
  return names;
}

/** Whether only one column of a table can have this role. */
export function isSingle(role: RoleName): boolean {
  return role === "id" || SINGLE.some((each) => each === role);
}

/** Gives `columns` of one table a role. Every other column keeps its own, unless two cannot share it. */
export function withRole<Tables extends NamedRoles>(
  tables: Tables,
  source: TableName,
  columns: number[],
  role: RoleName,
): Tables {
  const chosen = new Set(columns);
  // A join needs an id in every table, so taking one away takes them all.
  const losesId = role !== "id" && columns.some((col) => tables[source]?.roles[col] === "id");
  const changed = Object.entries(tables).map(([each, table]) => {
    const roles = table.roles.map((old, col) => {
      if (each === source && chosen.has(col)) return role;
      const displaced =
        old === "id" ? losesId || (role === "id" && each === source) : old === role && isSingle(role);
      return displaced ? "ignore" : old;
    });
    return [each, { ...table, roles }];
  });
  return Object.fromEntries(changed);
}

/** A column that is no longer a covariate, the outcome or a feature leaves the `categories` too. */
export function choicesFor(tables: NamedRoles, categories = ""): DataChoices {
  const having = (wanted: RoleName): Column[] =>
    SOURCES.flatMap(
      (source) =>
        tables[source]?.roles.flatMap((role, col) => (role === wanted ? { source, col } : [])) ?? [],
    );
  const named = (wanted: RoleName) =>
    having(wanted)
      .map((column) => nameFor(tables, column))
      .join(",");
  const positions = (columns: Column[]) => formatPositions(columns.map(({ col }) => col)) || "none";
  const ofView = (slot: ViewSlot) => positions(having("feature").filter(({ source }) => source === slot));
  return {
    ...(tables.x?.viewName
      ? {
          columns: VIEW_SLOTS.filter((slot) => tables[slot])
            .map(ofView)
            .join("/"),
        }
      : { "x-columns": positions(having("view 1")), "y-columns": positions(having("view 2")) }),
    "id-column": idList(tables, having("id")),
    "label-column": named("label"),
    outcome: named("outcome"),
    "group-column": named("group"),
    "split-column": named("split"),
    "time-column": named("time"),
    covariates: named("covariate"),
    categories: splitList(categories)
      .filter((item) =>
        (["covariate", "outcome", ...ROLE_NAMES.filter(isFeature)] as const)
          .flatMap(having)
          .some(({ source, col }) => {
            const table = tables[source]!;
            return findColumns({ ...table, cols: table.names.length }, item, source).includes(col);
          }),
      )
      .join(","),
  };
}
