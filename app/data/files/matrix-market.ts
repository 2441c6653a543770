/** Matrix Market, as 10x Genomics, SciPy and R write it: a banner, the sizes, and then the entries. */

import { differencesOf } from "../frozen/differences";
import { DATA_VERSION } from "../options";
import { arrayTable, sparseTable } from "./arrays";
import { compressed } from "./sparse";
import { checkCells, cutShort, type DataTable, refusal } from "./table";

/** The shortest entry is "1 1" and a line's end. */
const LEAST_ENTRY_BYTES = 4;
/** Even an empty row or column takes about this much, for its name and its place. */
const LINE_BYTES = 100;

export function readMatrixMarket(source: string, bytes: Uint8Array, version = DATA_VERSION): DataTable {
  const lines = linesOf(source, bytes);
  const [, , storage, field, symmetry] = lines.next().value!.toLowerCase().split(/\s+/);
  if (field === "complex")
    throw refusal(source, "is a Matrix Market file of complex numbers. Save their real parts or magnitudes.");
  function numberOf(word: string): number {
    const value = Number(word);
    if (!Number.isNaN(value) || /^[+-]?nan?$/i.test(word)) return value;
    if (/^[+-]?inf(inity)?$/i.test(word)) return Infinity;
    throw cutShort(source);
  }
  function nextLine(): string | undefined {
    for (let line = lines.next(); !line.done; line = lines.next())
      if (line.value !== "" && !line.value.startsWith("%")) return line.value;
    return undefined;
  }
  function next(least: number): number[] {
    const numbers = nextLine()?.split(/\s+/).map(numberOf) ?? [];
    if (numbers.length < least) throw cutShort(source);
    return numbers;
  }

  const sizes = next(storage === "array" ? 2 : 3);
  if (!sizes.every((size) => Number.isInteger(size) && size >= 0)) throw cutShort(source);
  const [rows, cols, listed] = sizes;
  const mirror = symmetry === "general" ? 0 : symmetry === "skew-symmetric" ? -1 : 1;
  if (mirror !== 0 && rows !== cols) throw cutShort(source);
  checkCells(source, Math.max(rows, cols), LINE_BYTES);

  function dense(): DataTable {
    checkCells(source, rows * cols);
    const values = new Float64Array(rows * cols);
    for (let col = 0; col < cols; col++)
      for (let row = mirror === 0 ? 0 : col + Number(mirror < 0); row < rows; row++) {
        const [value] = next(1);
        values[row * cols + col] += value;
        if (row !== col && mirror !== 0) values[col * cols + row] += mirror * value;
      }
    return arrayTable(source, [rows, cols], values);
  }

  function sparse(): DataTable {
    if (listed * LEAST_ENTRY_BYTES > bytes.length) throw cutShort(source);
    const most = mirror === 0 ? listed : 2 * listed;
    checkCells(source, most, 16);
    const [inRow, inColumn, entries] = [new Uint32Array(most), new Uint32Array(most), new Float64Array(most)];
    let count = 0;
    function add(row: number, col: number, value: number) {
      inRow[count] = row - 1;
      inColumn[count] = col - 1;
      entries[count++] = value;
    }
    const within = (place: number, size: number) => Number.isInteger(place) && place >= 1 && place <= size;
    for (let entry = 0; entry < listed; entry++) {
      const [row, col, given] = next(field === "pattern" ? 2 : 3);
      if (!within(row, rows) || !within(col, cols)) throw cutShort(source);
      const value = field === "pattern" ? 1 : given;
      add(row, col, value);
      if (row !== col && mirror !== 0) add(col, row, mirror * value);
    }
    const byRows = compressed(inRow.subarray(0, count), inColumn, entries, rows);
    return sparseTable(source, [rows, cols], "rows", byRows);
  }

  const table = storage === "array" ? dense() : sparse();
  if (!differencesOf(version).guessesByName && nextLine() !== undefined)
    throw refusal(source, "has more entries than its line of sizes declares. Correct that line.");
  return table;
}

/** The whole file can be longer than the longest string. */
function* linesOf(source: string, bytes: Uint8Array): Generator<string, undefined> {
  const [decoder, piece] = [new TextDecoder(), 2 ** 22];
  let rest = "";
  for (let start = 0; start < bytes.length; start += piece) {
    const lines = (rest + decoder.decode(bytes.subarray(start, start + piece), { stream: true })).split("\n");
    rest = lines.pop()!;
    for (const line of lines) yield line.trim();
    // A line with no end would be copied again with every piece.
    if (rest.length > 4 * piece) throw cutShort(source);
  }
  yield rest.trim();
}
