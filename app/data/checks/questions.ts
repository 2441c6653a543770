/** Looks at a user's data before anything is trained on it, for what would make the verdict wrong. */
import type { Diagnostic } from "../../common/diagnostics";
import { grouped } from "../../common/grouped";
import type { ViewIndex, Views } from "../../common/views";
import type { Matrix } from "../../math/matrix";
import { centredWithin, innovationsOf } from "../../statistics/series";
import { isAccepted } from "../accept";
import { nameFor } from "../columns/column-lists";
import type { Column } from "../columns/roles";
import { levelsOf, sampleColumns } from "../columns/sample-columns";
import type { DataOptions } from "../options";
import type { Samples } from "../samples/samples";
import { datedRows, datesQuery } from "./dated-rows";
import { suspectColumns } from "./hidden-columns";
import { groupsContinue, labelLevels, orderQuery } from "./neighbours";
import { probesOf, type RowOf } from "./probes";

export interface Inspected {
  samples: Samples;
  /** These count an outcome as one more view, since a hidden cause of it and of a view would pass for a prediction. */
  views: Views<ViewIndex>;
  featuresOf: RowOf;
  groups: number[];
  categorical: Column[];
  time: boolean;
}

/** With this many declared groups, the test moves them whole, and their inner order does not matter. */
const ENOUGH_GROUPS = 10;

export interface DesignFindings {
  queries: Diagnostic[];
  /** Whether the groups are consecutive pieces of one series. */
  consecutive: boolean;
}

export function designQueries(
  { samples, views, featuresOf, groups, categorical, time }: Inspected,
  options: DataOptions,
): DesignFindings {
  const [{ sources, roles, stretches }] = samples.batches;
  if (sources.x.utterances) return { queries: [], consecutive: false };
  const label = roles.label && labelLevels(samples.cells(roles.label));
  // Test rows that lack a detail of the others would seem alike for no reason, as when they are sorted by the label.
  const [inMain, columns] = [samples.batches[0].rows.x.length, sampleColumns(samples.batches[0])];
  const described =
    inMain < samples.count && columns.every((column) => samples.cells(column).slice(inMain).some(Boolean));
  const raw = probesOf(described ? samples.count : inMain, views, featuresOf);
  // What a known label explains is what the user is after.
  const byLabel = grouped(raw.pairs.keys(), (row) => label?.[raw.pairs[row]]);
  const probes = {
    ...raw,
    views: raw.views.map((rows, view) => (view < samples.views.length ? centredWithin(rows, byLabel) : rows)),
  };

  // In a series, any column that changes slowly explains much. What matters there is what it explains of each step.
  const stepsOf = (view: Matrix) => innovationsOf(view, [[...raw.pairs.keys()]], 1).innovations;
  const searched = time ? { ...probes, views: probes.views.map(stepsOf) } : probes;
  const suspects = suspectColumns(samples, searched, groups, categorical, options);
  const groupCount = new Set(groups).size;
  const inGroups = groupCount >= ENOUGH_GROUPS && groupCount <= samples.count / 2;
  const declared = [
    ...categorical,
    ...(roles.strata ?? []),
    ...(groupCount < ENOUGH_GROUPS && roles.group ? [roles.group] : []),
  ];
  const accepted = columns.filter((column) => isAccepted(options, nameFor(sources, column)));
  const levelsIn = (column: Column) => levelsOf(samples.cells(column));
  const known = [...suspects.map(({ levels }) => levels), ...[...declared, ...accepted].map(levelsIn)];
  const consecutive = !stretches && groupCount <= samples.count / 2 && groupsContinue(probes, groups, known);
  const movedWhole = inGroups && !stretches && !consecutive;
  const dated = stretches === undefined ? datedRows(samples) : undefined;
  // A column that repeats with the dates explains their likeness only by standing for them.
  const onDates = dated && datesQuery(dated, samples, probes, declared.map(levelsIn), options);
  if (onDates && !(movedWhole && onDates.code === "dated-rows" && groupCount >= 4 * ENOUGH_GROUPS))
    return { queries: [onDates], consecutive };
  const order = options.order === "auto" && !time && !movedWhole ? orderQuery(probes, known) : undefined;
  return { queries: [order ?? [], suspects.map(({ query }) => query)].flat(), consecutive };
}
