/**
 * Which rows and columns of a table are not data. One is left out only if its format declares that or its values prove
 * it. One that merely has a telling name, or looks out of place, is kept and asked about.
 */
import { grouped } from "../../common/grouped";
import { sum } from "../../math/matrix";
import { clamp } from "../../math/statistics";
import { isUnusual } from "./header";
import { closingSummaries, isSummaryOf, type Lines, SUMMARY } from "./summaries";
import { columnKinds, type DataTable, isNameless, rowAt, textAt } from "./table";

/** Rows or columns, and what they are, as the end of a sentence. */
export type Finding = [places: number[], what: string];

export interface Findings {
  proven: Finding[];
  doubted: Finding[];
}

/** The names that HTSeq and STAR reserve for their own counts. */
const COUNTER =
  /^(__(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)|N_(unmapped|multimapping|noFeature|ambiguous))$/;
/** The columns with which featureCounts and PLINK begin their tables. */
const FIXED_COLUMNS = ["Geneid Chr Start End Strand Length", "FID IID PAT MAT SEX PHENOTYPE"].map((header) =>
  header.split(" "),
);
const ANNOTATION =
  /^((gene|transcript|probe|peak|entrez|feature|row)[ _.]?)*(id|length|start|end|stop|pos|position|chr|chrom|chromosome|width|strand|gc|m\/?z|mass|rt|retention[ _.]?time|base[ _.]?mean|p[ _.]?val(ue)?|padj|fdr)$/i;
const NAMES_FEATURES = /(id|gene|symbol|probe|feature|name|entrez|sample|m\/?z)s?$/i;
const MOST_HEADER_ROWS = 5;
const SAMPLE_ROWS = 200;
const MOST_CODES = 12;

export const isNumber = ({ values, cols }: DataTable, row: number, col: number) =>
  !Number.isNaN(values[row * cols + col]);

/** "GSM90100" and "GSM90101" have one shape, and "Length" has another. */
export const shapeOfName = (name: string) => name.replace(/\d+/g, "9").replace(/\p{L}+/gu, "a");

const upTo = (count: number) => [...Array(count).keys()];

/** Those at either end, up to the first for which `holds` is false. */
function atEnds(places: number[], holds: (place: number) => boolean): number[] {
  const first = places.findIndex((place) => !holds(place));
  const last = places.findLastIndex((place) => !holds(place));
  return first < 0 ? [] : [...places.slice(0, first), ...places.slice(last + 1)];
}

/** Whether a name is unlike the numbered ones that most have. */
function standingApart(names: string[]): (name: string) => boolean {
  const [usual = []] = grouped(names, shapeOfName).sort((a, b) => b.length - a.length);
  const numbered = usual.length > names.length / 2 && /\d/.test(usual[0]) && !isNameless(usual[0]);
  return (name) => numbered && shapeOfName(name) !== shapeOfName(usual[0]) && !/\d/.test(name);
}

/** The rows under the header that have words, and never a number, where the rest of the table has numbers. */
export function headerRows(table: DataTable): number[] {
  if (table.texts.size === 0 || !table.sheet?.headerLine) return [];
  const numeric = columnKinds(table).flatMap((kind, col) => (kind === "numbers" ? col : []));
  const rows: number[] = [];
  for (let row = 0; row < Math.min(MOST_HEADER_ROWS, table.rows / 2); row++) {
    const words = numeric.flatMap((col) => textAt(table, row, col) ?? []);
    // A word that comes again among the values, such as <LOD, is a value.
    const recurs = numeric.some((col) =>
      [...(table.texts.get(col) ?? [])].some(
        ([other, text]) => other >= MOST_HEADER_ROWS && words.includes(text),
      ),
    );
    // A row whose name comes again below, as in a long table, is data with a stray word in it.
    const isNamedAgain = [...table.texts].some(
      ([col, cells]) =>
        !numeric.includes(col) &&
        cells.has(row) &&
        [...cells].some(([other, text]) => other >= MOST_HEADER_ROWS && text === cells.get(row)),
    );
    const holdsValue = words.length === 1 && numeric.length === 1 && /\p{N}/u.test(words[0]);
    if (
      words.length === 0 ||
      recurs ||
      isNamedAgain ||
      holdsValue ||
      numeric.some((col) => isNumber(table, row, col))
    )
      break;
    rows.push(row);
  }
  return rows;
}

