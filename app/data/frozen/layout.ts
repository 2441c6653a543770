/** Which cells were data in data versions 1 and 2. It serves their saved runs, and never changes. */
import { note } from "../../common/diagnostics";
import { grouped } from "../../common/grouped";
import { headerRows, isNumber, shapeOfName } from "../files/annotations";
import { isUnusual } from "../files/header";
import { type Layout, listedNames } from "../files/layout";
import { notLong, widened } from "../files/long-table";
import { checkSelection, selector } from "../files/positions";
import { SUMMARY } from "../files/summaries";
import { columnKinds, type DataTable, isNameless, refusal, textAt, withRows } from "../files/table";
import { transposed } from "../files/transpose";

/** What aligners add to a table of counts, beside the genes. */
const COUNTER = /^(__\w+|N_(unmapped|multimapping|noFeature|ambiguous))$/;
const ANNOTATION =
  /^((gene|transcript|probe|peak|entrez|feature|row)[ _.]?)*(id|length|start|end|stop|pos|position|chr|chrom|chromosome|width|strand|gc|m\/?z|mass|rt|retention[ _.]?time|base[ _.]?mean|p[ _.]?val(ue)?|padj|fdr)$/i;
const NAMES_FEATURES = /(id|gene|symbol|probe|feature|name|entrez|sample|m\/?z)s?$/i;
const SAMPLE_ROWS = 200;

/** The table with a row for each sample, and with what is not data left out or marked. */
export function earlierLayout(
  given: DataTable,
  { transpose, long, skipRows, skipColumns, version }: Layout,
): DataTable {
  const [diagnostics, early] = [[...given.diagnostics], version === 1];
  const lineOf = (row: number) => given.lines?.[row] ?? row + 1;
  const all = (count: number) => [...Array(count).keys()];
  const guess = (what: number[], nameOf: (place: number) => string, kind: string, why: string) => {
    if (what.length > 0)
      diagnostics.push(
        note(
          kind === "row" ? "skipped-rows" : "skipped-columns",
          { source: given.source, names: what.map(nameOf) },
          `${given.source}: ${kind}${what.length > 1 ? "s" : ""} ${listedNames(what.map(nameOf))} ${what.length > 1 ? "are" : "is"} left out, as ${why}.`,
        ),
      );
    return what;
  };
  const rowName = (row: number) => textAt(given, row, 0) ?? String(lineOf(row));
  const columnName = (col: number) => given.names[col];

  if (skipColumns) checkSelection("skip-columns", skipColumns, given.source, given.cols, given.names);
  const [inRows, inColumns] = [selector(skipRows ?? ""), selector(skipColumns ?? "")];
  const rows = skipRows
    ? all(given.rows).filter((row) => inRows(lineOf(row), textAt(given, row, 0)))
    : early
      ? []
      : [
          ...guess(
            all(Math.min(given.rows, given.declared?.rows ?? 0)),
            rowName,
            "row",
            "annotations that the file declares",
          ),
          ...guess(
            transpose || given.declared ? [] : headerRows(given),
            (row) => String(lineOf(row)),
            "row",
            "more of the header, such as units",
          ),
          ...guess(
            [...(given.texts.get(0) ?? [])].flatMap(([row, text]) => (COUNTER.test(text) ? row : [])),
            rowName,
            "row",
            "an aligner's own counts",
          ),
        ];
  const skippedRows = new Set(rows);
  const body = all(given.rows).filter((row) => !skippedRows.has(row));
  if (body.length === 0) throw refusal(given.source, "has no rows of data.");

  const beside = !transpose ? [] : early ? annotationsAtFirst(given) : annotationsIn(given, body);
  const namesCol = beside.find((col) => col === 0 || columnKinds(given)[col] === "text");
  const columns = skipColumns
    ? all(given.cols).filter((col) => inColumns(col + 1, given.names[col]))
    : transpose
      ? guess(
          beside.filter((col) => col !== namesCol),
          columnName,
          "column",
          "annotations beside the samples",
        )
      : guess(
          early ? [] : all(given.cols).filter((col) => COUNTER.test(given.names[col])),
          columnName,
          "column",
          "an aligner's own counts",
        );

  const sheet = given.sheet && {
    ...given.sheet,
    skippedLines: [...given.sheet.skippedLines, ...rows.map(lineOf)].sort((a, b) => a - b),
    skippedColumns: columns.map((col) => col + 1),
    namesColumn: namesCol === undefined ? undefined : namesCol + 1,
  };
  const table = { ...given, diagnostics };
  if (transpose) {
    const kinds = columnKinds(given);
    const samples = all(given.cols).filter(
      (col) => col !== namesCol && kinds[col] !== "empty" && !columns.includes(col),
    );
    return { ...transposed(table, samples, namesCol, rows, textAt), sheet };
  }
  if (rows.length + columns.length === 0 && (early || long === "no")) return given;
  const upright = { ...(rows.length > 0 ? withRows(table, body) : table), skipped: new Set(columns), sheet };
  return early || long === "no" ? upright : earlierWidened(upright, long === "yes");
}

