import type { Cells } from "../../data/views";
import { dot } from "../../math/matrix";
import { apartFrom, unit } from "../../math/orthonormal";
import type { Sparse } from "../fitting";

/** Some rows of a view, less their means and what earlier scores explain. The view is never copied or changed. */

/** Xw, for these rows as they are. */
export function weighted({ cols, values }: Cells, rows: number[], weights: Sparse): Float64Array {
  const [out, { places, values: entries }] = [new Float64Array(rows.length), weights];
  for (let i = 0; i < rows.length; i++) {
    let total = 0;
    for (let j = 0, start = rows[i] * cols; j < places.length; j++)
      total += values[start + places[j]] * entries[j];
    out[i] = total;
  }
  return out;
}

/** X′z, four rows at a time, which spares most of the stores. */
function summed({ cols, values }: Cells, rows: number[], z: Float64Array): Float64Array {
  const out = new Float64Array(cols);
  for (let i = 0; i < rows.length; i += 4) {
    const [a, b, c, d] = [0, 1, 2, 3].map((step) => cols * (rows[i + step] ?? 0));
    const [za, zb, zc, zd] = [0, 1, 2, 3].map((step) => z[i + step] ?? 0);
    for (let j = 0; j < cols; j++)
      out[j] += za * values[a + j] + zb * values[b + j] + zc * values[c + j] + zd * values[d + j];
  }
  return out;
}

/** (I − QQ′) X, where Q holds a constant and the scores that have been removed. */
export class Deflated {
  private readonly removed: Float64Array[];
  private readonly everyColumn: number[];
  /** The squared length of the first scores that were removed. */
  private size = 0;
  /** Whether only rounding is left. A narrow view comes to that while wider ones still have more to share. */
  isSpent = false;

  /** `compact` has the same inner products between rows as `view`, in no more columns. */
  constructor(
    private readonly view: Cells,
    private readonly compact: Cells,
    private readonly rows: number[],
  ) {
    this.removed = [unit(new Float64Array(rows.length).fill(1))];
    this.everyColumn = [...Array(compact.cols).keys()];
  }

  /** Xw. */
  scores(weights: Sparse): Float64Array {
    return apartFrom(this.removed, weighted(this.view, this.rows, weights));
  }

  /** X′z. */
  against(z: Float64Array): Float64Array {
    return summed(this.view, this.rows, apartFrom(this.removed, z));
  }

  /** XX′z. */
  throughGram(z: Float64Array): Float64Array {
    const { compact, rows, removed, everyColumn: places } = this;
    const values = summed(compact, rows, apartFrom(removed, z));
    return apartFrom(removed, weighted(compact, rows, { places, values }));
  }

  remove(scores: Float64Array): void {
    this.removed.push(unit(scores));
    const probe = Float64Array.from(this.rows.keys(), (row) => Math.sin(row * row + 1));
    const left = this.against(probe);
    this.size ||= dot(scores, scores);
    this.isSpent = dot(left, left) < 1e-18 * this.size * probe.length;
  }
}
