/** Finds the table in a grid: under any title, above any footer, and with or without a header. */
import { type Diagnostic, note, warning } from "../../common/diagnostics";
import { counted } from "../../common/format";
import { mention, say } from "../../common/wording";
import type { Grid } from "./grid";
import { hasHeader } from "./header";
import { isNone } from "./numbers";
import { checkSelection, selector } from "./positions";
import { isSummaryOf, SUMMARY } from "./summaries";
import {
  checkCells,
  type DataTable,
  distinctNames,
  type Numbers,
  type ReadOptions,
  refusal,
  ROW_NAMES,
  setText,
  type Sheet,
} from "./table";

const SAMPLE_ROWS = 100;

export function tableOf(grid: Grid, { header, skipRows }: ReadOptions): DataTable {
  const { source, earlier } = grid;
  const diagnostics: Diagnostic[] = [];
  const asked = selector(skipRows ?? "");
  const isSkipped = (row: number) => asked(grid.lines[row], grid.name(row, 0));
  if (skipRows) {
    const firstCells = grid.lines.map((_, row) => grid.name(row, 0));
    checkSelection("skip-rows", skipRows, source, grid.lines.at(-1) ?? 0, firstCells);
  }
  const [top, end] = skipRows
    ? bodyBetween(grid, isSkipped)
    : bodyOf(grid, earlier.guessesLittle ? [0, grid.rows] : markedBody(grid), diagnostics);
  const sample = rowsFrom(top + 1, end).filter((row) => !isSkipped(row));
  const width = commonest((sample.length > 0 ? sample : [top]).map((row) => grid.width(row)));
  const lastFilled = (row: number) => grid.filled(row).at(-1) ?? -1;
  // R leaves the column of row names out of the header.
  const shift = Number(
    grid.width(top) === width - 1 && header !== "no" && sample.some((row) => lastFilled(row) === width - 1),
  );
  const headed =
    header === "auto"
      ? shift === 1 || hasHeader(grid, top, sample, [...Array(width).keys()])
      : header === "yes";
  if (!headed && header === "auto")
    diagnostics.push(
      note(
        "no-header",
        { source },
        `${source} seems to have no header, so row ${grid.lines[top]} is read as data.`,
      ),
    );
  const first = top + Number(headed);
  if (first >= end) throw refusal(source, "has no rows of data.");

  let cols = headed ? lastFilled(top) + 1 + shift : 0;
  for (let row = first; row < end; row++) {
    if (skipRows && isSkipped(row)) continue;
    const cells = grid.width(row);
    if (cells < Math.max(cols, 1) || (cells > width && lastFilled(row) >= width)) {
      const cause =
        row === end - 1 && cells < width
          ? "The file may be cut short."
          : "Look for a stray or missing separator or quote.";
      throw refusal(
        source,
        `has ${counted(cells, "cell")} in row ${grid.lines[row]}, where ${Math.max(cols, cells > width ? width : 0)} are expected. ${cause}`,
      );
    }
    for (let col = cols; col < cells; col++) if (grid.name(row, col) !== undefined) cols = col + 1;
  }

  const rows = end - first;
  checkCells(source, rows * cols);
  const values = new Float64Array(rows * cols);
  const texts: DataTable["texts"] = new Map();
  for (let row = 0; row < rows; row++)
    grid.copyRow(first + row, values.subarray(row * cols, (row + 1) * cols), (col, text) =>
      setText(texts, row, col, text),
    );

  for (const [col, cells] of texts) {
    const words = [...cells].filter(([row]) => Number.isNaN(values[row * cols + col]));
    const nones = words.filter(([, text]) => isNone(text));
    if (words.length - nones.length <= rows - words.length) for (const [row] of nones) cells.delete(row);
  }

  const [spelt, unspelt] = (["spelt", "name"] as const).map((form) =>
    Array.from({ length: cols }, (_, col) =>
      headed && col >= shift ? grid[form](top, col - shift) : undefined,
    ),
  );
  const given = earlier.numericIds ? unspelt : [unspelt[0] && spelt[0], ...spelt.slice(1)];
  const corner = new Set(
    rowsFrom(first, end).map((row) =>
      isSkipped(row) ? `${row} skipped` : earlier.numericIds ? grid.name(row, 0) : grid.spelt(row, 0),
    ),
  );
  const distinct = !corner.has(undefined) && corner.size === Math.min(rows, SAMPLE_ROWS);
  if (shift === 1 && !distinct && !grid.isWord(first, 0)) {
    throw refusal(
      source,
      say`has ${width - 1} names in its header and ${width} cells in each row, and the first cells are not row names. If commas mark its decimals, ${mention("decimal", "set")} to comma.`,
    );
  }
  const hasRowNames =
    headed && cols > 1 && (given[0] === undefined || given[0] === "Unnamed: 0") && !corner.has(undefined);
  if (hasRowNames) given[0] = ROW_NAMES;
  if (hasRowNames && rowsFrom(first, end).some((row) => grid.number(row, 0) % 1))
    diagnostics.push(
      note(
        "row-names",
        { source },
        `${source}: the first column has no name, so it is taken for row names. Name it if it is a feature.`,
      ),
    );
  return {
    source,
    rows,
    cols,
    names: distinctNames(given),
    values,
    texts,
    spelling: spellingOf(grid, first, spelt, values),
    hasRowNames,
    lines: grid.lines.slice(first, end),
    gaps: grid.gaps.filter((row) => row >= first + Number(!headed) && row < end).map((row) => row - first),
    givenNames: given,
    sheet: sheetOf(grid, top, end, headed, shift),
    diagnostics,
  };
}

