/** Context windows: each row of an ordered table, side by side with its neighbours. */
import { type Diagnostic, note } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { counted } from "../../common/format";
import { grouped } from "../../common/grouped";
import { nameWithLevel } from "../columns/categories";
import { nameFor } from "../columns/column-lists";
import { type FeatureSource, readRow } from "../columns/feature-cells";
import { type Column, columnName, isAmong, sameColumn, type TableSet, viewSource } from "../columns/roles";
import { sampleColumns } from "../columns/sample-columns";
import {
  type DataTable,
  ROW_NAMES,
  checkCells,
  idAt,
  isNameless,
  plainTable,
  tableOfColumns,
} from "../files/table";
import type { DataOptions } from "../options";
import { VIEW_SLOTS } from "../slots";
import { rowsFor } from "./pairing";
import { type Batch, Samples, featureSource } from "./samples";

/** A series with no groups is cut into about this many stretches, of at least so many windows. */
const STRETCHES = { count: 20, windows: 5 };
const SPEECH_CONTEXT = 7;

export function contextFor({ context }: Pick<DataOptions, "context">, { utterances }: DataTable): number {
  return context === "auto" ? (utterances ? SPEECH_CONTEXT : 1) : context;
}

/** The places whose whole window lies within one run of equal `segments`. */
export function centresOf(segments: unknown[], context: number): number[] {
  const centres: number[] = [];
  for (let i = 0, start = 0; i < segments.length; i++) {
    if (segments[i] !== segments[start]) start = i;
    if (i - start + 1 >= context) centres.push(i - (context >> 1));
  }
  return centres;
}

/** `rows` are the table's rows in order, and `centres` are places among them. */
function windowTable(source: FeatureSource, rows: number[], centres: number[], context: number): DataTable {
  const { table, columns, levels } = source;
  const [reach, cols] = [context >> 1, context * columns.length];
  checkCells(`${table.source}, in windows of ${context},`, centres.length * cols);
  const values = new Float64Array(centres.length * cols);
  let next = 0;
  for (const centre of centres)
    for (let place = centre - reach; place <= centre + reach; place++)
      readRow(source, rows[place], values.subarray(next, (next += columns.length)));
  const offsets = Array.from({ length: context }, (_, i) =>
    context === 1 ? "" : ` [${i > reach ? "+" : ""}${i - reach}]`,
  );
  const names = offsets.flatMap((offset) =>
    columns.map((col, j) => nameWithLevel(table.names[col], levels?.[j]) + offset),
  );
  const lines = centres.map((centre) => table.lines?.[rows[centre]] ?? rows[centre] + 1);
  return { ...plainTable(table.source, cols, values, names), lines, viewName: table.viewName };
}

/** Windows overlap, so they are kept in groups, which no window crosses and no split divides. */
export function inWindows(
  batch: Batch,
  options: DataOptions,
  isSplit: boolean,
  diagnostics: Diagnostic[],
): Batch {
  const { sources, roles, rows } = batch;
  const context = contextFor(options, sources.x);
  if (context === 1 && !sources.x.utterances) return batch;
  const samples = new Samples([batch]);
  const [ids, splits] = [samples.ids(), samples.texts(({ split }) => split)];
  const stretch = Math.max(STRETCHES.windows * context, Math.ceil(samples.count / STRETCHES.count));
  const given = sources.x.utterances
    ? rows.x.map((row) => sources.x.utterances![row])
    : roles.group && samples.texts(({ group }) => group, idAt);
  const groups =
    given ??
    ids.map((_, pair) => (isSplit ? `${splits[pair] ?? "stretch"} ${Math.floor(pair / stretch)}` : "all"));

  // A group's rows need not stand together, as when subjects take turns.
  const order = grouped(groups.keys(), (pair) => groups[pair]).flat();
  const segments = order.map((pair) => `${groups[pair]}\n${splits[pair]}`);
  const centres = centresOf(segments, context);
  if (centres.length === 0)
    throw badInput(`No group has the ${context} rows that a window needs. Lower context.`);
  const within = sources.x.utterances
    ? "an utterance"
    : given
      ? "a group"
      : isSplit
        ? `a stretch of ${stretch} rows, which stays in one split`
        : "the table";
  if (context > 1)
    diagnostics.push(
      note(
        "window-ends",
        { context, count: samples.count - centres.length },
        `Each window of ${context} lies within ${within}, so the ends lose ${counted(samples.count - centres.length, "row")}.`,
      ),
    );

  const tables = samples.views.map((view) => {
    const inOrder = order.map((pair) => rows[viewSource(sources, view)][pair]);
    return windowTable(featureSource(batch, view), inOrder, centres, context);
  });
  const groupName = roles.group ? columnName(sources, roles.group) : "stretch of rows";
  const details = new Map<string, (string | undefined)[]>([
    [ROW_NAMES, ids],
    [sources.x.utterances ? "utterance" : groupName, groups],
  ]);
  const carried = (column?: Column): Column | undefined => {
    if (!column) return undefined;
    // Columns with no name are told apart by their tables.
    const given = columnName(sources, column);
    const name = isNameless(given) ? nameFor(sources, column) : given;
    details.set(name, samples.cells(column));
    return { source: "metadata", col: [...details.keys()].indexOf(name) };
  };
  const label = carried(roles.label);
  const outcome = carried(roles.outcome);
  const split = carried(roles.split);
  const covariates = roles.covariates.map((each) => carried(each)!);
  const asCovariates = roles.categories.filter((each) => isAmong(each, [...roles.covariates, roles.outcome]));
  const [categories, strata] = [asCovariates, roles.strata].map((columns) =>
    columns?.map((each) => carried(each)!),
  );
  for (const column of sampleColumns(batch)) if (!sameColumn(roles.group, column)) carried(column);
  const all = [...centres.keys()];
  const columns = [...details].map(([name, cells]): [string, typeof cells] => [
    name,
    centres.map((centre) => cells[order[centre]]),
  ]);
  const windowed: TableSet = {
    ...Object.fromEntries(tables.map((table, view) => [VIEW_SLOTS[view], table])),
    x: { ...tables[0], utterances: sources.x.utterances && centres.map((centre) => groups[order[centre]]!) },
    metadata: { ...tableOfColumns(sources.x.source, columns), hasRowNames: true },
  };
  return {
    sources: windowed,
    roles: {
      id: { metadata: [0] },
      group: { source: "metadata", col: 1 },
      label,
      outcome,
      split,
      covariates,
      categories: categories!,
      strata,
      features: tables.map(({ names }) => [...names.keys()]),
    },
    rows: rowsFor(windowed, () => all),
    unmatched: batch.unmatched,
    stretches: !given,
  };
}
