/** A matrix that lists only its entries that are not 0. */

/** Line i, which is a row or a column, has the `indices` and `entries` from `starts[i]` up to `starts[i + 1]`. */
export interface Compressed {
  starts: ArrayLike<number>;
  indices: ArrayLike<number>;
  entries: ArrayLike<number>;
}

/** Held both ways, since features are fitted by columns and transformed by rows. */
export interface SparseMatrix {
  byRows: Compressed;
  byColumns: Compressed;
}

/** The same entries by the other kind of line, of which there are `count`. Each line's indices rise. */
export function recompressed({ starts, indices, entries }: Compressed, count: number): Compressed {
  const total = starts[starts.length - 1];
  const next = new Uint32Array(count + 1);
  for (let at = 0; at < total; at++) next[indices[at] + 1]++;
  for (let line = 0; line < count; line++) next[line + 1] += next[line];
  const Entries = entries instanceof Float32Array ? Float32Array : Float64Array;
  const out = { starts: next.slice(), indices: new Uint32Array(total), entries: new Entries(total) };
  for (let line = 0; line + 1 < starts.length; line++)
    for (let at = starts[line]; at < starts[line + 1]; at++) {
      const to = next[indices[at]]++;
      [out.indices[to], out.entries[to]] = [line, entries[at]];
    }
  return out;
}

/** Entries in any order, each with its line and its index, gathered into `count` lines. */
export function compressed(
  lines: Uint32Array,
  indices: Uint32Array,
  entries: Float64Array,
  count: number,
): Compressed {
  const next = new Uint32Array(count + 1);
  for (const line of lines) next[line + 1]++;
  for (let line = 0; line < count; line++) next[line + 1] += next[line];
  const total = lines.length;
  const out = { starts: next.slice(), indices: new Uint32Array(total), entries: new Float64Array(total) };
  for (let at = 0; at < total; at++) {
    const to = next[lines[at]]++;
    out.indices[to] = indices[at];
    out.entries[to] = entries[at];
  }
  return out;
}

/** Writes a whole line into `out`. An index that is listed twice gets the sum, as in SciPy. */
export function expand<Out extends Float64Array>(
  { starts, indices, entries }: Compressed,
  line: number,
  out: Out,
): Out {
  out.fill(0);
  for (let at = starts[line]; at < starts[line + 1]; at++) out[indices[at]] += entries[at];
  return out;
}

export function entryAt({ starts, indices, entries }: Compressed, line: number, index: number): number {
  let value = 0;
  for (let at = starts[line]; at < starts[line + 1]; at++) if (indices[at] === index) value += entries[at];
  return value;
}
