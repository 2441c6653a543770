/** What the binary formats share: typed elements, and arrays of any rank as tables. */
import { type Compressed, expand, recompressed } from "./sparse";
import {
  checkCells,
  cutShort,
  type DataTable,
  distinctNames,
  type Numbers,
  numbersLike,
  type Part,
  plainTable,
  refusal,
  ROW_NAMES,
} from "./table";

function half(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const size =
    exponent === 31
      ? fraction
        ? NaN
        : Infinity
      : exponent
        ? (1024 + fraction) * 2 ** (exponent - 25)
        : fraction * 2 ** -24;
  return bits >> 15 ? -size : size;
}

type Getter = (view: DataView, at: number, little: boolean) => number;

/** Named as NumPy names them: a kind, and a size in bytes. */
export const ELEMENTS = {
  b1: (view, at) => view.getUint8(at),
  u1: (view, at) => view.getUint8(at),
  i1: (view, at) => view.getInt8(at),
  u2: (view, at, little) => view.getUint16(at, little),
  i2: (view, at, little) => view.getInt16(at, little),
  u4: (view, at, little) => view.getUint32(at, little),
  i4: (view, at, little) => view.getInt32(at, little),
  u8: (view, at, little) => Number(view.getBigUint64(at, little)),
  i8: (view, at, little) => Number(view.getBigInt64(at, little)),
  f2: (view, at, little) => half(view.getUint16(at, little)),
  f4: (view, at, little) => view.getFloat32(at, little),
  f8: (view, at, little) => view.getFloat64(at, little),
  /** x86's 80-bit long double, padded. */
  f16(view, at) {
    const top = view.getUint16(at + 8, true);
    return (
      (top >> 15 ? -1 : 1) * (Number(view.getBigUint64(at, true)) / 2 ** 63) * 2 ** ((top & 0x7fff) - 16383)
    );
  },
} satisfies Record<string, Getter>;
export type Element = keyof typeof ELEMENTS;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}

/** `count` elements, or by default all, in the narrowest array that holds them exactly. */
export function decode(
  source: string,
  bytes: Uint8Array,
  element: Element,
  little: boolean,
  count?: number,
): Numbers {
  const size = Number(element.slice(1));
  count ??= Math.floor(bytes.length / size);
  checkCells(source, count, element === "f4" ? 4 : Math.max(4, size > 2 ? 8 : size));
  if (count * size > bytes.length) throw cutShort(source);
  if (element === "u1") return bytes.subarray(0, count);
  // Large arrays are mostly of this kind, and a copy would double the memory that they take.
  if (element === "f4" && little && bytes.byteOffset % 4 === 0)
    return new Float32Array(bytes.buffer, bytes.byteOffset, count);
  const values = size <= 2 || element === "f4" ? new Float32Array(count) : new Float64Array(count);
  const [view, get] = [viewOf(bytes), ELEMENTS[element] as Getter];
  for (let i = 0; i < count; i++) values[i] = get(view, i * size, little);
  return values;
}

/** Reorders an array whose first index runs fastest, as in Fortran and MATLAB. */
export function fromColumnMajor(values: Numbers, shape: readonly number[]): Numbers {
  const out = numbersLike(values, values.length);
  const strides = shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
  for (let from = 0; from < values.length; from += shape[0]) {
    let to = 0;
    for (let axis = 1, rest = from / shape[0]; axis < shape.length; rest = Math.floor(rest / shape[axis++]))
      to += (rest % shape[axis]) * strides[axis];
    for (let i = 0; i < shape[0]; i++) out[to + i * strides[0]] = values[from + i];
  }
  return out;
}

export function partSource(file: string, name: string): string {
  return name ? `${file} (${name})` : file;
}

