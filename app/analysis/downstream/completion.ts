/** Guesses one view from the other's components, by least squares on training rows. */

import type { Gate } from "../../common/gate";
import { type Pair, type ViewIndex, VIEWS } from "../../common/pair";
import type { Features } from "../../data/features";
import type { SplitName } from "../../data/views";
import { at, type Matrix, matrixOf, plus, squaredLengths, sum } from "../../math/matrix";
import { times, transposeTimes } from "../../math/products";
import { whitener } from "../../math/whiten";
import { encode, type Layer } from "../../models/encoder";

const CHUNK_ROWS = 500;

interface EncodedView {
  layers: Layer[];
  features: Features;
  /** The view that is given. */
  view: ViewIndex;
  gate: Gate;
}

/** Each chunk's components with a column of ones, beside the other view's features. */
async function* chunksFor(
  { layers, features, view, gate }: EncodedView,
  split: SplitName,
  most: number,
): AsyncGenerator<Pair<Matrix>> {
  const all = features.sample(split, most);
  for (let first = 0; first < all.length; first += CHUNK_ROWS) {
    const rows = all.slice(first, first + CHUNK_ROWS);
    const components = await encode(layers, rows, (chunk) => features.rows(split, view, chunk), gate);
    yield [withOnes(components), features.rows(split, VIEWS[1 - view], rows)];
  }
}

function withOnes(a: Matrix): Matrix {
  return matrixOf(a.rows, a.cols + 1, (i, j) => (j < a.cols ? at(a, i, j) : 1));
}

/** A row for each component and one for the constant, and a column for each feature of the other view. */
export async function decoderOf(rows: EncodedView, most: number): Promise<Matrix> {
  let sums: Matrix[] | undefined;
  for await (const [given, wanted] of chunksFor(rows, "train", most))
    sums = [given, wanted].map((each, i) =>
      sums ? plus(sums[i], transposeTimes(given, each)) : transposeTimes(given, each),
    );
  const root = whitener(sums![0], 1e-10);
  return transposeTimes(root, times(root, sums![1]));
}

export function completed(decoder: Matrix, components: Matrix): Matrix {
  return times(withOnes(components), decoder);
}

/** The share of the other view's variance about its training mean that the guesses explain, on some held-out rows. */
export async function explainedBy(
  decoder: Matrix,
  rows: EncodedView,
  split: SplitName,
  most: number,
): Promise<number> {
  let [missed, whole] = [0, 0];
  for await (const [given, wanted] of chunksFor(rows, split, most)) {
    missed += sum(squaredLengths(plus(wanted, times(given, decoder), -1)));
    whole += sum(squaredLengths(wanted));
  }
  return 1 - missed / whole;
}
