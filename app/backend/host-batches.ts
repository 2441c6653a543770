import { PICK_LENGTH, type Batches, type BatchSource, type NoisePools, type Workspace } from "./backend";
import type { Table } from "./operations";

/** Gathers each batch on the host. */
export function hostBatches(
  workspace: Pick<Workspace, "fill">,
  table: Table,
  batchRows: number,
  { write, noise }: BatchSource,
): Batches {
  let picks = new Uint32Array();
  return {
    plan: (given) => void (picks = given),
    load: (batch) =>
      workspace.fill(table, (first, count, out, stride) => {
        for (let i = 0, at = PICK_LENGTH * (batch * batchRows + first); i < count; i++, at += PICK_LENGTH) {
          const row = out.subarray(i * stride, i * stride + table.cols);
          write(picks[at], row);
          if (noise) disturb(row, noise, picks[at + 1], picks[at + 2]);
        }
      }),
  };
}

/** Looking a row up is quicker than scaling it again, and up to this many floats the room is not missed. */
const MOST_KEPT = 2 ** 22;

/** The same rows, written once if they are few. */
export function keptIfSmall(source: BatchSource, cols: number): BatchSource {
  if (source.rows * cols > MOST_KEPT) return source;
  const all = new Float32Array(source.rows * cols);
  const rows = Array.from({ length: source.rows }, (_, row) => all.subarray(row * cols, (row + 1) * cols));
  rows.forEach((out, row) => source.write(row, out));
  return { ...source, write: (row, out) => out.set(rows[row]) };
}

function disturb(
  row: Float32Array,
  { factors, normals, spread }: NoisePools,
  first: number,
  second: number,
): void {
  for (let j = 0; j < row.length; j++) row[j] = row[j] * factors[first + j] + spread * normals[second + j];
}
