/** Reads the column that guides a fit, and refuses one that cannot be learned or that a feature gives away. */
import { note, warning, type Diagnostic } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { counted, formatCount, listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import { mention, say } from "../../common/wording";
import { dot, unitColumn } from "../../math/matrix";
import { accepting, isAccepted } from "../accept";
import { columnKinds, isNameless } from "../files/table";
import type { DataOptions } from "../options";
import type { Outcome } from "../outcome";
import { Samples } from "../samples/samples";
import { nameFor, quoteName, splitList, unquoted } from "./column-lists";
import { checkNumeric, isAmong } from "./roles";
import { isCategory } from "./sample-columns";

const MOST_CLASSES = 50;
/** A class with fewer rows than this cannot be in each of five folds. */
const RARE = 5;

/** The pairs that have an outcome. */
export function withKnownOutcome(samples: Samples, diagnostics: Diagnostic[]): Samples {
  const [{ roles }] = samples.batches;
  if (!roles.outcome) return samples;
  const known = samples.texts(({ outcome }) => outcome).map((cell) => cell !== undefined);
  const count = known.filter((each) => !each).length;
  if (count === known.length) throw badInput(say`The ${mention("outcome")} is missing in every row.`);
  if (count > 0)
    diagnostics.push(
      note(
        "missing-outcomes",
        { count },
        `Left out for a missing outcome: ${counted(count, "sample")}. The finished model can predict theirs.`,
      ),
    );
  return samples.where(known);
}

/** `values` has one for each pair. */
export function readOutcome(
  samples: Samples,
  options: DataOptions,
  diagnostics: Diagnostic[],
): (Outcome & { values: Float64Array }) | undefined {
  const [main] = samples.batches;
  const { outcome: column, covariates, group, split, strata = [] } = main.roles;
  if (!column) return undefined;
  const [table, item] = [main.sources[column.source]!, nameFor(main.sources, column)];
  const name = isNameless(table.names[column.col]) ? "outcome" : table.names[column.col];
  const subject = say`The ${mention("outcome")} ${listed([name])}`;
  if (isAmong(column, [...covariates, ...strata, group, split]))
    throw badInput(say`${subject} is also a covariate, a stratum, the group or the split. Give it one role.`);

  const cells = samples.texts(({ outcome }) => outcome) as string[];
  const levels = new Set(cells);
  if (levels.size < 2)
    throw badInput(say`${subject} is ${listed([...levels])} in every row, so there is nothing to predict.`);
  const isNumeric = columnKinds(table)[column.col] === "numbers";
  const saidNumber = isNumeric && isAccepted(options, item);
  if (saidNumber || !isCategory(main, column, levels)) {
    for (const { sources, roles } of samples.batches)
      checkNumeric(sources[roles.outcome!.source]!, roles.outcome!.col);
    diagnostics.push(
      note(
        "outcome",
        { column: name, kind: "number" },
        `${listed([name])} is the outcome, and is taken as a number.`,
      ),
    );
    return { name, values: Float64Array.from(cells, Number) };
  }

  const classes = [...levels].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  if (classes.length > Math.min(MOST_CLASSES, cells.length / 2))
    throw badInput(
      say`${subject} has ${formatCount(classes.length)} different words or codes, such as ${listed(classes, 3)}. Classes have to repeat, and there can be at most ${MOST_CLASSES}.`,
    );
  const mayBeNumber = isNumeric && classes.length > 2 && !isAmong(column, main.roles.categories);
  diagnostics.push({
    ...note(
      "outcome",
      { column: name, kind: "classes", classes },
      `${listed([name])} is the outcome, and is taken as ${classes.length} classes.`,
    ),
    ...(mayBeNumber && {
      answers: [accepting(options, item, "Take it as a number")],
    }),
  });
  const rare = grouped(cells, (cell) => cell).flatMap((same) => (same.length < RARE ? same[0] : []));
  if (rare.length > 0)
    diagnostics.push(
      warning(
        "rare-classes",
        { classes: rare },
        `Fewer than ${RARE} samples have the outcome ${listed(rare)}. Such a class is kept, but it can hardly be learned, and balanced accuracy counts it as much as any other. Consider merging it with another, or leaving its cells blank.`,
      ),
    );
  return { name, classes, values: Float64Array.from(cells, (cell) => classes.indexOf(cell)) };
}

/** Refuses an outcome that does not vary on the training rows, and a feature that is the outcome under another name. */
export function checkOutcome(
  samples: Samples,
  { name, classes, values }: Outcome & { values: Float64Array },
  train: number[],
  options: DataOptions,
): void {
  if (new Set(train.map((pair) => values[pair])).size < 2)
    throw badInput(
      say`The ${mention("outcome")} ${listed([name])} is the same in every training row, so there is nothing to learn from.`,
    );
  const standard = unitColumn(values);
  function isCopy(column: Float64Array): boolean {
    if (!classes) return Math.abs(dot(unitColumn(column), standard)) > 1 - 1e-9;
    const codes: number[] = [];
    return (
      values.every((value, pair) => (codes[value] ??= column[pair]) === column[pair]) &&
      new Set(codes).size === classes.length
    );
  }
  for (const view of samples.views)
    for (const [index, column] of samples.columns(view, samples.featureNames[view].keys())) {
      const feature = samples.featureNames[view][index];
      if (!isCopy(column) || splitList(options.accept).map(unquoted).includes(feature)) continue;
      throw badInput(
        say`The ${mention("outcome")} ${listed([name])} is also a feature: ${listed([feature])} in ${samples.table(view).source} holds the same values, or a code for them. Leave that column out. If it is a real measurement, add its name to ${mention("accept")}.`,
        accepting(options, quoteName(feature), "It is a real measurement"),
      );
    }
}