/** For samples in columns: the columns that describe the features. They stand before the samples, or after them. */
function annotationsIn(table: DataTable, body: number[]): number[] {
  const { names, cols, values, declared, hasRowNames } = table;
  if (declared) return [...Array(Math.min(cols, declared.cols)).keys()];
  const columns = [...names.keys()];
  // A row of labels holds words for every sample, and says nothing of any column.
  const rows = body
    .slice(0, SAMPLE_ROWS)
    .filter((row) => columns.filter((col) => isNumber(table, row, col)).length > 1);
  const numbersIn = (col: number) => rows.map((row) => values[row * cols + col]).filter(Number.isFinite);
  const shapes = grouped(names, shapeOfName).sort((a, b) => b.length - a.length);
  const usual =
    shapes[0].length > cols / 2 && /\d/.test(shapes[0][0]) ? shapeOfName(shapes[0][0]) : undefined;
  const likeASample = (col: number) => shapeOfName(names[col]) === usual && !isNameless(names[col]);
  const isText = (col: number) =>
    rows.filter((row) => textAt(table, row, col) !== undefined).length > 2 * numbersIn(col).length;
  const middle = [cols >> 1, (cols >> 1) - 1, cols - 2].flatMap(numbersIn);
  function annotates(col: number): boolean {
    if (col === 0 && (hasRowNames || isText(0) || (!likeASample(0) && NAMES_FEATURES.test(names[0]))))
      return true;
    if (likeASample(col)) return false;
    if (isText(col) || ANNOTATION.test(names[col]) || SUMMARY.test(names[col])) return true;
    const numbers = numbersIn(col);
    return (
      usual !== undefined &&
      !isNameless(names[col]) &&
      numbers.length > 0 &&
      numbers.every((value) => isUnusual(value, middle))
    );
  }
  const marked = columns.filter(annotates);
  // Whatever stands to the left of an annotation in words is one too.
  const firstSample = columns.find(likeASample) ?? 0;
  const lastText = marked.findLast((col) => col < firstSample && isText(col)) ?? -1;
  return columns.filter((col) => col <= lastText || marked.includes(col));
}

/** The rule of data version 1. */
function annotationsAtFirst(table: DataTable): number[] {
  const named =
    table.hasRowNames || /^(.*[ _.])?(id|gene|symbol|probe|feature|name|entrez)s?$/i.test(table.names[0]);
  return columnKinds(table).flatMap((kind, col) => (kind === "text" || (col === 0 && named) ? col : []));
}

const SAMPLE_NAME = /sample|subject|patient|participant|cell|barcode|(^|[ _.])id$/i;
const FEATURE =
  /^(feature|variable|gene|analyte|metabolite|protein|probe|taxon|otu|species|item|key|name|measure|parameter)/i;
const VALUE = /^(value|count|abundance|expression|intensity|concentration|result|measurement)s?$/i;

/** Unless the table is `known` to be long, its names and its repeats must both say so. */
function earlierWidened(table: DataTable, known: boolean): DataTable {
  const { rows, cols, names } = table;
  const free = [...names.keys()].filter(
    (col) => !table.skipped?.has(col) && !(col === 0 && table.hasRowNames && cols > 3),
  );
  const find = (pattern: RegExp, but: (number | undefined)[]) =>
    free.find((col) => !but.includes(col) && pattern.test(names[col]));
  const named = find(VALUE, []);
  if (!known && (named === undefined || find(FEATURE, [named]) === undefined)) return table;
  const value = named ?? free.findLast((col) => columnKinds(table)[col] === "numbers");
  const namedFeature = find(FEATURE, [value]);
  const sample = find(SAMPLE_NAME, [value, namedFeature]) ?? find(/./, [value, namedFeature]);
  const feature = namedFeature ?? find(/./, [value, sample]);
  if (value === undefined || sample === undefined || feature === undefined) {
    if (!known) return table;
    throw notLong(table);
  }
  const levels = [sample, feature].map(
    (col) => grouped(Array(rows).keys(), (row) => textAt(table, row, col)).length,
  );
  return !known && Math.max(...levels) > rows / 2
    ? table
    : widened(table, { sample, feature, value }, free, textAt);
}
