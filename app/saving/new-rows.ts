import type { Preparation } from "../data/details";
import { type DataTable, isNameless, textAt } from "../data/files/table";
import { findColumns, splitList } from "../data/columns/column-lists";
import { badData } from "../data/options";
import { checkNumeric } from "../data/columns/roles";
import { type Matrix, matrixOf } from "../math/matrix";
import type { Settings } from "../run/settings-table";

const withoutPrefix = (item: string) => item.replace(/^(x|y|metadata):/, "");

/** The ids, groups and covariates of new rows, from their own table or else from a third one. */
export class NewRows {
  private readonly idCol: number | undefined;
  private readonly metadataRow: (row: number) => number | undefined = (row) => row;

  constructor(
    private readonly table: DataTable,
    private readonly metadata: DataTable | undefined,
    private readonly preparation: Preparation,
    private readonly settings: Settings,
    private readonly notes: string[],
  ) {
    const [list, { id }] = [settings["id-column"], preparation];
    const items = list ? [list, ...splitList(list)].map(withoutPrefix) : [];
    const usual = (each: DataTable) =>
      each.hasRowNames
        ? [0]
        : each.names.flatMap((name, col) => (/^(sample[ _]?)?id$/i.test(name) ? col : []));
    // A position says where the id stood in the run's own file, so it holds only for a file with no header and that layout.
    const placed = id && table.names.every(isNameless) && table.cols === id.tableCols ? [id.position] : [];
    const named = [id?.name, ...items].flatMap((name) =>
      name && !isNameless(name) && table.names.includes(name) ? table.names.indexOf(name) : [],
    );
    const ours = (this.idCol = [...named, ...placed, ...usual(table)].at(0));
    if (list && ours === undefined)
      notes.push(`${table.source} has no id column, so its rows are taken in their order.`);
    if (!metadata) return;

    const theirs = [...items.flatMap((item) => findColumns(metadata, item)), ...usual(metadata)].at(0);
    if (ours !== undefined && theirs !== undefined) {
      const rows = new Map(
        Array.from({ length: metadata.rows }, (_, row) => [textAt(metadata, row, theirs), row]),
      );
      this.metadataRow = (row) => rows.get(textAt(table, row, ours));
    } else if (list || metadata.rows !== table.rows) {
      throw badData(`${metadata.source} and ${table.source} need an id column each, to be joined.`);
    }
  }

  ids(rows: number[]): { name: string; values: string[] } | undefined {
    const { table, idCol } = this;
    if (idCol === undefined)
      return table.rowNames && { name: "id", values: rows.map((row) => table.rowNames![row]) };
    const unnamed = (table.hasRowNames && idCol === 0) || isNameless(table.names[idCol]);
    return {
      name: unnamed ? "id" : table.names[idCol],
      values: rows.map((row) => textAt(table, row, idCol) ?? ""),
    };
  }

  groups(): (string | undefined)[] {
    const name = withoutPrefix(this.settings["group-column"]);
    const cellAt = name ? this.column(name, "keeps its windows within") : () => undefined;
    return Array.from({ length: this.table.rows }, (_, row) => cellAt(row));
  }

  /** Gives a column for each of the covariates' terms, for some rows. */
  covariateTerms(): ((rows: number[]) => Matrix) | undefined {
    const terms = this.preparation.covariates?.terms;
    if (!terms) return undefined;
    const readers = terms.map(({ name, level, base, mean }) => {
      const cellAt = this.column(name, "takes out the covariate", level === undefined);
      const levels = new Set([base, ...terms.filter((term) => term.name === name).map((term) => term.level)]);
      const note = `Some rows have no "${name}" that training saw, so its average effect is taken out of them.`;
      return (row: number) => {
        const cell = cellAt(row);
        if (cell !== undefined && level === undefined) return Number(cell);
        if (cell !== undefined && levels.has(cell)) return Number(cell === level);
        if (!this.notes.includes(note)) this.notes.push(note);
        return mean;
      };
    });
    return (rows) => matrixOf(rows.length, terms.length, (i, t) => readers[t](rows[i]));
  }

  private column(name: string, use: string, numeric = false): (row: number) => string | undefined {
    for (const source of [this.table, this.metadata]) {
      const col =
        source &&
        (source.names.includes(name) ? source.names.indexOf(name) : findColumns(source, name).at(0));
      if (!source || col === undefined) continue;
      if (numeric) checkNumeric(source, col);
      return (row) => {
        const sourceRow = source === this.table ? row : this.metadataRow(row);
        return sourceRow === undefined ? undefined : textAt(source, sourceRow, col);
      };
    }
    throw badData(
      `This run ${use} "${name}", so new rows need that column too, in their own file or in a metadata file.`,
    );
  }
}
