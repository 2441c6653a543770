/**
 * The penalised matrix decomposition of Witten, Tibshirani and Hastie (2009):
 *
 *   maximise u′X′Yv        with ‖u‖₂ ≤ 1, ‖v‖₂ ≤ 1, ‖u‖₁ ≤ c₁ and ‖v‖₁ ≤ c₂
 *
 * For a fixed v the best u is X′Yv, soft-thresholded, and likewise for v. X′Y itself is never formed.
 * With more views it is the sum of that over the pairs, and each view in turn faces the sum of the others' scores.
 */
import type { Gate } from "../../common/gate";
import { eachPair, othersThan, placeOfPair, type ViewIndex, type Views } from "../../common/views";
import { dot, sum } from "../../math/matrix";
import { apartFrom, unit } from "../../math/orthonormal";
import { Random } from "../../math/random";
import { designOfPairs } from "../../models/guidance";
import type { RefitSample, Sparse } from "../fitting";
import { Deflated } from "./deflated";

export interface SparsePair {
  weights: Views<Sparse>;
  /** Xu and Yv, on the deflated rows. */
  scores: Views<Float64Array>;
  /** u′X′Yv, summed over the pairs of views. */
  objective: number;
}

export interface Effort {
  /** The relative gain in the objective below which a pair counts as converged. */
  tolerance: number;
  iterations: number;
}

/** How sparse a view's weights are: an L1 bound, or the number of features to keep. */
export type Bound = number | { keep: number };

export const EXACT_FIT: Effort = { tolerance: 1e-13, iterations: 300 };
export const ROUGH_FIT: Effort = { tolerance: 1e-4, iterations: 20 };

/** With few rows, the leading singular vector of X′Y can be noise, so the next few are tried as starts too. */
const STARTS = { count: 4, iterations: 3, rounds: 10, upToRows: 1000 };

const NO_WEIGHTS: Sparse = { places: [], values: new Float64Array() };

/** Up to k pairs. After each, every view loses what its own scores explain, so that a view's components are uncorrelated. */
export async function sparsePairs(
  sample: RefitSample,
  rows: number[],
  { bounds, k, effort }: { bounds: Views<Bound>; k: number; effort: Effort },
  gate: Gate,
): Promise<SparsePair[]> {
  const views = sample.views.map((cells, view) => new Deflated(cells, sample.compact[view], rows));
  const pairs: SparsePair[] = [];
  const guided = sample.outcome !== undefined;
  const ofPairs = designOfPairs(views.length, guided);
  const design = views.map((_, i) => views.map((_, j) => ofPairs[placeOfPair(views.length, [i, j])]));

  /** Guided views face each other's standardised scores, so that a view with many features cannot drown the outcome. */
  function faced(scores: Views<Float64Array>, view: ViewIndex): Float64Array {
    if (!guided) return added(othersThan(scores, view));
    const total = new Float64Array(rows.length);
    for (const other of othersThan([...scores.keys()], view)) {
      const factor = design[view][other] / (Math.sqrt(dot(scores[other], scores[other])) || 1);
      for (let i = 0; i < total.length; i++) total[i] += factor * scores[other][i];
    }
    return total;
  }

  function improved(start: Views<Float64Array>): SparsePair {
    const scores = [...start];
    const weights = views.map((view, each) => {
      const best = view.isSpent
        ? NO_WEIGHTS
        : softThresholded(view.against(faced(scores, each)), bounds[each]);
      scores[each] = view.scores(best);
      return best;
    });
    return {
      weights,
      scores,
      objective: sum(
        eachPair(scores).map(([a, b], pair) =>
          guided ? (ofPairs[pair] * dot(a, b)) / Math.sqrt(dot(a, a) * dot(b, b)) || 0 : dot(a, b),
        ),
      ),
    };
  }

  async function climbed(start: Views<Float64Array>, { tolerance, iterations }: Effort): Promise<SparsePair> {
    let pair = improved(start);
    for (let count = 1, before = 0; count < iterations; count++) {
      // Only the plain decomposition is sure to gain at every step.
      const gain =
        guided || bounds.some((each) => typeof each !== "number")
          ? Math.abs(pair.objective - before)
          : pair.objective - before;
      if (!(gain > tolerance * before)) break;
      [before, pair] = [pair.objective, improved(pair.scores)];
      await gate.pass();
    }
    return pair;
  }

  while (pairs.length < k) {
    const tries: SparsePair[] = [];
    for (const start of await startsFor(views, rows.length, guided, gate))
      tries.push(
        await climbed(
          views.map(() => start),
          { tolerance: 0, iterations: STARTS.iterations },
        ),
      );
    const best = tries.reduce((a, b) => (b.objective > a.objective ? b : a));
    const pair = await climbed(best.scores, effort);
    if (!(pair.objective > 1e-9 * (pairs[0]?.objective ?? 0))) break;
    pairs.push(pair);
    pair.scores.forEach((scores, view) => views[view].remove(scores));
  }
  return pairs;
}

