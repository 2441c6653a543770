/** Columns that tie rows together in two views or more, although the analysis has not been told so. */
import { type Question, question } from "../../common/diagnostics";
import { formatCount, listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import { type ViewIndex, bothViews, reachedByTwo } from "../../common/views";
import { meansOf, pickRows, rowsFrom, stacked } from "../../math/matrix";
import { largestByChance, sharesExplained } from "../../statistics/association";
import { accepting } from "../accept";
import { extended, findColumns, nameFor, splitList } from "../columns/column-lists";
import { type Column, columnName, featureColumns, isAmong, viewSource } from "../columns/roles";
import { MOST_CODES, levelsOf, namesDesign, sampleColumns } from "../columns/sample-columns";
import { columnKinds, isNameless } from "../files/table";
import type { DataOptions } from "../options";
import { type Batch, type Samples, featureSource } from "../samples/samples";
import type { Probes } from "./probes";

/** A column explains much of a view if it explains this share of some feature or leading direction. */
const MUCH = 0.1;
/** A real link makes a feature explain some of both views, so a feature has to explain more. */
const MUCH_OF_A_FEATURE = 0.35;
const MOST_SEARCHED = 100;
const MOST_QUERIES = 3;
/** Fewer groups than this cannot fill three splits. */
const FEWEST_SUBJECTS = 5;

export interface Suspect {
  query: Question;
  /** Its level for each pair. */
  levels: number[];
}

export function suspectColumns(
  samples: Samples,
  probes: Probes,
  groups: number[],
  categorical: Column[],
  options: DataOptions,
): Suspect[] {
  const [main] = samples.batches;
  const { sources, roles } = main;
  const accepted = splitList(options.accept);
  const namedFeatures = featureColumns(sources, roles).filter((each) =>
    namesDesign(columnName(sources, each)),
  );
  const coded = samples.views.flatMap((view) => codedFeatures(samples, view));
  const settled = [roles.label, roles.outcome, roles.group, ...categorical, ...(roles.strata ?? [])];
  const found = [...sampleColumns(main), ...namedFeatures, ...coded].flatMap((column) => {
    const [name, cells] = [columnName(sources, column), samples.cells(column)];
    if (isAmong(column, settled)) return [];
    if (
      accepted.some((item) => findColumns(sources[column.source]!, item, column.source).includes(column.col))
    )
      return [];
    const isCovariate = isAmong(column, roles.covariates);
    const distinct = new Set(cells);
    const fractional = [...distinct].some(
      (cell) => Number.isFinite(Number(cell)) && !Number.isInteger(Number(cell)),
    );
    if (
      distinct.size < 2 ||
      distinct.size > 0.75 * samples.count ||
      (fractional && distinct.size > samples.count / 4)
    )
      return [];
    const levels = levelsOf(cells.map((cell, pair) => cell ?? pair));
    const isFeature = coded.includes(column);
    const strength = strengthOf(levels, probes, groups, isFeature ? MUCH_OF_A_FEATURE : MUCH);
    if (strength === 0 && !(isCovariate && namesDesign(name))) return [];
    const query = (isCovariate ? categoryQuery : unusedQuery)(main, column, distinct.size, options);
    const keep = accepting(options, nameFor(sources, column), "A measurement, which stays a feature");
    return [
      { name, strength, levels, query: isFeature ? { ...query, answers: [...query.answers, keep] } : query },
    ];
  });
  return grouped(found, ({ name }) => name)
    .map(([first]) => first)
    .sort((a, b) => b.strength - a.strength)
    .slice(0, MOST_QUERIES);
}

/** Features of a few whole numbers, such as sites 1 to 4, in a view whose other features are not like that. */
function codedFeatures(samples: Samples, view: ViewIndex): Column[] {
  const [main] = samples.batches;
  const { columns, levels } = featureSource(main, view);
  const searched = [...columns.keys()].filter(
    (index) => Math.min(index, columns.length - index) < MOST_SEARCHED / 2 && !levels?.[index],
  );
  if (samples.table(view).image || main.stretches !== undefined) return [];
  const coded = Array.from(samples.columns(view, searched), ([index, column]) =>
    column.every((value) => Number.isInteger(value) || Number.isNaN(value)) &&
    new Set(column).size <= MOST_CODES
      ? index
      : [],
  ).flat();
  return coded.length <= Math.min(MOST_QUERIES, searched.length / 3)
    ? coded.map((index) => ({ source: viewSource(main.sources, view), col: columns[index] }))
    : [];
}

/** The share that the levels explain, in at least two views. It is 0 unless that is much, and beyond chance. */
function strengthOf(levels: number[], { pairs, views }: Probes, groups: number[], much: number): number {
  // Rows of one group are not independent, so for a column that is the same throughout each, a group counts once.
  const byGroup = groups.every((group, pair) => levels[pair] === levels[group]);
  const units = grouped(pairs.keys(), (row) => (byGroup ? groups[pairs[row]] : row));
  const sets = grouped(units.keys(), (unit) => levels[pairs[units[unit][0]]]);
  const shares = views.map((view) => {
    const means = stacked(
      units.map((rows) => (rows.length === 1 ? rowsFrom(view, rows[0], 1) : meansOf(pickRows(view, rows)))),
    );
    const clear = sharesExplained(means, sets).filter(({ z }) => z > largestByChance(view.cols));
    // A feature explains all of itself.
    return Math.max(0, ...clear.map(({ share }) => (much > MUCH && share > 0.999 ? 0 : share)));
  });
  return reachedByTwo(shares) >= much ? reachedByTwo(shares) : 0;
}

function unusedQuery(
  { sources, roles }: Batch,
  column: Column,
  levels: number,
  options: DataOptions,
): Question {
  const [table, item] = [sources[column.source]!, nameFor(sources, column)];
  const name = table.names[column.col];
  const isNumber = columnKinds(table)[column.col] === "numbers";
  const asCovariate = {
    covariates: extended(options.covariates, item),
    ...(isNumber && { categories: extended(options.categories, item) }),
  };
  const answers = [
    !roles.group &&
      levels >= FEWEST_SUBJECTS && {
        label: "A subject, measured several times",
        choices: { "group-column": item },
      },
    isNumber &&
      levels > MOST_CODES && {
        label: "A measurement, such as age, to be taken out",
        choices: { covariates: asCovariate.covariates },
      },
    { label: "A batch or a site, to be taken out", choices: asCovariate },
    roles.label
      ? accepting(options, item, "Something that I am studying")
      : { label: "Something that I am studying", choices: { "label-column": item } },
  ];
  return question("explains-both-views", {
    particulars: { column: name },
    wording: `${isNameless(name) ? `Column ${column.col + 1} of ${table.source}` : `The column ${listed([name])}`} has ${formatCount(levels)} values that repeat, and explains much of ${roles.outcome ? "the data" : bothViews(roles.features.length)}. That alone can pass for a link.`,
    question: "What is it?",
    answers: answers.filter((answer) => answer !== false),
  });
}

function categoryQuery({ sources }: Batch, column: Column, levels: number, options: DataOptions): Question {
  const item = nameFor(sources, column);
  return question("covariate-as-category", {
    particulars: { column: columnName(sources, column) },
    wording: `The covariate ${listed([columnName(sources, column)])} is taken out as a number, but its ${formatCount(levels)} values look like categories. A straight line leaves most of their effect in the views.`,
    question: "Is it a category?",
    answers: [
      { label: "Yes, a category", choices: { categories: extended(options.categories, item) } },
      accepting(options, item, "No, a number"),
    ],
  });
}