/** It stands apart so that the table does not keep the grid's own copy of the numbers alive. */
function spellingOf(
  { spellings, starts }: Grid,
  first: number,
  header: (string | undefined)[],
  values: Numbers,
) {
  return (row: number, col: number) =>
    row < 0 ? header[col] : spellings.at(starts[first + row] + col, values[row * header.length + col]);
}

/** What a preview shows of a file. */
const SHOWN = { first: 3, above: 3, body: 7, last: 2, cols: 10, letters: 40 };

function sheetOf(grid: Grid, top: number, end: number, headed: boolean, shift: number): Sheet {
  const all = [...grid.lines.keys()];
  const near = (row: number, from: number, count: number) => row >= from && row < from + count;
  const shown = all.filter(
    (row) =>
      row < SHOWN.first ||
      near(row, top - SHOWN.above, SHOWN.above + SHOWN.body) ||
      near(row, end - SHOWN.last, 2 * SHOWN.last) ||
      row >= grid.rows - SHOWN.last,
  );
  const cellsOf = (row: number) => [
    ...(row === top && shift ? [""] : []),
    ...Array.from({ length: Math.min(SHOWN.cols, grid.width(row)) }, (_, col) =>
      (grid.name(row, col) ?? "").slice(0, SHOWN.letters),
    ),
  ];
  return {
    rows: shown.map((row) => ({ line: grid.lines[row], cells: cellsOf(row).slice(0, SHOWN.cols) })),
    headerLine: headed ? grid.lines[top] : undefined,
    skippedLines: all.filter((row) => row < top || row >= end).map((row) => grid.lines[row]),
    skippedColumns: [],
  };
}

function bodyBetween(grid: Grid, isSkipped: (row: number) => boolean): [number, number] {
  const kept = [...grid.lines.keys()].filter((row) => !isSkipped(row));
  if (kept.length === 0)
    throw refusal(grid.source, say`has no rows left, once ${mention("skip-rows")} is applied.`);
  return [kept[0], kept[kept.length - 1] + 1];
}

const MOST_PREAMBLE = 500;

