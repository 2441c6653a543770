/** What nearest neighbours show of a space: retrieval across the views, and a simple classifier. */
import { chunksOf } from "../../backend/layout";
import type { Gate } from "../../common/gate";
import type { Pair } from "../../common/pair";
import { type Views, mapInTurn } from "../../common/views";
import { type Matrix, rowOf, rowsFrom, squaredLengths, sum } from "../../math/matrix";
import { timesTranspose } from "../../math/products";
import { largest } from "../../math/statistics";
import { othersScores } from "../../models/scores";

export type Distance = "cosine" | "Euclidean";

/** The share of queries whose own partner is nearest, and is among the nearest ten. */
export interface Recall {
  at1: number;
  at10: number;
}

export const VOTERS = 5;
const BLOCK = 64;

/** In a few dimensions, a direction alone says too little. */
export function distanceFor({ cols }: Matrix): Distance {
  return cols < 5 ? "Euclidean" : "cosine";
}

/** For each query, how near each row of the gallery is. Larger is nearer. */
async function* nearness(
  queries: Matrix,
  gallery: Matrix,
  distance: Distance,
  gate: Gate,
): AsyncGenerator<Float64Array> {
  const squares = squaredLengths(gallery);
  for (const { first, count } of chunksOf(queries.rows, BLOCK)) {
    const block = rowsFrom(queries, first, count);
    const products = timesTranspose(block, gallery);
    for (let i = 0; i < block.rows; i++)
      yield rowOf(products, i).map((dot, j) =>
        distance === "cosine" ? dot / Math.sqrt(squares[j]) || 0 : dot - squares[j] / 2,
      );
    await gate.pass();
  }
}

export async function nearest(
  queries: Matrix,
  gallery: Matrix,
  count: number,
  distance: Distance,
  gate: Gate,
): Promise<number[][]> {
  const found: number[][] = [];
  for await (const near of nearness(queries, gallery, distance, gate)) found.push(largest(near, count));
  return found;
}

/** From each view to the others' shared score. A tie counts against the partner. */
export async function recalls(views: Views<Matrix>, distance: Distance, gate: Gate): Promise<Views<Recall>> {
  async function oneWay(queries: Matrix, gallery: Matrix): Promise<Recall> {
    const ranks: number[] = [];
    for await (const near of nearness(queries, gallery, distance, gate)) {
      const toPartner = near[ranks.length];
      ranks.push(near.reduce((count, other) => count + Number(other >= toPartner), 0));
    }
    const within = (most: number) => ranks.filter((rank) => rank <= most).length / ranks.length;
    return { at1: within(1), at10: within(10) };
  }
  return mapInTurn(othersScores(views), (others, view) => oneWay(views[view], others));
}

/** The rows that repeat no earlier row in any view, so that each has one right partner. */
export function distinctRows(views: Views<Matrix>): number[] {
  const seen = views.map(() => new Set<number>());
  return [...Array(views[0].rows).keys()].filter((row) => {
    const prints = views.map((view) => sum(rowOf(view, row).map((value, j) => value * Math.sin(j + 1))));
    if (prints.some((print, view) => seen[view].has(print))) return false;
    prints.forEach((print, view) => seen[view].add(print));
    return true;
  });
}

/** The commonest. Among equals, the first. */
export function majority(labels: string[]): string {
  const votes = new Map<string, number>();
  for (const label of labels) votes.set(label, (votes.get(label) ?? 0) + 1);
  return [...votes].sort((a, b) => b[1] - a[1])[0][0];
}

/** The share of held-out rows whose nearest training rows vote for their label. */
export async function accuracy(
  [known, held]: Pair<Matrix>,
  labels: Pair<string[]>,
  gate: Gate,
): Promise<number> {
  const voters = await nearest(held, known, VOTERS, "Euclidean", gate);
  const guesses = voters.map((rows) => majority(rows.map((row) => labels[0][row])));
  return guesses.filter((guess, i) => guess === labels[1][i]).length / held.rows;
}

/** A flat map is built from this many neighbours of each row, so it needs more rows than that. */
export const FEWEST_MAPPED = 15;
