import type { Diagnostic, Question } from "../../common/diagnostics";
import { entryOf } from "../../common/entry";
import { badInput, LabError } from "../../common/errors";
import { formatCount } from "../../common/format";
import { say, type Wording } from "../../common/wording";
import type { PixelGrid } from "../../math/patches";
import { entryAt, expand, type SparseMatrix } from "./sparse";

export type Numbers = Uint8Array | Float32Array | Float64Array;

/** What every reader gives: named columns, with a row for each sample. */
export interface DataTable {
  /** The file, and the part of it, as a message would name them. */
  source: string;
  /** If it holds a named view: the name, by which a setting picks its columns. */
  viewName?: string;
  rows: number;
  cols: number;
  /** No two are alike. */
  names: string[];
  /** By rows. NaN where a cell is missing or is text. Empty if the table is `sparse`. */
  values: Numbers;
  /** For a large matrix that is mostly zeros. It does not count a column of row names. */
  sparse?: SparseMatrix;
  /** For each column that has any, its cells' text by row: words, and numbers such as 007 that would lose their form. */
  texts: Map<number, Map<number, string>>;
  /** How a cell was written, where neither its value nor its text says: 5.0, 1E02 or NA. Row −1 is the header. */
  spelling?: (row: number, col: number) => string | undefined;
  /** Whether the first column only names the rows, as R and pandas write it. It is never a feature. */
  hasRowNames: boolean;
  /** Each row's line in the file, where that is not simply its place. */
  lines?: number[];
  /** For each row of empty cells that was skipped within the table, the row that follows it. */
  gaps?: number[];
  /** The header as it stands, repeats and all. */
  givenNames?: (string | undefined)[];
  /** For frames of speech: each row's utterance. */
  utterances?: string[];
  /** For frames of audio: the top of the band that they cover. */
  topHertz?: number;
  transposed?: boolean;
  /** Whether it had a row for each sample and feature, so that a feature which it lacks is simply missing. */
  long?: boolean;
  /** For a stack of images: each one's size and, if that is known, the value of white. */ image?: PixelGrid & {
    white?: number;
  };
  /** Columns that are no features unless the user names them. They stay, so that positions do not move. */
  skipped?: Set<number>;
  /** For rows that are named by something outside the table, such as pictures by their files. */
  rowNames?: string[];
  /** A column that is known to hold the labels. */
  labelCol?: number;
  /** How many rows under the header, and columns from the first, the file itself says are annotations. */
  declared?: { rows: number; cols: number };
  /** The lines and columns that a workbook hides, counted from 1. */
  hidden?: { lines: number[]; columns: number[] };
  sheet?: Sheet;
  doubts?: Doubt[];
  /** What was guessed or left out in reading it. */
  diagnostics: Diagnostic[];
}

/** A question about how a file lies. Its answers are values of a setting, for whichever slot the file is in. */
export interface Doubt extends Pick<Question, "code" | "wording" | "question" | "particulars"> {
  setting: "skip-rows" | "skip-columns" | "long-table";
  answers: { label: string; value: string }[];
  /** If it is about samples: their ids. It lapses if a join leaves them out. */
  ids?: string[];
}

/** A file as it lies, with what each part of it was taken for. Rows are counted by their line, and columns from 1. */
export interface Sheet {
  /** The first and last few, and those around the header, each with its first few cells. */
  rows: { line: number; cells: string[] }[];
  headerLine?: number;
  skippedLines: number[];
  skippedColumns: number[];
  /** With samples in columns: the column that names the features. */
  namesColumn?: number;
}

export interface ReadOptions {
  header: "auto" | "yes" | "no";
  decimal: "auto" | "point" | "comma";
  /** A label for `TextDecoder`. */
  encoding?: string;
  /** A list of lines. Without one, they are guessed. */
  skipRows?: string;
  /** The data version whose rules to keep to. */
  version?: number;
  onProgress?: (share: number) => void;
}

