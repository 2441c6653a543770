/** From tables to pairs of rows with roles: the main files' batch, and that of any test files. */

import { warning, type Diagnostic } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { listed } from "../../common/format";
import { mention, say } from "../../common/wording";
import { withLevels } from "../columns/categories";
import { idsOf, keysOf } from "../columns/ids";
import {
  assignRoles,
  checkFeatures,
  checkNumeric,
  type Column,
  columnName,
  featureColumns,
  idColumns,
  isAmong,
  type Roles,
  type TableSet,
  viewSource,
} from "../columns/roles";
import { findColumn, findFeatures, sourceColumn } from "../columns/source-columns";
import { columnKinds, valueAt } from "../files/table";
import { differencesOf } from "../frozen/differences";
import type { DataOptions } from "../options";
import { testSlotOf, VIEW_SLOTS, viewIn } from "../slots";
import type { Tables } from "../sources/table-reader";
import { pairRows } from "./pairing";
import { Samples, type Batch } from "./samples";
import { inTimeOrder } from "./time-order";

export function batchOf(sources: TableSet, options: DataOptions, diagnostics: Diagnostic[]): Batch {
  const roles = assignRoles(sources, options, diagnostics);
  const { plainCells } = differencesOf(options["data-version"]);
  const used = [...roles.covariates, roles.outcome, ...featureColumns(sources, roles)];
  const stray = roles.categories.find((column) => !isAmong(column, used));
  if (stray)
    throw badInput(
      say`${mention("categories")} names ${listed([columnName(sources, stray)])}, which is neither a covariate nor a feature.`,
    );
  const read = roles.features.map((columns, view) => {
    const source = viewSource(sources, view);
    const table = sources[source]!;
    checkFeatures(table, columns, view, !sources.y && roles.features.length > 1);
    // A column with any number in it is more likely a measurement with a code for missing, until the user says otherwise.
    const isCategory = (col: number) =>
      isAmong({ source, col }, roles.categories) ||
      (!plainCells &&
        columnKinds(table)[col] === "text" &&
        idsOf(table, col).every((_, row) => Number.isNaN(valueAt(table, row, col))));
    for (const col of columns) if (!isCategory(col)) checkNumeric(table, col);
    return withLevels(table, columns, isCategory, diagnostics);
  });
  roles.features = read.map(({ columns }) => columns);
  roles.levels = read.map(({ levels }) => levels);
  return inTimeOrder({ sources, roles, ...pairRows(sources, roles.id, options, diagnostics) }, diagnostics);
}

/** The test files' tables, under the names of those that they go with. */
export function testSetOf(tables: Tables, options: DataOptions): TableSet | undefined {
  const slots = VIEW_SLOTS.filter((slot) => tables[testSlotOf(slot)]);
  if (slots.length === 0) return undefined;
  const lacking = VIEW_SLOTS.filter((slot) => tables[slot] && !slots.includes(slot));
  if (!tables.y && slots.includes("y"))
    throw badInput(say`Both views are in x, so both test views belong in ${mention("x-test")}.`);
  if (lacking.length > 0)
    throw badInput(
      options.view.length > 0
        ? `Every view needs a test file, and there is none for ${listed(lacking.map((slot) => options.view[viewIn(slot)].name))}.`
        : say`Test files are needed for both views, ${mention("x-test")} and ${mention("y-test")}.`,
    );
  return Object.fromEntries(slots.map((slot) => [slot, tables[testSlotOf(slot)]])) as TableSet;
}

/** Test files hold the main files' columns, found as in any new rows. They share the third table, through their ids. */
export function testBatch(
  main: Batch,
  given: TableSet,
  options: DataOptions,
  diagnostics: Diagnostic[],
): Batch {
  const { id, label, outcome, group, time, covariates, levels } = main.roles;
  const sources = { ...given, metadata: id.x === undefined ? undefined : main.sources.metadata };
  function found(column?: Column): Column | undefined {
    const table = column && sources[column.source];
    const col = table && findColumn(table, sourceColumn(main.sources, column));
    return col === undefined ? undefined : { ...column!, col };
  }
  function needed(column: Column): Column {
    const same = found(column);
    if (same) return same;
    throw badInput(
      column.source === "metadata"
        ? say`Columns of a third table need an ${mention("id-column")} to reach the test files' rows.`
        : `${given[column.source]!.source} lacks the column ${listed([columnName(main.sources, column)])}.`,
    );
  }
  const features = main.roles.features.map((positions, view) => {
    const [ours, theirs] = [main.sources, given].map((each) => each[viewSource(each, view)]!);
    const names = positions.map((col) => ours.names[col]);
    return findFeatures(
      { ...theirs, long: false },
      { names, positions, levels: levels?.[view], tableCols: ours.cols },
      ours.source,
      diagnostics,
    );
  });
  const roles: Roles = {
    id: idColumns(sources, options),
    label: found(label),
    outcome: outcome && needed(outcome),
    group: found(group),
    time: time && needed(time),
    covariates: covariates.map(needed),
    categories: [],
    features,
    levels,
  };
  const pairing = pairRows(given, roles.id, options, diagnostics);
  if (sources.metadata) {
    const [ours, theirs] = (["x", "metadata"] as const).map((name) =>
      keysOf(
        sources[name]!,
        roles.id[name]!.slice(0, roles.id.metadata!.length),
        options["id-match"],
        options["data-version"],
      ),
    );
    const rowOf = new Map(theirs.map((key, row) => [key, key === undefined ? -1 : row]));
    pairing.rows.metadata = pairing.rows.x.map((row) => rowOf.get(ours[row]) ?? -1);
  }
  const batch = inTimeOrder({ sources, roles, ...pairing }, diagnostics);
  if (label && new Samples([batch]).texts(({ label }) => label).every((cell) => cell === undefined))
    diagnostics.push(
      warning(
        "unlabelled-test-rows",
        {},
        say`The test rows have no label, so they cannot be classified or coloured. Give the test files that column, or list their samples in the third table and ${mention("id-column", "set")}.`,
      ),
    );
  return batch;
}