function declaredColumns({ names, declared, cols }: DataTable): number {
  const fixed = FIXED_COLUMNS.find((header) => header.every((name, col) => names[col] === name));
  return Math.min(cols, declared?.cols ?? fixed?.length ?? 0);
}

export function rowsBesideData(table: DataTable, transpose: boolean): Findings {
  const { rows, cols, values, declared, lines, hidden, sheet } = table;
  const name = (row: number) => table.texts.get(0)?.get(row);
  const proven: Finding[] = [
    [upTo(Math.min(rows, declared?.rows ?? 0)), "annotations that the file declares"],
    [transpose || declared ? [] : headerRows(table), "more of the header, such as units"],
    [
      [...(table.texts.get(0) ?? [])].flatMap(([row, text]) => (COUNTER.test(text) ? row : [])),
      "an aligner's own counts",
    ],
  ];
  // An array has no names, and nobody writes totals under one.
  if (!sheet) return { proven, doubted: [] };
  const without = (all: number[], findings: Finding[]) => {
    const left = new Set(findings.flatMap(([places]) => places));
    return all.filter((row) => !left.has(row));
  };
  const all = without(upTo(rows), proven);
  const cells: Lines = { width: cols, cell: (row, col) => values[row * cols + col], name };
  const closing = closingSummaries(cells, all);
  const opening =
    closing.length === 0 && all.length > 2 && isSummaryOf(cells, all[0], all.slice(1)) ? [all[0]] : [];
  proven.push([[...opening, ...closing], "totals or means of the other rows"]);

  const [body, hiddenLines] = [without(all, proven), new Set(hidden?.lines)];
  const isNamed = (row: number) => SUMMARY.test(name(row) ?? "");
  const named = [
    ...atEnds(body, isNamed),
    ...body.filter((row) => /^(grand |sub-?)?total\b/i.test(name(row) ?? "")),
  ];
  const doubted: Finding[] = [
    [body.filter((row) => hiddenLines.has(lines![row])), "hidden in the sheet"],
    [[...new Set(named)], "named like totals or means, which the values do not bear out"],
  ];
  return {
    proven,
    doubted: transpose ? [...doubted, ...rowsUnlikeFeatures(table, body.slice(0, SAMPLE_ROWS))] : doubted,
  };
}

/** With samples in columns, the features are all of one kind. A first row that is not may describe the samples. */
function rowsUnlikeFeatures(table: DataTable, body: number[]): Finding[] {
  const numbers = new Map(
    body.map((row) => [row, [...rowAt(table, row).subarray(1)].filter(Number.isFinite)]),
  );
  const rows = body.filter((row) => numbers.get(row)!.length > 0);
  const name = (row: number) => textAt(table, row, 0) ?? "";
  const wordy = rows.filter((row) => /\d/.test(name(row))).length <= rows.length / 2;
  const firstFeature = rows.findIndex((row) => wordy || /\d/.test(name(row)));
  const leading = rows.slice(0, clamp(firstFeature, 0, MOST_HEADER_ROWS));
  const isCoded = (row: number) => {
    const distinct = new Set(numbers.get(row));
    return (
      distinct.size <= Math.min(MOST_CODES, numbers.get(row)!.length / 4) &&
      [...distinct].every(Number.isInteger)
    );
  };
  const rest = rows.filter((row) => !leading.includes(row));
  const total = (some: number[]) => sum(some.map((row) => sum(numbers.get(row)!.map(Math.abs))));
  const coded =
    rest.filter(isCoded).length < rest.length / 10 + Number(wordy)
      ? (wordy ? rows.slice(0, 1) : leading).filter(isCoded)
      : [];
  return [
    [coded, "made of a few codes, as labels are"],
    [
      leading.filter((row) => total([row]) > (3 * total(rest) * table.rows) / body.length),
      "far larger than all the features together, as counts of what was not assigned are",
    ],
  ];
}