/** A sheet, array or variable of a file. A file of one table has one part, with no name. */
export interface Part {
  name: string;
  onlyWords?: boolean;
  /**
   * Where the format says what it is: the file's own table, details of the samples, other measurements of them,
   * or something computed from the main table. Such a part always has a row for each sample.
   */
  role?: "main" | "details" | "measured" | "derived";
  read(options: ReadOptions): DataTable;
}

export const ROW_NAMES = "row names";
/** The largest array that every browser gives. */
export const MOST_BYTES = 2e9;

export function refusal(source: string, problem: Wording): LabError {
  return badInput(say`${source} ${problem}`);
}

export function cutShort(source: string): LabError {
  return refusal(source, "is damaged or cut short. Save or copy it again.");
}

export function checkBytes(source: string, bytes: number): void {
  if (bytes > MOST_BYTES) {
    throw refusal(
      source,
      `holds ${formatCount(bytes)} bytes, and the limit is ${formatCount(MOST_BYTES)}, unpacked. Use fewer rows.`,
    );
  }
}

export function checkCells(source: string, cells: number, bytesEach = 8): void {
  if (cells * bytesEach > MOST_BYTES)
    throw refusal(
      source,
      `has more than the limit of ${formatCount(MOST_BYTES / bytesEach)} cells. Use fewer rows or columns.`,
    );
}

export function valueAt({ values, cols, sparse, hasRowNames }: DataTable, row: number, col: number): number {
  if (!sparse) return values[row * cols + col];
  return hasRowNames && col === 0 ? NaN : entryAt(sparse.byColumns, col - Number(hasRowNames), row);
}

const expandedRows = new WeakMap<SparseMatrix, Float64Array>();

/** A sparse table's row lasts only until its next is asked for. */
export function rowAt({ values, cols, sparse, hasRowNames }: DataTable, row: number): Numbers {
  if (!sparse) return values.subarray(row * cols, (row + 1) * cols);
  const out = entryOf(expandedRows, sparse, () => new Float64Array(cols).fill(NaN));
  expand(sparse.byRows, row, out.subarray(Number(hasRowNames)));
  return out;
}

/** For the steps that change cells, which a sparse table cannot take. */
export function dense(table: DataTable): DataTable {
  if (!table.sparse) return table;
  checkCells(table.source, table.rows * table.cols);
  const values = new Float64Array(table.rows * table.cols);
  for (let row = 0; row < table.rows; row++) values.set(rowAt(table, row), row * table.cols);
  return { ...table, values, sparse: undefined };
}

/** A cell as a label or a category, in which 1.0 is 1. Undefined if it is missing. */
export function textAt(table: DataTable, row: number, col: number): string | undefined {
  const value = table.texts.get(col)?.get(row) ?? valueAt(table, row, col);
  return Number.isNaN(value) ? undefined : String(value);
}

/** A cell as an id, which is never a number. */
export function idAt(table: DataTable, row: number, col: number): string | undefined {
  const text = textAt(table, row, col);
  return text && (table.spelling?.(row, col) ?? text);
}

/** A cell as a feature's name, in which Na is sodium. */
export function nameAt(table: DataTable, row: number, col: number): string | undefined {
  return table.spelling?.(row, col) ?? textAt(table, row, col);
}

export function setText(texts: DataTable["texts"], row: number, col: number, text: string): void {
  texts.set(col, (texts.get(col) ?? new Map<number, string>()).set(row, text));
}

/** Where a cell is in the file as the user sees it. */
export function placeOf(table: DataTable, row: number, col: number): string {
  const { source, names, lines, transposed, hasRowNames } = table;
  return transposed
    ? `${source}, row "${names[col]}", sample ${hasRowNames ? `"${textAt(table, row, 0)}"` : row + 1}`
    : `${source}, row ${lines?.[row] ?? row + 1}, column "${names[col]}"`;
}

