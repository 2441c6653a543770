/** Pairs, from the main files and then from any fixed test files, read a row or a column at a time. */
import { viewsUpTo, type ViewIndex, type Views } from "../../common/views";
import { rowOf, zeros, type Matrix } from "../../math/matrix";
import { nameWithLevel } from "../columns/categories";
import { readColumn, readRow, rowSums, type FeatureSource } from "../columns/feature-cells";
import { idsOf } from "../columns/ids";
import { type Column, columnName, type Roles, type TableSet, viewSource } from "../columns/roles";
import { idAt, placeOf, textAt, type DataTable } from "../files/table";
import { usualViewName } from "../named-views";
import { VIEW_SLOTS } from "../slots";
import { viewNamesOf } from "../view-names";
import { mapRows, type Pairing } from "./pairing";

export interface Batch extends Pairing {
  sources: TableSet;
  roles: Roles;
  /** Whether its groups are only stretches of one series, cut so that no window crosses a split. */
  stretches?: boolean;
  /** With a time column: each pair's moment. */
  times?: number[];
}

export function featureSource({ sources, roles }: Batch, view: ViewIndex): FeatureSource {
  return {
    table: sources[viewSource(sources, view)]!,
    columns: roles.features[view],
    levels: roles.levels?.[view],
  };
}

export class Samples {
  readonly count: number;
  readonly views: Views<ViewIndex>;
  readonly featureNames: Views<string[]>;

  constructor(readonly batches: Batch[]) {
    this.count = batches.reduce((count, { rows }) => count + rows.x.length, 0);
    this.views = viewsUpTo(batches[0].roles.features.length);
    this.featureNames = this.views.map((view) => {
      const { table, columns, levels } = featureSource(batches[0], view);
      return columns.map((col, j) => nameWithLevel(table.names[col], levels?.[j]));
    });
  }

  /** Undefined unless each view has a file or a part of its own. */
  get viewNames(): Views<string> | undefined {
    if (this.views.length === 1) return [this.table(0).viewName ?? usualViewName(this.table(0).source)];
    return this.table(0).viewName
      ? this.viewKeys
      : viewNamesOf(this.views.map((view) => this.table(view).source));
  }

  get viewKeys(): Views<string> {
    return this.views.map((view) => this.table(view).viewName ?? VIEW_SLOTS[view]);
  }

  /** What to call a view at the start of a sentence about it. */
  title(view: ViewIndex): string {
    const { viewName, source } = this.table(view);
    return viewName ?? (this.viewNames ? source : `View ${view + 1}`);
  }

  table(view: ViewIndex): DataTable {
    return featureSource(this.batches[0], view).table;
  }

  /** Each of these features in turn, with a value for each pair. The array is used again for the next. */
  *columns(view: ViewIndex, indices: Iterable<number>): Generator<[index: number, column: Float64Array]> {
    const column = new Float64Array(this.count);
    for (const index of indices) {
      let first = 0;
      for (const batch of this.batches) {
        const rows = batch.rows[viewSource(batch.sources, view)];
        readColumn(featureSource(batch, view), index, rows, column.subarray(first, (first += rows.length)));
      }
      yield [index, column];
    }
  }

  /** One pair's features in one view. */
  row(
    view: ViewIndex,
    pair: number,
    out: Float64Array = new Float64Array(this.featureNames[view].length),
    indices?: number[],
  ) {
    return readRow(...this.locate(view, pair), out, indices);
  }

  /** For each pair, the sum of `term` over those of its features in one view that are not 0. */
  rowSums(view: ViewIndex, term: (value: number, feature: number) => number): number[] {
    return this.batches.flatMap((batch) =>
      rowSums(featureSource(batch, view), batch.rows[viewSource(batch.sources, view)], term),
    );
  }

  /** Some of a view's features, with a row for each of these pairs. */
  matrix(view: ViewIndex, indices: number[], pairs: number[]): Matrix {
    const out = zeros(pairs.length, indices.length);
    pairs.forEach((pair, i) => this.row(view, pair, rowOf(out, i), indices));
    return out;
  }

  /** Where a feature's value for a pair is in its file. */
  place(view: ViewIndex, index: number, pair: number): string {
    const [{ table, columns }, row] = this.locate(view, pair);
    return placeOf(table, row, columns[index]);
  }

  private locate(view: ViewIndex, pair: number): [FeatureSource, row: number] {
    const inMain = this.batches[0].rows.x.length;
    const [batch, place] = pair < inMain ? [this.batches[0], pair] : [this.batches[1], pair - inMain];
    return [featureSource(batch, view), batch.rows[viewSource(batch.sources, view)][place]];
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
    const name = columnName(main.sources, column);
    const col = fixed?.sources[column.source]?.names.indexOf(name) ?? -1;
    return this.texts((roles) => (roles === main.roles ? column : col < 0 ? undefined : { ...column, col }));
  }

  /** Each pair's id or row name, or else its place among view 1's rows. */
  ids(): string[] {
    return this.batches.flatMap(({ sources: { x, metadata }, roles, rows }, batch) => {
      if (x.rowNames) return rows.x.map((row) => x.rowNames![row]);
      if (roles.id.x === undefined && roles.id.metadata !== undefined)
        return rows.metadata.map((row) => idAt(metadata!, row, roles.id.metadata![0])!);
      const ids = idsOf(x, ...(roles.id.x ?? (x.hasRowNames ? [0] : [])));
      return rows.x.map((row) => ids[row] || `${batch > 0 ? "test " : ""}row ${row + 1}`);
    });
  }

  /** The pairs for which `keep` is true. */
  where(keep: boolean[]): Samples {
    let offset = 0;
    return new Samples(
      this.batches.map((batch) => {
        const inBatch = keep.slice(offset, (offset += batch.rows.x.length));
        const kept = <T>(items: T[]) => items.filter((_, index) => inBatch[index]);

        return {
          ...batch,
          rows: mapRows(batch.rows, kept),
          sharedIds: batch.sharedIds && kept(batch.sharedIds),
          times: batch.times && kept(batch.times),
        };
      }),
    );
  }
}
