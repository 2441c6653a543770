/** A season that two series share makes them agree on every stretch of time, with no link between them. */
import FFT from "fft.js";
import { type Views, reachedByTwo } from "../common/views";
import { type Matrix, at, matrixOf, pickRows, rowOf, zeros } from "../math/matrix";
import { basisOf, without } from "../math/residuals";
import { clamp, largest } from "../math/statistics";

const MOST_ROWS = 8192;
/** The spectrum is sampled this many times as finely as the series resolves it. */
const PADDING = 8;
const FEWEST_CYCLES = 3;
/** A line stands this many times above the median of the frequencies around it, of which so many count on each side. */
const [LINE, NEIGHBOURS] = [15, 10];
const MOST_SEASONS = 3;
/** A kernel or a network bends a season, which adds its harmonics. */
const MOST_HARMONICS = 6;

/** The periods, in rows, at which two views have a line in their spectrum. The rows are consecutive. */
export function seasonsOf(views: Views<Matrix>): number[] {
  const rows = Math.min(views[0].rows, MOST_ROWS);
  if (rows < 4 * NEIGHBOURS) return [];
  const size = PADDING * 2 ** Math.ceil(Math.log2(rows));
  const step = size / rows;
  const prominences = views.map((view) => prominenceOf(view, rows, size));
  const shared = prominences[0].map((_, bin) =>
    bin < FEWEST_CYCLES * step ? 0 : reachedByTwo(prominences.map((each) => each[bin])),
  );
  const found: number[] = [];
  for (const bin of largest(shared, 200)) {
    const isHarmonic = (of: number) => Math.abs(bin - of * Math.max(1, Math.round(bin / of))) < 3 * step;
    if (shared[bin] > LINE && found.length < MOST_SEASONS && !found.some(isHarmonic)) found.push(bin);
  }
  return found.map((bin) => size / bin);
}

/** At each frequency, how far above its surroundings the power stands, in the column where it stands highest. */
function prominenceOf(view: Matrix, rows: number, size: number): Float64Array {
  const [fft, input, output] = [new FFT(size), new Float64Array(size), new Float64Array(2 * size)];
  const [result, step] = [new Float64Array(size / 2 + 1), size / rows];
  for (let j = 0; j < view.cols; j++) {
    // Steps have a flatter spectrum than levels, and no trend to leak into it.
    for (let t = 1; t < rows; t++) input[t] = at(view, t, j) - at(view, t - 1, j);
    fft.realTransform(output, input);
    const power = result.map((_, bin) => output[2 * bin] ** 2 + output[2 * bin + 1] ** 2);
    const coarse = Float64Array.from({ length: rows >> 1 }, (_, i) => power[Math.round(i * step)]);
    const around = coarse.map((_, i) => {
      const from = clamp(i - NEIGHBOURS, 0, coarse.length - 2 * NEIGHBOURS);
      return coarse.slice(from, from + 2 * NEIGHBOURS).sort()[NEIGHBOURS];
    });
    power.forEach((each, bin) => {
      result[bin] = Math.max(
        result[bin],
        each / around[Math.min(Math.round(bin / step), around.length - 1)] || 0,
      );
    });
  }
  return result;
}

/** Takes each season and its harmonics out of each series. `times` has each row's place in time. */
export function withoutSeasons(a: Matrix, series: number[][], times: number[], periods: number[]): Matrix {
  if (periods.length === 0) return a;
  const out = zeros(a.rows, a.cols);
  const frequencies = Array.from({ length: MOST_HARMONICS }, (_, h) =>
    periods.map((period) => (h + 1) / period),
  )
    .flat()
    .filter((each) => each < 0.505);
  for (const rows of series) {
    const waves = 2 * Math.min(frequencies.length, Math.floor(rows.length / 6));
    const terms = matrixOf(rows.length, waves + 1, (i, j) =>
      j === waves ? 1 : Math.cos(2 * Math.PI * (frequencies[j >> 1] * times[rows[i]] - (j % 2) / 4)),
    );
    const left = without(basisOf(terms), pickRows(a, rows));
    rows.forEach((row, i) => out.values.set(rowOf(left, i), row * a.cols));
  }
  return out;
}
