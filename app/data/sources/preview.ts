/** What the import dialog shows of a table. */
import { findColumns, splitList } from "../columns/column-lists";
import { type RoleName, roleNamesOf } from "../columns/role-names";
import { type Roles, type TableSet, assignRoles, entriesOf } from "../columns/roles";
import { type DataTable, idAt, valueAt } from "../files/table";
import type { DataOptions } from "../options";
import type { TableName } from "../slots";

export interface Preview extends Pick<
  DataTable,
  "rows" | "cols" | "names" | "sheet" | "transposed" | "viewName"
> {
  roles: RoleName[];
  isPicture: boolean;
  /** The first few rows, by column. */
  cells: string[][];
}

const PREVIEW_ROWS = 4;
/** Further columns are listed, but with no cells. */
const MOST_PREVIEWED = 25_000;
const NO_ROLES: Roles = { id: {}, covariates: [], categories: [], features: [] };

export function previewsOf(sources: TableSet, options: DataOptions): Partial<Record<TableName, Preview>> {
  const roles = rolesSoFar(sources, options);
  return Object.fromEntries(
    entriesOf(sources).map(([source, table]) => {
      const { rows, cols, names, sheet, transposed, viewName } = table;
      const shown = [...Array(Math.min(rows, PREVIEW_ROWS)).keys()];
      const cells = names
        .slice(0, MOST_PREVIEWED)
        .map((_, col) => shown.map((row) => cellOf(table, row, col)));
      const named = roleNamesOf(roles, sources, source);
      return [
        source,
        {
          rows,
          cols,
          names,
          sheet,
          transposed,
          viewName,
          cells,
          roles: named,
          isPicture: Boolean(table.image),
        },
      ];
    }),
  );
}

function cellOf(table: DataTable, row: number, col: number): string {
  const value = valueAt(table, row, col);
  return Number.isNaN(value) || Number.isInteger(value)
    ? (idAt(table, row, col) ?? "").slice(0, 80)
    : String(Number(value.toPrecision(6)));
}

/** While the user is still choosing, one table may have its id and another not. Preparing the data reports that. */
function rolesSoFar(sources: TableSet, options: DataOptions): Roles {
  for (const list of [options["id-column"], ""]) {
    try {
      const roles = assignRoles(sources, { ...options, "id-column": list });
      for (const [source, table] of entriesOf(sources)) {
        roles.id[source] ??= splitList(options["id-column"])
          .flatMap((item) => findColumns(table, item, source))
          .slice(0, 1);
      }
      return roles;
    } catch {
      continue;
    }
  }
  return NO_ROLES;
}