/** Some of a table's rows, with every cell written out. */
export function withRows(table: DataTable, rows: number[]): DataTable {
  const { cols, lines, gaps, spelling } = table;
  checkCells(table.source, rows.length * cols, table.values.BYTES_PER_ELEMENT);
  const values = numbersLike(table.values, rows.length * cols);
  const [places, texts] = [new Map(rows.map((row, place) => [row, place])), new Map()];
  rows.forEach((row, place) => values.set(rowAt(table, row), place * cols));
  for (const [col, cells] of table.texts)
    for (const [row, text] of cells) if (places.has(row)) setText(texts, places.get(row)!, col, text);
  return {
    ...{ ...table, rows: rows.length, values, texts, sparse: undefined },
    spelling: spelling && ((row, col) => spelling(rows[row] ?? row, col)),
    lines: rows.map((row) => lines?.[row] ?? row + 1),
    gaps: gaps?.map((gap) => rows.findIndex((row) => row >= gap)).filter((place) => place >= 0),
  };
}

/** A table that is made, and not read. Without `names`, its columns have none. */
export function plainTable(
  source: string,
  cols: number,
  values: Numbers,
  names: (string | undefined)[] = Array(cols).fill(""),
): DataTable {
  const bare = { texts: new Map(), hasRowNames: false, diagnostics: [] };
  return { source, rows: values.length / cols, cols, names: distinctNames(names), values, ...bare };
}

/** Named columns of equal length, whose cells are numbers or text. */
export function tableOfColumns(
  source: string,
  columns: [name: string, cells: (string | number | undefined)[]][],
): DataTable {
  const [cols, names] = [columns.length, columns.map(([name]) => name)];
  const table = plainTable(source, cols, new Float64Array(columns[0][1].length * cols), names);
  columns.forEach(([, cells], col) =>
    cells.forEach((cell, row) => {
      const value = cell === "" ? NaN : Number(cell);
      table.values[row * cols + col] = Number.isFinite(value) ? value : NaN;
      if (cell && typeof cell === "string") setText(table.texts, row, col, cell);
    }),
  );
  return table;
}

export function numbersLike(values: Numbers, length: number): Numbers {
  return new (values.constructor as new (length: number) => Numbers)(length);
}

/** Gives blank names their position, and numbers the repeats: "TP53", "TP53 (2)". */
export function distinctNames(names: (string | undefined)[]): string[] {
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  return names.map((given, index) => {
    const name = given || `column ${index + 1}`;
    let [distinct, count] = [name, repeats.get(name) ?? 1];
    while (taken.has(distinct)) distinct = `${name} (${++count})`;
    repeats.set(name, count);
    taken.add(distinct);
    return distinct;
  });
}

export type ColumnKind = "numbers" | "text" | "empty";
const knownKinds = new WeakMap<DataTable, ColumnKind[]>();

/** A column counts as numbers if at least half of its filled cells are. Any words in it are then strays. */
export function columnKinds(table: DataTable): ColumnKind[] {
  return entryOf(knownKinds, table, () => countKinds(table));
}

function countKinds({ rows, cols, values, texts, sparse }: DataTable): ColumnKind[] {
  if (sparse) return Array.from({ length: cols }, (_, col) => (texts.has(col) ? "text" : "numbers"));
  const numbers = new Uint32Array(cols);
  for (let i = 0; i < rows; i++)
    for (let j = 0; j < cols; j++) if (!Number.isNaN(values[i * cols + j])) numbers[j]++;
  return Array.from(numbers, (count, col) => {
    let words = 0;
    for (const row of texts.get(col)?.keys() ?? []) if (Number.isNaN(values[row * cols + col])) words++;
    return count + words === 0 ? "empty" : count >= words ? "numbers" : "text";
  });
}

export function isNameless(name: string): boolean {
  return /^column \d+(=|$)/.test(name);
}
