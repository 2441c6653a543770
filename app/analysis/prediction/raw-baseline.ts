/**
 * The lab's predictor on the features themselves, with no components. They can outnumber the rows, so least squares gets
 * the ridge that does best when each training row is left out in turn. Classes go on from there to the discriminant.
 */
import { Gate } from "../../common/gate";
import { mapInTurn, type ViewIndex } from "../../common/views";
import { Features } from "../../data/features";
import { evenlySpaced, type SplitName } from "../../data/views";
import {
  at,
  centred,
  columnDots,
  matrixOf,
  meansOf,
  pickColumns,
  plus,
  scaleColumns,
  scaled,
  sideBySide,
  squaredLengths,
  sum,
  transpose,
  type Matrix,
} from "../../math/matrix";
import { principalDirections } from "../../math/principal-components";
import { times, timesTranspose, transposeTimes } from "../../math/products";
import { Random } from "../../math/random";
import { clamp } from "../../math/statistics";
import { encode, type Layer } from "../../models/encoder";
import { discriminant, softmax } from "../../models/predictor";

/** Wider views are seen in so many principal directions, of which a ridge would leave little else. */
const MOST_DIRECTIONS = 256;
const [MOST_CELLS, FEWEST_ROWS, MOST_ROWS] = [4e6, 500, 20_000];
/** As multiples of the directions' mean sum of squares. */
const RIDGES = [1e-6, 1e-3, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100];
/** The ridge is chosen on at most this many of the target's columns. */
const MOST_COMPARED = 20;

interface Task {
  given: readonly ViewIndex[];
  /** For some training rows: the numbers to be predicted, or the classes' indicators. */
  target(rows: number[]): Matrix;
  isClasses?: boolean;
}

export async function rawPredictions(
  features: Features,
  { given, target, isClasses }: Task,
  split: SplitName,
  rows: number[],
  gate: Gate,
): Promise<Matrix> {
  const inputsOn = (part: SplitName, chosen: number[]) =>
    sideBySide(given.map((view) => features.rows(part, view, chosen)));
  const width = sum(given.map((view) => features.preprocessors[view].names.length));
  const train = features.sample("train", clamp(Math.floor(MOST_CELLS / width), FEWEST_ROWS, MOST_ROWS));
  const [inputs, y] = [inputsOn("train", train), target(train)];
  const x = centred(inputs);
  const directions = principalDirections(
    () => [x],
    width,
    Math.min(MOST_DIRECTIONS, width, train.length - 1),
    new Random(1),
  );
  await gate.pass();

  const z = timesTranspose(x, directions);
  const squares = columnDots(z, z);
  const shrinking = (ridge: number) =>
    squares.map((square) => 1 / (square + (ridge * sum(squares)) / squares.length));
  const slopesFor = (wanted: Matrix, ridge: number) =>
    transposeTimes(scaleColumns(z, shrinking(ridge)), wanted);
  function leftOut(wanted: Matrix, ridge: number): Matrix {
    const fitted = times(z, slopesFor(centred(wanted), ridge));
    const leverages = squaredLengths(scaleColumns(z, shrinking(ridge).map(Math.sqrt)));
    const means = meansOf(wanted).values;
    return matrixOf(
      wanted.rows,
      wanted.cols,
      (i, j) =>
        at(wanted, i, j) -
        (at(wanted, i, j) - means[j] - at(fitted, i, j)) / Math.max(1e-9, 1 - leverages[i] - 1 / wanted.rows),
    );
  }
  const some = pickColumns(y, evenlySpaced(y.cols, MOST_COMPARED));
  const misses = await mapInTurn(RIDGES, async (ridge) => {
    await gate.pass();
    return sum(squaredLengths(plus(some, leftOut(some, ridge), -1)));
  });
  const ridge = RIDGES[misses.indexOf(Math.min(...misses))];

  const layers: Layer[] = [
    { weights: directions, bias: scaled(timesTranspose(meansOf(inputs), directions), -1) },
    { weights: transpose(slopesFor(centred(y), ridge)), bias: meansOf(y) },
  ];
  if (!isClasses) return encode(layers, rows, (chunk) => inputsOn(split, chunk), gate);
  const guesses = leftOut(y, ridge);
  const scores = scaled(centred(guesses), 1 / y.rows);
  layers.push(
    discriminant(
      { covariance: transposeTimes(scores, guesses), means: meansOf(guesses) },
      { cross: transposeTimes(scores, y), means: meansOf(y) },
    ),
  );
  return softmax(await encode(layers, rows, (chunk) => inputsOn(split, chunk), gate));
}
