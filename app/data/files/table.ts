import { LabError } from "../../common/errors";
import { formatCount } from "../../common/format";

export type Numbers = Uint8Array | Float32Array | Float64Array;

/** What every reader gives: named columns, with a row for each sample. */
export interface DataTable {
  /** The file, and the part of it, as a message would name them. */
  source: string;
  rows: number;
  cols: number;
  /** No two are alike. */
  names: string[];
  /** By rows. NaN where a cell is missing or is text. */
  values: Numbers;
  /** For each column that has any, its cells' text by row: words, and numbers such as 007 that would lose their form. */
  texts: Map<number, Map<number, string>>;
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
  /** The size of each row's picture, for a stack of images. */
  image?: { height: number; width: number; channels: number };
  /** What was guessed or left out in reading it. */
  notes: string[];
}

export interface ReadOptions {
  header: "auto" | "yes" | "no";
  decimal: "auto" | "point" | "comma";
  onProgress?: (share: number) => void;
}

/** A sheet, array or variable of a file. A file of one table has one part, with no name. */
export interface Part {
  name: string;
  onlyWords?: boolean;
  read(options: ReadOptions): DataTable;
}

export const ROW_NAMES = "row names";
const LIMITS = { bytes: 2e9, cells: 2e8 };

export function refusal(source: string, problem: string): LabError {
  return new LabError("bad-input", `${source} ${problem}`);
}

export function cutShort(source: string): LabError {
  return refusal(source, "is damaged or cut short. Save or copy it again.");
}

export function checkBytes(source: string, bytes: number): void {
  if (bytes > LIMITS.bytes) {
    throw refusal(
      source,
      `holds ${formatCount(bytes)} bytes, and the limit is ${formatCount(LIMITS.bytes)}, unpacked. Use fewer rows.`,
    );
  }
}

export function checkCells(source: string, cells: number): void {
  if (cells > LIMITS.cells)
    throw refusal(
      source,
      `has more than the limit of ${formatCount(LIMITS.cells)} cells. Use fewer rows or columns.`,
    );
}

/** A cell as an id or a label. Undefined if it is missing. */
export function textAt({ texts, values, cols }: DataTable, row: number, col: number): string | undefined {
  const value = values[row * cols + col];
  return texts.get(col)?.get(row) ?? (Number.isNaN(value) ? undefined : String(value));
}

export function setText(texts: DataTable["texts"], row: number, col: number, text: string): void {
  texts.set(col, (texts.get(col) ?? new Map<number, string>()).set(row, text));
}

/** Where a cell is in the file as the user sees it. */
export function placeOf({ source, names, lines, transposed }: DataTable, row: number, col: number): string {
  return transposed
    ? `${source}, row "${names[col]}", sample ${row + 1}`
    : `${source}, row ${lines?.[row] ?? row + 1}, column "${names[col]}"`;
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
  const kinds = knownKinds.get(table) ?? countKinds(table);
  knownKinds.set(table, kinds);
  return kinds;
}

function countKinds({ rows, cols, values, texts }: DataTable): ColumnKind[] {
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
  return /^column \d+$/.test(name);
}
