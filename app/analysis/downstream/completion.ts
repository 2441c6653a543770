/** Guesses one view from the other's components, by least squares on training rows. */

import { type Pair, type ViewIndex, VIEWS } from "../../common/pair";
import type { SplitName } from "../../data/views";
import { at, type Matrix, matrixOf, plus, squaredLengths, sum } from "../../math/matrix";
import { times, transposeTimes } from "../../math/products";
import { whitener } from "../../math/whiten";
import { encode, outputsOf } from "../../models/encoder";
import { cached, type FittedMethod, LIVE_ROWS } from "../fitted-run";
import { pixelsOf } from "../pictures/pixels";

const CHUNK_ROWS = 500;
/** Once a run has finished, a completion is fitted to this many rows. */
const DECODER_ROWS = 10_000;

/** Each chunk's components with a column of ones, beside the other view's features. */
async function* chunksFor(
  { layers, features, gate }: FittedMethod,
  view: ViewIndex,
  split: SplitName,
  most: number,
): AsyncGenerator<Pair<Matrix>> {
  const all = features.sample(split, most);
  for (let first = 0; first < all.length; first += CHUNK_ROWS) {
    const rows = all.slice(first, first + CHUNK_ROWS);
    const components = await encode(layers[view], rows, (chunk) => features.rows(split, view, chunk), gate);
    yield [withOnes(components), features.rows(split, VIEWS[1 - view], rows)];
  }
}

function withOnes(a: Matrix): Matrix {
  return matrixOf(a.rows, a.cols + 1, (i, j) => (j < a.cols ? at(a, i, j) : 1));
}

/** A row for each component and one for the constant, and a column for each feature of the other view. */
const decoderOf = cached(async (fitted, view: ViewIndex): Promise<Matrix> => {
  const most = fitted.finished ? DECODER_ROWS : LIVE_ROWS;
  let sums: Matrix[] | undefined;
  for await (const [given, wanted] of chunksFor(fitted, view, "train", most)) {
    const products = [given, wanted].map((each) => transposeTimes(given, each));
    sums = sums?.map((total, i) => plus(total, products[i])) ?? products;
  }
  const root = whitener(sums![0], 1e-10);
  return transposeTimes(root, times(root, sums![1]));
});

/** The other view's picture, if it has one, for one row of features of `view`. */
export async function completionOf(
  fitted: FittedMethod,
  view: ViewIndex,
  row: Matrix,
): Promise<Float32Array | undefined> {
  const [pixels, other] = [pixelsOf(fitted), VIEWS[1 - view]];
  if (!pixels.pictures[other]) return undefined;
  const components = outputsOf(fitted.layers[view], row).at(-1)!;
  return pixels.ofFeatures(other, times(withOnes(components), await decoderOf(fitted, view)));
}

/** The share of the other view's variance about its training mean that the guesses explain, on some held-out rows. */
export const explainedBy = cached(async (fitted, view: ViewIndex, most?: number) => {
  const decoder = await decoderOf(fitted, view);
  let [missed, whole] = [0, 0];
  for await (const [given, wanted] of chunksFor(fitted, view, fitted.split, most ?? LIVE_ROWS)) {
    missed += sum(squaredLengths(plus(wanted, times(given, decoder), -1)));
    whole += sum(squaredLengths(wanted));
  }
  return 1 - missed / whole;
});
