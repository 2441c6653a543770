/** Finds the table in a grid: under any title, above any footer, and with or without a header. */
import type { Grid } from "./grid";
import { hasHeader } from "./header";
import { isNone } from "./numbers";
import {
  type DataTable,
  ROW_NAMES,
  type ReadOptions,
  checkCells,
  distinctNames,
  refusal,
  setText,
} from "./table";

const SAMPLE_ROWS = 100;
const SUMMARY =
  /^(grand )?(totals?|sum|mean|average|avg|median|sd|st(d|dev|d\.? dev)|standard deviation|sem|variance|min(imum)?|max(imum)?|count)\W*$/i;

export function tableOf(grid: Grid, header: ReadOptions["header"]): DataTable {
  const { source } = grid;
  const notes: string[] = [];
  const [top, end] = bodyOf(grid, notes);
  const sample = rowsFrom(top + 1, end);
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
    notes.push(`${source} seems to have no header, so row ${grid.lines[top]} is read as data.`);
  const first = top + Number(headed);
  if (first >= end) throw refusal(source, "has no rows of data.");

  let cols = headed ? lastFilled(top) + 1 + shift : 0;
  for (let row = first; row < end; row++) {
    const own = grid.width(row);
    if (own < Math.max(cols, 1) || (own > width && lastFilled(row) >= width)) {
      const cause =
        row === end - 1 && own < width
          ? "The file may be cut short."
          : "Look for a stray or missing separator or quote.";
      throw refusal(
        source,
        `has ${own} cells in row ${grid.lines[row]}, where ${Math.max(cols, own > width ? width : 0)} are expected. ${cause}`,
      );
    }
    for (let col = cols; col < own; col++) if (grid.name(row, col) !== undefined) cols = col + 1;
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

  const given = Array.from({ length: cols }, (_, col) =>
    headed && col >= shift ? grid.name(top, col - shift) : undefined,
  );
  const corner = new Set(rowsFrom(first, end).map((row) => grid.name(row, 0)));
  const distinct = !corner.has(undefined) && corner.size === Math.min(rows, SAMPLE_ROWS);
  if (shift === 1 && !distinct && !grid.isWord(first, 0)) {
    throw refusal(
      source,
      `has ${width - 1} names in its header and ${width} cells in each row, and the first cells are not row names. If commas mark its decimals, set decimal to comma.`,
    );
  }
  const hasRowNames =
    headed && cols > 1 && (given[0] === undefined || given[0] === "Unnamed: 0") && !corner.has(undefined);
  if (hasRowNames) given[0] = ROW_NAMES;
  if (hasRowNames && rowsFrom(first, end).some((row) => grid.number(row, 0) % 1))
    notes.push(
      `${source}: the first column has no name, so it is taken for row names. Name it if it is a feature.`,
    );
  return {
    source,
    rows,
    cols,
    names: distinctNames(given),
    values,
    texts,
    hasRowNames,
    lines: grid.lines.slice(first, end),
    gaps: grid.gaps.filter((row) => row >= first + Number(!headed) && row < end).map((row) => row - first),
    givenNames: given,
    notes,
  };
}

/** The first row of the table, and the row after its last. */
function bodyOf(grid: Grid, notes: string[]): [number, number] {
  if (grid.rows === 0) throw refusal(grid.source, "is empty.");
  const middle = Math.floor(grid.rows / 2);
  const usual = commonest(rowsFrom(middle, grid.rows).map((row) => grid.filled(row).length));
  const usualWidth = commonest(rowsFrom(middle, grid.rows).map((row) => grid.width(row)));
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

  let [top, end] = [0, grid.rows];
  const looksLikeTitle = (row: number) =>
    onlyWords(row + 1) &&
    (grid.lines[row + 1] > grid.lines[row] + 1 || grid.filled(row).length < grid.filled(row + 1).length);
  // A title can split into any number of cells, but then a header follows it.
  const aboveHeader = (row: number) =>
    (grid.width(row) !== usualWidth || looksLikeTitle(row)) &&
    mostlyWords(row + 1) &&
    !mostlyWords(grid.rows - 1) &&
    !mostlyWords(middle);
  const isShortHeader = (row: number) =>
    usual === 2 && onlyWords(row) && !mostlyWords(row + 1) && grid.filled(row)[0] === grid.width(row) - 1;
  while (top < middle && ((isRemark(top) && !isShortHeader(top)) || aboveHeader(top))) top++;
  const isSummary = (row: number) => SUMMARY.test(grid.text(row, grid.filled(row)[0] ?? 0) ?? "");
  const isFooter = (row: number) =>
    isSummary(row) ||
    (isRemark(row) && onlyWords(row) && /\s/.test(grid.text(row, grid.filled(row)[0]) ?? ""));
  while (end > middle + 1 && isFooter(end - 1)) end--;
  // Max and SD can also be a person and a state, so alone they are samples.
  if (end === grid.rows - 1 && /^(sd|sem|min|max)$/i.test(grid.text(end, grid.filled(end)[0]) ?? "")) end++;

  if (top > 0)
    notes.push(
      `${grid.source}: what stands above row ${grid.lines[top]} is taken for a title, and left out.`,
    );
  if (end < grid.rows)
    notes.push(
      `${grid.source}: from row ${grid.lines[end]} on is taken for totals or a footer, and left out.`,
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
