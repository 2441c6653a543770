/** Mel-frequency cepstral coefficients and their derivatives. docs/speech.md states the convention. */
import FFT from "fft.js";
import { at, type Matrix, matrixOf, rowOf, sideBySide, sum, zeros } from "../../math/matrix";
import { timesTranspose } from "../../math/products";
import { FRAME_SECONDS, HOP_SECONDS } from "./frames";

export interface Audio {
  rate: number;
  /** From −1 to 1. */
  samples: Float32Array;
}

const COEFFICIENTS = 13;
const BANDS = 26;
const TOP_HERTZ = 8000;
const LEAST_POWER = 1e-12;

export const MFCC_NAMES = ["c", "Δc", "ΔΔc"].flatMap((stem) =>
  Array.from({ length: COEFFICIENTS }, (_, i) => stem + i),
);

/** Each frame's power in each bin up to 8 kHz, scaled so that a band's total does not depend on the sample rate. */
export function powerSpectra({ rate, samples }: Audio): { power: Matrix; binHertz: number } {
  const length = Math.round(FRAME_SECONDS * rate);
  const size = 2 ** Math.ceil(Math.log2(length));
  const hamming = Float64Array.from({ length }, (_, i) => 0.54 - 0.46 * Math.cos((2 * Math.PI * i) / length));
  const scale = 1 / (size * sum(hamming.map((each) => each * each)));
  const frames = Math.max(0, 1 + Math.floor((samples.length - length) / (HOP_SECONDS * rate) + 1e-9));
  const power = zeros(frames, 1 + Math.floor(size * Math.min(0.5, TOP_HERTZ / rate)));
  const [fft, input, output] = [new FFT(size), new Float64Array(size), new Float64Array(2 * size)];
  for (let frame = 0; frame < frames; frame++) {
    const start = Math.round(frame * HOP_SECONDS * rate);
    for (let i = 0; i < length; i++) input[i] = hamming[i] * samples[start + i];
    fft.realTransform(output, input);
    const row = rowOf(power, frame);
    for (let bin = 0; bin < row.length; bin++)
      row[bin] = scale * (output[2 * bin] ** 2 + output[2 * bin + 1] ** 2);
  }
  return { power, binHertz: rate / size };
}

export function topHertzOf({ rate }: Audio): number {
  return Math.min(TOP_HERTZ, rate / 2);
}

/** A row of 39 for each frame. */
export function mfccs(audio: Audio): Matrix {
  const { power, binHertz } = powerSpectra(audio);
  const topMel = Math.log1p(topHertzOf(audio) / 700);
  const edge = Array.from({ length: BANDS + 2 }, (_, i) => 700 * Math.expm1((topMel * i) / (BANDS + 1)));
  const triangles = matrixOf(BANDS, power.cols, (b, bin) => {
    const hertz = bin * binHertz;
    const rising = (hertz - edge[b]) / (edge[b + 1] - edge[b]);
    const falling = (edge[b + 2] - hertz) / (edge[b + 2] - edge[b + 1]);
    return Math.max(0, Math.min(rising, falling));
  });
  const bands = timesTranspose(power, triangles);
  const cosines = matrixOf(
    COEFFICIENTS,
    BANDS,
    (c, b) => Math.sqrt((c === 0 ? 1 : 2) / BANDS) * Math.cos((Math.PI * c * (b + 0.5)) / BANDS),
  );
  const logs = { ...bands, values: bands.values.map((each) => Math.log(Math.max(each, LEAST_POWER))) };
  const cepstra = timesTranspose(logs, cosines);
  const slopes = derivative(cepstra);
  return sideBySide([cepstra, slopes, derivative(slopes)]);
}

/** The least-squares slope over five frames, with the first and last frames repeated. */
function derivative(a: Matrix): Matrix {
  const near = (t: number, j: number) => at(a, Math.max(0, Math.min(a.rows - 1, t)), j);
  const rise = (t: number, j: number, reach: number) => near(t + reach, j) - near(t - reach, j);
  return matrixOf(a.rows, a.cols, (t, j) => (rise(t, j, 1) + 2 * rise(t, j, 2)) / 10);
}