/** Yv for the leading right singular vectors v of X′Y, by subspace iteration with YY′XX′, summed over the pairs. A guided fit starts from the outcome. */
async function startsFor(
  views: Views<Deflated>,
  rows: number,
  guided: boolean,
  gate: Gate,
): Promise<Float64Array[]> {
  const random = new Random(1);
  let starts: Float64Array[] = Array.from(
    { length: guided || rows > STARTS.upToRows ? 1 : STARTS.count },
    () => Float64Array.from({ length: rows }, () => random.normal()),
  );
  for (let round = 0; round < STARTS.rounds; round++) {
    starts = starts.reduce<Float64Array[]>(
      (done, start) => [...done, unit(apartFrom(done, throughPairs(views, start, guided)))],
      [],
    );
    await gate.pass();
  }
  return starts;
}

function throughPairs(views: Views<Deflated>, z: Float64Array, guided: boolean): Float64Array {
  const once = views.slice(0, -1).map((view) => view.throughGram(z));
  if (guided && !views[once.length].isSpent) return views[once.length].throughGram(added(once));
  return added(views.slice(1).map((view, before) => view.throughGram(added(once.slice(0, before + 1)))));
}

function added(vectors: Float64Array[]): Float64Array {
  return vectors.reduce((total, vector) => total.map((value, i) => value + vector[i]));
}

/** The unit vector along S(a, Δ), with the least Δ that brings its L1 norm within `bound` (the paper's lemma 2.2). */
export function softThresholded(a: Float64Array, bound: Bound): Sparse {
  const threshold = typeof bound === "number" ? thresholdWithin(a, bound) : thresholdKeeping(a, bound.keep);
  const places: number[] = [];
  for (let j = 0; j < a.length; j++) if (Math.abs(a[j]) > threshold) places.push(j);
  return { places, values: unit(Float64Array.from(places, (j) => a[j] - Math.sign(a[j]) * threshold)) };
}

/** Features that tie for the last place all stay. */
function thresholdKeeping(a: Float64Array, count: number): number {
  const sizes = a.map(Math.abs).sort();
  const last = sizes[Math.max(0, sizes.length - count)];
  return sizes.findLast((size) => size < last) ?? 0;
}

function thresholdWithin(a: Float64Array, bound: number): number {
  const sizes = new Float64Array(a.length);
  let [count, low, high] = [a.length, 0, 0];
  for (let j = 0; j < count; j++) high = Math.max(high, (sizes[j] = Math.abs(a[j])));
  const peak = high;

  function isWithin(threshold: number): boolean {
    let [total, squares] = [0, 0];
    for (let j = 0; j < count; j++) {
      const excess = sizes[j] - threshold;
      if (excess <= 0) continue;
      total += excess;
      squares += excess * excess;
    }
    return total * total <= Math.max(1, bound * bound) * squares * (1 + 1e-12);
  }

  if (isWithin(0)) high = 0;
  while (high - low > 1e-11 * peak) {
    const middle = (low + high) / 2;
    if (isWithin(middle)) {
      high = middle;
      continue;
    }
    // What is below the lower end can never count again.
    let kept = 0;
    for (let j = 0; j < count; j++) if (sizes[j] > middle) sizes[kept++] = sizes[j];
    [low, count] = [middle, kept];
  }
  // Features that tie for the peak can only stay or go together.
  return high < peak ? high : low;
}
