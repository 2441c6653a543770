/**
 * Images and counts are mostly zeros, and after centring mostly one value in each column: its least. Writing such
 * a chunk as X = R + 1 · base, with R sparse, lets a product skip most of its work:
 *
 *   X · W = R · W + 1 · (base · W)        X′ · D = R′ · D + base′ · (1′ · D)
 *
 * The bracket is a single row. List 0 computes it, and every later list, one for each row of the result, takes it
 * in as its first entry. A value that most of a column holds is near that column's mean, so little is lost to
 * cancellation.
 */
import { padded } from "../layout";

/** With a larger share of entries above their column's least, the dense kernel is about as fast. */
export const DENSEST = 1 / 3;
/** As in wasm/sparse.ts. */
export const WIDE_PANEL_COLS = 32;

/**
 * The lists for a chunk, or for its transpose. Undefined if it is too dense. First come the positions at which each
 * list starts and the last ends, and then the entries: the byte offset of a panel's row, and a float32 weight.
 */
export function sparseLists(
  chunk: Float32Array,
  rows: number,
  cols: number,
  transposed: boolean,
): Uint32Array | undefined {
  const stride = padded(cols);
  const base = chunk.slice(0, cols);
  for (let i = 1; i < rows; i++)
    for (let j = 0; j < cols; j++) base[j] = Math.min(base[j], chunk[i * stride + j]);
  let above = 0;
  for (let i = 0; i < rows; i++)
    for (let j = 0; j < cols; j++) if (chunk[i * stride + j] !== base[j]) above++;
  if (above > DENSEST * rows * cols) return undefined;

  const [outer, inner] = transposed ? [cols, rows] : [rows, cols];
  const words = new Uint32Array(outer + 2 + 2 * (inner + outer + above));
  const floats = new Float32Array(words.buffer);
  let next = (words[0] = outer + 2);
  const addEntry = (panelRow: number, weight: number) => {
    words[next++] = panelRow * WIDE_PANEL_COLS * 4;
    floats[next++] = weight;
  };
  for (let p = 0; p < inner; p++) addEntry(p + 1, transposed ? 1 : base[p]);
  for (let list = 0; list < outer; list++) {
    words[list + 1] = next;
    addEntry(0, transposed ? base[list] : 1);
    for (let p = 0; p < inner; p++) {
      const value = chunk[transposed ? p * stride + list : list * stride + p];
      const least = base[transposed ? list : p];
      if (value !== least) addEntry(p + 1, value - least);
    }
  }
  words[outer + 1] = next;
  return words;
}
