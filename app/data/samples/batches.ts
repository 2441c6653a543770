/** From tables to pairs of rows with roles: the main files' batch, and that of any test files. */

import { type Diagnostic, warning } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { listed } from "../../common/format";
import { mapPair, VIEWS } from "../../common/pair";
import { mention, say } from "../../common/wording";
import {
  assignRoles,
  checkFeatures,
  type Column,
  entriesOf,
  idColumns,
  type Roles,
  type TableSet,
  viewSource,
} from "../columns/roles";
import { findColumn, findFeatures, sourceColumn } from "../columns/source-columns";
import type { DataOptions } from "../options";
import { keysOf } from "./likely-ids";
import { pairRows } from "./pairing";
import { type Batch, Samples } from "./samples";

export function batchOf(sources: TableSet, options: DataOptions, diagnostics: Diagnostic[]): Batch {
  const roles = assignRoles(sources, options, diagnostics);
  for (const view of VIEWS)
    checkFeatures(sources[viewSource(sources, view)]!, roles.features[view], view, !sources.y);
  return { sources, roles, ...pairRows(sources, roles.id, options, diagnostics) };
}

/** Test files hold the main files' columns, found as in any new rows. They share the third table, through their ids. */
export function testBatch(
  main: Batch,
  given: TableSet,
  options: DataOptions,
  diagnostics: Diagnostic[],
): Batch {
  const { id, label, group, covariates } = main.roles;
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
        ? say`Covariates from a third table need an ${mention("id-column")} to reach the test files' rows.`
        : `${given[column.source]!.source} lacks the column ${listed([sourceColumn(main.sources, column).name])}.`,
    );
  }
  const features = mapPair(main.roles.features, (positions, view) => {
    const [ours, theirs] = [main.sources, given].map((each) => each[viewSource(each, view)]!);
    const names = positions.map((col) => ours.names[col]);
    return findFeatures(
      { ...theirs, long: false },
      { names, positions, tableCols: ours.cols },
      ours.source,
      diagnostics,
    );
  });
  const roles: Roles = {
    id: idColumns(entriesOf(sources), options["id-column"]),
    label: found(label),
    group: found(group),
    covariates: covariates.map(needed),
    categories: [],
    features,
  };
  const pairing = pairRows(given, roles.id, options, diagnostics);
  if (sources.metadata) {
    const [ours, theirs] = (["x", "metadata"] as const).map((name) =>
      keysOf(sources[name]!, roles.id[name]!, options["id-match"]),
    );
    const rowOf = new Map(theirs.map((key, row) => [key, key === undefined ? -1 : row]));
    pairing.rows.metadata = pairing.rows.x.map((row) => rowOf.get(ours[row]) ?? -1);
  }
  const batch = { sources, roles, ...pairing };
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
