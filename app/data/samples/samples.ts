/** Pairs, from the main files and then from any fixed test files, read a few columns at a time. */
import type { Pair, ViewIndex } from "../../common/pair";
import { type Matrix, zeros } from "../../math/matrix";
import { type Column, type Roles, type TableName, type TableSet, viewSource } from "../columns/roles";
import { type DataTable, idAt, placeOf, textAt } from "../files/table";
import type { Pairing } from "./pairing";

export interface Batch extends Pairing {
  sources: TableSet;
  roles: Roles;
  /** Whether its groups are only stretches of one series, cut so that no window crosses a split. */
  stretches?: boolean;
}

export class Samples {
  readonly count: number;
  readonly featureNames: Pair<string[]>;

  constructor(readonly batches: Batch[]) {
    this.count = batches.reduce((count, { rows }) => count + rows.x.length, 0);
    const names = (view: ViewIndex) =>
      batches[0].roles.features[view].map((col) => this.table(view).names[col]);
    this.featureNames = [names(0), names(1)];
  }

  table(view: ViewIndex, { sources } = this.batches[0]): DataTable {
    return sources[viewSource(sources, view)]!;
  }

  /** Writes each of some features' values, pair by pair, into its own array of `out`. */
  features(view: ViewIndex, indices: number[], out: Float64Array[]): void {
    let next = 0;
    for (const batch of this.batches) {
      const { values, cols } = this.table(view, batch);
      const rows = batch.rows[viewSource(batch.sources, view)];
      const wanted = indices.map((index) => batch.roles.features[view][index]);
      for (let i = 0; i < rows.length; i++, next++)
        for (let j = 0; j < wanted.length; j++) out[j][next] = values[rows[i] * cols + wanted[j]];
    }
  }

  /** One pair's features in one view. */
  row(view: ViewIndex, pair: number): number[] {
    const { table, row, features } = this.locate(view, pair);
    return features.map((col) => table.values[row * table.cols + col]);
  }

  /** Some of a view's features, with a row for each of these pairs. */
  matrix(view: ViewIndex, indices: number[], pairs: number[]): Matrix {
    const out = zeros(pairs.length, indices.length);
    pairs.forEach((pair, i) => {
      const {
        table: { values, cols },
        row,
        features,
      } = this.locate(view, pair);
      for (let j = 0; j < out.cols; j++)
        out.values[i * out.cols + j] = values[row * cols + features[indices[j]]];
    });
    return out;
  }

  /** Where a feature's value for a pair is in its file. */
  place(view: ViewIndex, index: number, pair: number): string {
    const { table, row, features } = this.locate(view, pair);
    return placeOf(table, row, features[index]);
  }

  private locate(view: ViewIndex, pair: number) {
    const inMain = this.batches[0].rows.x.length;
    const [batch, place] = pair < inMain ? [this.batches[0], pair] : [this.batches[1], pair - inMain];
    const row = batch.rows[viewSource(batch.sources, view)][place];
    return { table: this.table(view, batch), row, features: batch.roles.features[view] };
  }

  /** Each pair's cell in the column that `pick` finds among a batch's roles. */
  texts(pick: (roles: Roles) => Column | undefined, cellAt = textAt): (string | undefined)[] {
    return this.batches.flatMap(({ sources, roles, rows }) => {
      const column = pick(roles);
      return rows[column?.source ?? "x"].map((row) =>
        column && row >= 0 ? cellAt(sources[column.source]!, row, column.col) : undefined,
      );
    });
  }

  /** Each pair's cell in a column of the main files. Test files give theirs if they have a column of that name. */
  cells(column: Column): (string | undefined)[] {
    const [main, fixed] = this.batches;
    const name = main.sources[column.source]!.names[column.col];
    const col = fixed?.sources[column.source]?.names.indexOf(name) ?? -1;
    return this.texts((roles) => (roles === main.roles ? column : col < 0 ? undefined : { ...column, col }));
  }

  /** Each pair's id or row name, or else its place among view 1's rows. */
  ids(): string[] {
    return this.batches.flatMap(({ sources: { x, metadata }, roles, rows }, batch) => {
      if (x.rowNames) return rows.x.map((row) => x.rowNames![row]);
      if (roles.id.x === undefined && roles.id.metadata !== undefined)
        return rows.metadata.map((row) => idAt(metadata!, row, roles.id.metadata!)!);
      const col = roles.id.x ?? (x.hasRowNames ? 0 : undefined);
      return rows.x.map(
        (row) => (col !== undefined && idAt(x, row, col)) || `${batch > 0 ? "test " : ""}row ${row + 1}`,
      );
    });
  }

  /** The pairs for which `keep` is true. */
  where(keep: boolean[]): Samples {
    let offset = 0;
    return new Samples(
      this.batches.map((batch) => {
        const inBatch = keep.slice(offset, (offset += batch.rows.x.length));
        const kept = <T>(items: T[]) => items.filter((_, index) => inBatch[index]);
        const rows = (name: TableName) => kept(batch.rows[name]);
        return {
          ...batch,
          rows: { x: rows("x"), y: rows("y"), metadata: rows("metadata") },
          sharedIds: batch.sharedIds && kept(batch.sharedIds),
        };
      }),
    );
  }
}
