/** Guesses the other views from one view's components, by least squares on training rows. */

import type { Pair } from "../../common/pair";
import { othersThan, type ViewIndex } from "../../common/views";
import type { SplitName } from "../../data/views";
import { at, matrixOf, plus, sideBySide, squaredLengths, sum, type Matrix } from "../../math/matrix";
import { times, transposeTimes } from "../../math/products";
import { solved } from "../../math/residuals";
import { encode, outputsOf } from "../../models/encoder";
import { cached, LIVE_ROWS, type FittedMethod } from "../fitted-run";
import { pixelsOf, type Ink } from "../pictures/pixels";

const CHUNK_ROWS = 500;
/** Once a run has finished, a completion is fitted to this many rows. */
const DECODER_ROWS = 10_000;

/** Each chunk's components with a column of ones, beside the other views' features. */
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
    yield [
      withOnes(components),
      sideBySide(othersThan(features.views, view).map((other) => features.rows(split, other, rows))),
    ];
  }
}

function withOnes(a: Matrix): Matrix {
  return matrixOf(a.rows, a.cols + 1, (i, j) => (j < a.cols ? at(a, i, j) : 1));
}

/** A row for each component and one for the constant, and a column for each feature of the other views. */
const decoderOf = cached(async (fitted, view: ViewIndex): Promise<Matrix> => {
  const most = fitted.finished ? DECODER_ROWS : LIVE_ROWS;
  let sums: Matrix[] | undefined;
  for await (const [given, wanted] of chunksFor(fitted, view, "train", most)) {
    const products = [given, wanted].map((each) => transposeTimes(given, each));
    sums = sums?.map((total, i) => plus(total, products[i])) ?? products;
  }
  return solved(sums![0], sums![1]);
});

/** The picture of each other view that has one, for one row of features of `view`. */
export async function completionOf(
  fitted: FittedMethod,
  view: ViewIndex,
  row: Matrix,
): Promise<Ink | undefined> {
  const pixels = pixelsOf(fitted);
  if (!othersThan(pixels.pictures, view).some(Boolean)) return undefined;
  const components = outputsOf(fitted.layers[view], row).at(-1)!;
  const { values } = times(withOnes(components), await decoderOf(fitted, view));
  let first = 0;
  return fitted.features.preprocessors.map(({ names: { length: cols } }, other) =>
    other === view
      ? undefined
      : pixels.ofFeatures(other, { rows: 1, cols, values: values.subarray(first, (first += cols)) }),
  );
}

/** The share of the other views' variance about its training mean that the guesses explain, on some held-out rows. */
export const explainedBy = cached(async (fitted, view: ViewIndex, most?: number) => {
  const decoder = await decoderOf(fitted, view);
  let [missed, whole] = [0, 0];
  for await (const [given, wanted] of chunksFor(fitted, view, fitted.split, most ?? LIVE_ROWS)) {
    missed += sum(squaredLengths(plus(wanted, times(given, decoder), -1)));
    whole += sum(squaredLengths(wanted));
  }
  return 1 - missed / whole;
});
