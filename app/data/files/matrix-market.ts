/** Matrix Market, as 10x Genomics, SciPy and R write it: a banner, the sizes, and then the entries. */

import { arrayTable } from "./arrays";
import { checkCells, cutShort, type DataTable, refusal } from "./table";

export function readMatrixMarket(source: string, bytes: Uint8Array): DataTable {
  const lines = linesOf(bytes);
  const [, , storage, field, symmetry] = lines.next().value!.toLowerCase().split(/\s+/);
  if (field === "complex")
    throw refusal(source, "is a Matrix Market file of complex numbers. Save their real parts or magnitudes.");
  const next = (): number[] => {
    for (let line = lines.next(); !line.done; line = lines.next()) {
      if (line.value === "" || line.value.startsWith("%")) continue;
      const numbers = line.value.split(/\s+/).map(Number);
      if (!numbers.some(Number.isNaN)) return numbers;
      break;
    }
    throw cutShort(source);
  };
  const [rows, cols, entries] = next();
  checkCells(source, rows * cols);
  const values = new Float64Array(rows * cols);
  const mirror = symmetry === "general" ? 0 : symmetry === "skew-symmetric" ? -1 : 1;
  function add(row: number, col: number, value: number | undefined) {
    if (!(row >= 0 && row < rows && col >= 0 && col < cols) || value === undefined) throw cutShort(source);
    values[row * cols + col] += value;
    if (row !== col && mirror !== 0) values[col * cols + row] += mirror * value;
  }
  if (storage === "array")
    for (let col = 0; col < cols; col++)
      for (let row = mirror === 0 ? 0 : col + Number(mirror < 0); row < rows; row++) add(row, col, next()[0]);
  else
    for (let entry = 0; entry < entries; entry++) {
      const [row, col, value] = next();
      add(row - 1, col - 1, field === "pattern" ? 1 : value);
    }
  return arrayTable(source, [rows, cols], values);
}

/** The whole file can be longer than the longest string. */
function* linesOf(bytes: Uint8Array): Generator<string, undefined> {
  const [decoder, piece] = [new TextDecoder(), 2 ** 22];
  let rest = "";
  for (let start = 0; start < bytes.length; start += piece) {
    const lines = (rest + decoder.decode(bytes.subarray(start, start + piece), { stream: true })).split("\n");
    rest = lines.pop()!;
    for (const line of lines) yield line.trim();
  }
  yield rest.trim();
}
