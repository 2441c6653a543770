/** Data frames, whose columns have types of their own, so that nothing in them is guessed. */
import { warning } from "../../common/diagnostics";
import { listed } from "../../common/format";
import { checkCells, cutShort, type DataTable, plainTable, refusal, ROW_NAMES, setText } from "./table";

export interface FrameColumn {
  name: string;
  cells: ArrayLike<unknown>;
  /** What the cells alone do not show: that numbers stand for categories, or that lists of numbers are raw bytes. */
  holds?: "categories" | "bytes";
}

/** `index` holds the columns that name the rows. They come first, and are never features. */
export function frameTable(source: string, columns: FrameColumn[], index: FrameColumn[] = []): DataTable {
  const levels = index.map((level): FrameColumn =>
    index.length > 1 ? { ...level, holds: "categories" } : { ...level, name: level.name || ROW_NAMES },
  );
  const all = [...levels, ...columns].map((column) => ({ ...column, ...shapeOf(column) }));
  const rows = all[0]?.cells.length ?? 0;
  if (all.some(({ cells }) => cells.length !== rows)) throw cutShort(source);
  if (rows === 0) throw refusal(source, "has no rows of data.");
  const nested = all.filter(({ width }) => width === 0).map(({ name }) => name);
  const cols = all.reduce((count, { width }) => count + width, 0);
  if (cols === 0) throw refusal(source, `has only nested columns: ${listed(nested)}. ${FLATTEN}`);
  checkCells(source, rows * cols);

  const names = all.flatMap(({ name, width, isList }) =>
    Array.from({ length: width }, (_, place) => (isList ? `${name}_${place + 1}` : name).normalize()),
  );
  const table = plainTable(source, cols, new Float64Array(rows * cols).fill(NaN), names);
  let first = 0;
  for (const { cells, width, isList, asText } of all) {
    for (let row = 0; row < rows; row++)
      for (let place = 0; place < width; place++) {
        const cell = isList ? (cells[row] as List | null)?.[place] : cells[row];
        if (cell === null || cell === undefined || Number.isNaN(cell)) continue;
        // An infinity becomes a stray word, so that it stops a run only if its column is used.
        if (isNumeric(cell) && !asText && Number.isFinite(Number(cell)))
          table.values[row * cols + first + place] = Number(cell);
        else if (textOf(cell)) setText(table.texts, row, first + place, textOf(cell));
      }
    first += width;
  }
  if (nested.length > 0)
    table.diagnostics.push(
      warning(
        "nested-columns",
        { source, names: nested },
        `${source}: ${listed(nested)} ${nested.length > 1 ? "are" : "is"} left out, since the cells are records, bytes, or lists that are not numbers of one length. ${FLATTEN}`,
      ),
    );
  return { ...table, hasRowNames: index.length === 1 && all[0].width === 1 };
}

const FLATTEN = "To use such a column, save its values as plain columns.";

type List = ArrayLike<unknown>;

const isNumeric = (cell: unknown) => typeof cell === "number" || typeof cell === "bigint";

function textOf(cell: unknown): string {
  return typeof cell === "boolean" ? String(cell).toUpperCase() : String(cell).trim().normalize();
}

/** How many of the table's columns this one becomes, which is none if it is nested. */
function shapeOf({ cells, holds }: FrameColumn): { width: number; isList?: boolean; asText?: boolean } {
  if (holds === "bytes") return { width: 0 };
  let [length, hasPlain, asText] = [-1, false, holds === "categories"];
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (cell === null || cell === undefined) continue;
    if (typeof cell !== "object") {
      hasPlain = true;
      // Whole numbers that a float would round are ids.
      asText ||= typeof cell === "bigint" && !Number.isSafeInteger(Number(cell));
    } else if (isNumberList(cell) && (length < 0 || cell.length === length)) length = cell.length;
    else return { width: 0 };
  }
  return length < 0 ? { width: 1, asText } : { width: hasPlain ? 0 : length, isList: true };
}

function isNumberList(cell: object): cell is List {
  return (
    ArrayBuffer.isView(cell) ||
    (Array.isArray(cell) && cell.every((each) => each === null || each === undefined || isNumeric(each)))
  );
}

interface PandasNotes {
  /** A column's name, or a range of numbers, which is not stored. */
  index_columns?: (string | { name: string | null; start: number; stop: number; step: number })[];
  columns?: { field_name: string; pandas_type: string }[];
}

/** A Parquet or Arrow table. `notes` is the JSON in which pandas records its index and its categories. */
export function pandasTable(source: string, stored: FrameColumn[], notes = "{}"): DataTable {
  const { index_columns: levels = [], columns: types = [] } = JSON.parse(notes) as PandasNotes;
  const categories = new Set(
    types.filter((each) => each.pandas_type === "categorical").map((each) => each.field_name),
  );
  const columns = stored.map((column): FrameColumn =>
    categories.has(column.name) ? { holds: "categories", ...column } : column,
  );
  const rows = stored[0]?.cells.length ?? 0;
  const index = levels.flatMap((level): FrameColumn[] => {
    if (typeof level === "string")
      return columns
        .filter(({ name }) => name === level)
        .map((column) => ({ ...column, name: level.replace(/^__index_level_\d+__$/, "") }));
    const { name, start, stop, step } = level;
    // Other tools pass these notes on unchanged when they drop rows, and the range is then stale.
    if ((name === null && start === 0 && step === 1) || Math.ceil((stop - start) / step) !== rows) return [];
    return [
      { name: String(name ?? ""), cells: Array.from({ length: rows }, (_, row) => start + row * step) },
    ];
  });
  const others = columns.filter(({ name }) => !levels.includes(name));
  return frameTable(source, others, index);
}

/** A moment as pandas writes it in a CSV, in UTC. It is `ticks` × 10^−`digits` seconds after 1970. */
export function momentText(ticks: bigint, digits: number): string {
  const perSecond = 10n ** BigInt(digits);
  const fraction = ((ticks % perSecond) + perSecond) % perSecond;
  const date = new Date(1000 * Number((ticks - fraction) / perSecond));
  if (Number.isNaN(date.getTime())) return "";
  const whole = date.toISOString().slice(0, -".000Z".length).replace("T", " ");
  return fraction === 0n
    ? whole.replace(" 00:00:00", "")
    : `${whole}.${String(fraction)
        .padStart(digits, "0")
        .replace(/(000)+$/, "")}`;
}