/** A row-major array as a table: the first axis counts samples. A single row is taken for a single column. */
export function arrayTable(source: string, shape: readonly number[], values: Numbers): DataTable {
  if (values.length === 0) throw refusal(source, "is empty.");
  const rows = shape[0] === 1 && shape.length === 2 ? shape[1] : (shape[0] ?? 1);
  const cols = values.length / rows;
  const table = plainTable(source, cols, values);
  const infinite = Math.max(values.indexOf(Infinity), values.indexOf(-Infinity));
  if (infinite >= 0)
    throw refusal(
      source,
      `has an infinite value in row ${Math.floor(infinite / cols) + 1}, column ${(infinite % cols) + 1}. Replace it with a number or NaN.`,
    );
  if (shape.length > 2) {
    // PyTorch puts the channels first, and most other tools last.
    const channelsFirst = shape.length === 4 && shape[1] <= 4 && shape[3] > 4;
    const width = shape[channelsFirst ? 3 : 2];
    const channels = channelsFirst ? 1 : sizeOf(shape.slice(3));
    table.image = { height: cols / width / channels, width, channels };
  }
  return table;
}

/** A list of strings, such as ids or labels, as a table of one column. */
export function wordsTable(source: string, words: string[]): DataTable {
  const table = arrayTable(source, [words.length], new Float32Array(words.length).fill(NaN));
  table.texts.set(0, new Map(words.flatMap((word, row) => (word.trim() ? [[row, word.trim()]] : []))));
  return table;
}

/** A smaller sparse matrix is simply written out. */
const MOST_EXPANDED_CELLS = 2e7;

/** A matrix that is compressed `by` its rows or by its columns. */
export function sparseTable(
  source: string,
  [rows, cols]: number[],
  by: "rows" | "columns",
  matrix: Compressed,
): DataTable {
  const { starts, indices, entries } = matrix;
  const [lines, length] = by === "rows" ? [rows, cols] : [cols, rows];
  if (
    starts.length !== lines + 1 ||
    starts[0] !== 0 ||
    starts[lines] > Math.min(indices.length, entries.length)
  )
    throw cutShort(source);
  for (let line = 0; line < lines; line++) if (starts[line] > starts[line + 1]) throw cutShort(source);
  for (let at = 0; at < starts[lines]; at++) {
    if (!(indices[at] >= 0 && indices[at] < length)) throw cutShort(source);
    if (Math.abs(entries[at]) === Infinity)
      throw refusal(source, "has an infinite value. Replace it with a number or NaN.");
  }
  const byRows = by === "rows" ? matrix : recompressed(matrix, rows);
  if (rows * cols > MOST_EXPANDED_CELLS) {
    const byColumns = by === "rows" ? recompressed(matrix, cols) : matrix;
    return { ...plainTable(source, cols, new Float64Array()), rows, sparse: { byRows, byColumns } };
  }
  const values = new Float64Array(rows * cols);
  for (let row = 0; row < rows; row++) expand(byRows, row, values.subarray(row * cols, (row + 1) * cols));
  return arrayTable(source, [rows, cols], values);
}

/** A matrix whose format names its rows and columns. The row names become its first column. */
export function labelledTable(
  table: DataTable,
  rowNames: string[],
  names: string[] = Array(table.cols).fill(""),
): DataTable {
  const { source, rows, cols, sparse } = table;
  if (rowNames.length !== rows || names.length !== cols) throw cutShort(source);
  const Values = table.values instanceof Float64Array ? Float64Array : Float32Array;
  const values = new Values(sparse ? 0 : rows * (cols + 1)).fill(NaN);
  for (let row = 0; !sparse && row < rows; row++)
    values.set(table.values.subarray(row * cols, (row + 1) * cols), row * (cols + 1) + 1);
  const texts = new Map([[0, new Map(rowNames.map((name, row) => [row, name.normalize()]))]]);
  return {
    ...table,
    cols: cols + 1,
    names: distinctNames([ROW_NAMES, ...names.map((name) => name.normalize())]),
    values,
    texts,
    hasRowNames: true,
  };
}

/** A part that is listed, so that asking for it gets the reason why it cannot be read. */
export function unreadable(file: string, name: string, problem: string): Part {
  return {
    name,
    read() {
      throw refusal(partSource(file, name), problem);
    },
  };
}