/** Archives and instruments mark off their preambles and trailers, which can be longer than the table itself. */
function markedBody(grid: Grid): [number, number] {
  const text = (row: number) => grid.text(row, 0) ?? "";
  const alone = (row: number, pattern: RegExp) => pattern.test(text(row)) && grid.filled(row).length === 1;
  const first = [...Array(Math.max(0, Math.min(MOST_PREAMBLE, grid.rows - 2))).keys()];
  let [top, end] = [
    first.findLastIndex((row) => alone(row, /^\[[\w ]*(data|results?)\]$|[_ ]begin$/i)) + 1,
    grid.rows,
  ];
  const isData = (row: number) =>
    !grid.earlier.guessesByName &&
    grid.width(row) === grid.width(grid.rows >> 1) &&
    grid.filled(row).length > 2 &&
    grid
      .filled(row)
      .slice(1)
      .every((col) => !grid.isWord(row, col));
  const marked = (row: number) => /^[!^@%]\w/.test(text(row)) && grid.isWord(row, 0) && !isData(row);
  // A header can start with such a sign too, as in %Fat, but then it is as wide as the row below and stands alone.
  const isHeader = (row: number) => row === 0 && !marked(1) && grid.width(0) === grid.width(1);
  while (top < end - 2 && marked(top) && !isHeader(top)) top++;
  while (end > top + 2 && (alone(end - 1, /[_ ]end$|^\[end/i) || (top > 0 && marked(end - 1)))) end--;
  return [top, end];
}

/** The first row of the table, and the row after its last, within the bounds that are given. */
function bodyOf(grid: Grid, [top, end]: [number, number], diagnostics: Diagnostic[]): [number, number] {
  if (grid.rows === 0) throw refusal(grid.source, "is empty.");
  const [start, stop, { guessesByName }] = [top, end, grid.earlier];
  const [middle, last] = [Math.floor((top + end) / 2), end - 1];
  const usual = commonest(rowsFrom(middle, end).map((row) => grid.filled(row).length));
  const usualWidth = commonest(rowsFrom(middle, end).map((row) => grid.width(row)));
  const onlyWords = (row: number) => grid.filled(row).every((col) => grid.isWord(row, col));
  const isRemark = (row: number) => {
    const filled = grid.filled(row);
    const [width, startsWithWord] = [grid.width(row), grid.isWord(row, filled[0] ?? 0)];
    return (
      startsWithWord &&
      (width < usualWidth - 1 ||
        (filled.length < usual / 2 && filled.length <= 2) ||
        (filled.length === 1 && usual === 2 && width <= 2))
    );
  };
  const mostlyWords = (row: number) =>
    2 * grid.filled(row).filter((col) => grid.isWord(row, col)).length > grid.filled(row).length;

  const looksLikeTitle = (row: number) =>
    onlyWords(row + 1) &&
    (grid.lines[row + 1] > grid.lines[row] + 1 || grid.filled(row).length < grid.filled(row + 1).length);
  // A title can split into any number of cells, but then a header follows it.
  const aboveHeader = (row: number) =>
    (grid.width(row) !== usualWidth || looksLikeTitle(row)) &&
    mostlyWords(row + 1) &&
    !mostlyWords(last) &&
    !mostlyWords(middle);
  const isShortHeader = (row: number) =>
    usual === 2 && onlyWords(row) && !mostlyWords(row + 1) && grid.filled(row)[0] === grid.width(row) - 1;
  while (top < middle && ((isRemark(top) && !isShortHeader(top)) || aboveHeader(top))) top++;
  const labelOf = (row: number) => grid.text(row, grid.filled(row)[0] ?? 0);
  // A row that is cut short, or has its label in a column of numbers, cannot be data.
  const cannotBeData = (row: number) =>
    grid.width(row) < usualWidth ||
    rowsFrom(top + 1, middle + 1).every((other) => !grid.isWord(other, grid.filled(row)[0]));
  const isFooter = (row: number) =>
    (SUMMARY.test(labelOf(row) ?? "") && (guessesByName || cannotBeData(row))) ||
    (isRemark(row) && onlyWords(row) && /\s/.test(labelOf(row) ?? ""));
  while (end > middle + 1 && isFooter(end - 1)) end--;
  // Max and SD can also be a person and a state, so alone they were samples.
  if (guessesByName && end === last && /^(sd|sem|min|max)$/i.test(labelOf(end) ?? "")) end++;

  // What the format has not marked off is a guess, which matters if it might have been data.
  const lines = {
    width: usualWidth,
    cell: (row: number, col: number) => grid.number(row, col),
    name: labelOf,
  };
  const body = () => [...grid.lines.keys()].slice(top + Number(mostlyWords(top)), end);
  const holdsNumbers = (row: number) =>
    !guessesByName && 2 * grid.filled(row).filter((col) => !grid.isWord(row, col)).length >= usual;
  const [source, from, to] = [grid.source, grid.lines[top], grid.lines[end]];
  const title = rowsFrom(start, top).some(holdsNumbers) ? warning : note;
  const footer = rowsFrom(end, stop).some((row) => holdsNumbers(row) && !isSummaryOf(lines, row, body()))
    ? warning
    : note;
  if (top > 0)
    diagnostics.push(
      title(
        "title",
        { source, line: from },
        `${source}: what stands above row ${from} is taken for a title, and left out.`,
      ),
    );
  if (end < grid.rows)
    diagnostics.push(
      footer(
        "footer",
        { source, line: to },
        `${source}: from row ${to} on is taken for totals or a footer, and left out.`,
      ),
    );
  return [top, end];
}

function rowsFrom(first: number, end: number): number[] {
  return Array.from({ length: Math.max(0, Math.min(SAMPLE_ROWS, end - first)) }, (_, index) => first + index);
}

/** The larger wins a tie. */
export function commonest(values: number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}
