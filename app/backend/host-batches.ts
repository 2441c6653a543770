import { clamp } from "../math/statistics";
import { PICK, type Batches, type BatchSource, type Crop, type NoisePools, type Workspace } from "./backend";
import type { Table } from "./operations";

/** Gathers each batch on the host. */
export function hostBatches(
  workspace: Pick<Workspace, "fill">,
  table: Table,
  batchRows: number,
  { cols, write, crop, noise }: BatchSource,
): Batches {
  let picks = new Int32Array();
  const pixels = new Float32Array(crop ? cols : 0);
  return {
    plan: (given) => void (picks = given),
    load: (batch) =>
      workspace.fill(table, (first, count, out, stride) => {
        for (let i = 0, at = PICK.length * (batch * batchRows + first); i < count; i++, at += PICK.length) {
          const row = out.subarray(i * stride, i * stride + table.cols);
          write(picks[at + PICK.row], crop ? pixels : row);
          if (crop) cutOut(row, pixels, crop, picks[at + PICK.top], picks[at + PICK.left]);
          if (noise) disturb(row, noise, picks[at + PICK.factors], picks[at + PICK.normals]);
        }
      }),
    release() {},
  };
}

/** Looking a row up is quicker than scaling it again, and up to this many floats the room is not missed. */
const MOST_KEPT = 2 ** 22;

/** The same rows, written once if they are few. */
export function keptIfSmall(source: BatchSource): BatchSource {
  const { cols } = source;
  if (source.rows * cols > MOST_KEPT) return source;
  const all = new Float32Array(source.rows * cols);
  const rows = Array.from({ length: source.rows }, (_, row) => all.subarray(row * cols, (row + 1) * cols));
  rows.forEach((out, row) => source.write(row, out));
  return { ...source, write: (row, out) => out.set(rows[row]) };
}

function cutOut(
  row: Float32Array,
  pixels: Float32Array,
  { picture, width, mean, factor }: Crop,
  top: number,
  left: number,
): void {
  const { channels } = picture;
  for (let y = top, j = 0; j < row.length; y++) {
    const line = clamp(y, 0, picture.height - 1) * picture.width;
    for (let x = left; x < left + width; x++) {
      const from = (line + clamp(x, 0, picture.width - 1)) * channels;
      for (let c = 0; c < channels; c++, j++) row[j] = (pixels[from + c] - mean[j]) * factor[j];
    }
  }
}

function disturb(
  row: Float32Array,
  { factors, normals, spread }: NoisePools,
  first: number,
  second: number,
): void {
  for (let j = 0; j < row.length; j++) row[j] = row[j] * factors[first + j] + spread * normals[second + j];
}