/** With samples in columns, `namesCol` names the features. */
export function columnsBesideData(
  table: DataTable,
  body: number[],
  transpose: boolean,
): Findings & { namesCol?: number } {
  const { names, cols, values, hasRowNames } = table;
  const [columns, declared] = [upTo(cols), upTo(declaredColumns(table))];
  const hidden: Finding = [
    columns.filter((col) => table.hidden?.columns.includes(col + 1)),
    "hidden in the sheet",
  ];
  const said = "annotations that the format declares";
  if (!transpose) {
    const counters: Finding = [columns.filter((col) => COUNTER.test(names[col])), "an aligner's own counts"];
    return {
      proven: [
        [table.declared ? [] : declared.filter((col) => columnKinds(table)[col] === "numbers"), said],
        counters,
      ],
      doubted: [hidden],
    };
  }
  if (declared.length > 0) return { namesCol: 0, proven: [[declared.slice(1), said]], doubted: [hidden] };

  // A row of labels holds words for every sample, and says nothing of any column.
  const some = body.slice(0, SAMPLE_ROWS);
  const numeric = some.filter(
    (row) => columns.filter((col) => isNumber(table, row, col)).length > Math.min(1, cols - 2),
  );
  const numbersIn = (col: number) => numeric.map((row) => values[row * cols + col]).filter(Number.isFinite);
  const isApart = standingApart(names);
  const isText = (col: number) =>
    numeric.filter((row) => textAt(table, row, col) !== undefined).length > 2 * numbersIn(col).length;
  const hasNames =
    hasRowNames || isText(0) || isApart(names[0]) || (!/\d/.test(names[0]) && NAMES_FEATURES.test(names[0]));
  // A sample may be all words, such as <LOD, and then it is named as the others are.
  const words = columns.filter(
    (col) =>
      isText(col) &&
      (isApart(names[col]) ||
        !columns.some(
          (other) =>
            !isText(other) &&
            /\d/.test(names[other]) &&
            shapeOfName(names[other]) === shapeOfName(names[col]),
        )),
  );
  const namesCol = hasNames ? 0 : words.at(0);

  const rest = columns.filter(
    (col) => col !== namesCol && !words.includes(col) && columnKinds(table)[col] !== "empty",
  );
  const cells: Lines = {
    width: body.length,
    cell: (col, place) => values[body[place] * cols + col],
    name: (col) => names[col],
  };
  const totals = table.sheet ? closingSummaries(cells, rest) : [];
  const samples = rest.filter((col) => !totals.includes(col));
  const firstWords = words.findLast((col) => col < cols / 2) ?? -1;
  const odd = atEnds(
    samples,
    (col) =>
      col < firstWords || isApart(names[col]) || ANNOTATION.test(names[col]) || SUMMARY.test(names[col]),
  );
  const usual = samples.filter((col) => !odd.includes(col));
  const middle = [0, usual.length >> 1, usual.length - 1].flatMap((place) => numbersIn(usual[place]));
  const unlike = odd.filter(
    (col) => numbersIn(col).length > 0 && numbersIn(col).every((value) => isUnusual(value, middle)),
  );
  return {
    namesCol,
    proven: [
      [
        [...words.filter((col) => col !== namesCol), ...unlike].sort((a, b) => a - b),
        "annotations beside the samples",
      ],
      [totals, "totals or means of the samples"],
    ],
    doubted: [hidden, [odd.filter((col) => !unlike.includes(col)), "named unlike the samples"]],
  };
}
