/** From tables to pairs of rows with roles: the main files' batch, and that of any test files. */

import { mapPair, VIEWS } from "../../common/pair";
import { badData, type DataOptions, type Doubts, listed } from "../options";
import { pairRows } from "./pairing";
import { assignRoles, checkFeatures, type Column, type Sources, viewSource } from "../columns/roles";
import type { Batch } from "./samples";

export function batchOf(sources: Sources, options: DataOptions, remarks: Doubts): Batch {
  const roles = assignRoles(sources, options, remarks);
  for (const view of VIEWS)
    checkFeatures(sources[viewSource(sources, view)]!, roles.features[view], view, !sources.y);
  return { sources, roles, ...pairRows(sources, roles.id, options, remarks) };
}

/** Test files give the main files' features, matched by name. They need no label, and take covariates from the same third table. */
export function testBatch(main: Batch, sources: Sources, options: DataOptions, remarks: Doubts): Batch {
  const needsMetadata = main.roles.covariates.some(({ source }) => source === "metadata");
  if (needsMetadata && main.roles.id.x === undefined)
    throw badData("Covariates from a third table need an id-column to reach the test files' rows.");
  const all = needsMetadata ? { ...sources, metadata: main.sources.metadata } : sources;
  const { group, label } = main.roles;
  const has = (column?: Column) =>
    column && all[column.source]?.names.includes(main.sources[column.source]!.names[column.col]);
  const plain = {
    "label-column": has(label) ? options["label-column"] : "",
    "split-column": "",
    categories: "",
    strata: "",
    "x-columns": "",
    "y-columns": "",
    "group-column": has(group) ? options["group-column"] : "",
  };
  const roles = assignRoles(all, { ...options, ...plain }, { notes: [], warnings: [] });
  roles.features = mapPair(main.roles.features, (columns, view) => {
    const [ours, theirs] = [main.sources, sources].map((each) => each[viewSource(each, view)]!);
    const position = new Map(theirs.names.map((name, col) => [name, col]));
    const names = columns.map((col) => ours.names[col]);
    const absent = names.filter((name) => !position.has(name));
    if (absent.length > 0)
      throw badData(`${theirs.source} lacks columns that ${ours.source} has: ${listed(absent)}.`);
    if (ours.names[0] === "column 1" && theirs.cols !== ours.cols)
      throw badData(`${theirs.source} has ${theirs.cols} columns, and ${ours.source} has ${ours.cols}.`);
    const found = names.map((name) => position.get(name)!);
    checkFeatures(theirs, found, view, false);
    return found;
  });
  return { sources: all, roles, ...pairRows(all, roles.id, options, remarks) };
}
