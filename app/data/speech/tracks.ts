/** Articulator movements: any table with a time column, and its values on the frames' grid. */
import { type Matrix, matrixOf, rowOf, zeros } from "../../math/matrix";
import { checkNumeric } from "../columns/roles";
import { columnKinds, type DataTable, isNameless, placeOf, refusal } from "../files/table";
import { FRAME_SECONDS, frameCentre, HOP_SECONDS, PELLET_NAMES } from "./frames";

export interface Tracks {
  names: string[];
  seconds: Float64Array;
  /** A row for each time. NaN where a sensor was lost. */
  values: Matrix;
}

const MISTRACKED = 1_000_000;
const TIME = /^(t|time|times|timestamp|sec|secs|seconds|ms|msec)([ _.([].*)?$/i;
const COUNTER = /^(frame|index|sample|row)s?([ _.]?(no|number|index))?$/i;
/** A wait of this many usual steps is a gap in the recording. */
const GAP_STEPS = 3;

function usualStep(times: Float64Array): number {
  return times
    .slice(1)
    .map((time, i) => time - times[i])
    .sort()[(times.length - 1) >> 1];
}

export function tracksOf(table: DataTable): Tracks {
  const { source, rows, cols, values } = table;
  const kinds = columnKinds(table);
  const named = table.names.findIndex((name) => TIME.test(name));
  const timeCol = Math.max(0, named);
  const times = Float64Array.from({ length: rows }, (_, row) => values[row * cols + timeCol]);
  const fault = times.findIndex((time, row) => !(time > (times[row - 1] ?? -Infinity)));
  if (rows < 2) throw refusal(source, "has fewer than two rows of tracks.");
  if (fault >= 0)
    throw refusal(
      placeOf(table, fault, timeCol),
      'should be a time later than the one above it. Tracks need times in their first column, or in one named "time".',
    );
  // From 10 to 5,000 rows a second, the step alone tells seconds from milliseconds and microseconds.
  const step = usualStep(times);
  const perSecond = step < 0.15 ? 1 : step < 150 ? 1e3 : 1e6;

  const headless = table.names.every(isNameless);
  const microbeam = /\.txy$/i.test(source) || (headless && cols === 17 && perSecond === 1e6);
  const flagged =
    /\.ema$/i.test(source) && headless && times.every((_, row) => [0, 1].includes(values[row * cols + 1]));
  const channels = [...kinds.keys()].filter(
    (col) =>
      col !== timeCol &&
      !COUNTER.test(table.names[col]) &&
      kinds[col] !== "text" &&
      !(col === 0 && table.hasRowNames) &&
      !(flagged && col === 1),
  );
  if (channels.length === 0) throw refusal(source, "has times, but no tracks.");
  for (const col of channels) checkNumeric(table, col);
  return {
    names: channels.map((col, j) =>
      !headless ? table.names[col] : microbeam && cols === 17 ? PELLET_NAMES[j] : `channel ${j + 1}`,
    ),
    seconds: times.map((time) => time / perSecond),
    values: matrixOf(rows, channels.length, (row, j) => {
      const value = values[row * cols + channels[j]];
      return (microbeam && Math.abs(value) >= MISTRACKED) || (flagged && values[row * cols + 1] === 0)
        ? NaN
        : value;
    }),
  };
}

/** The frames whose centres the tracks span. */
export function framesCovered({ seconds }: Tracks): { first: number; end: number } {
  const frameAt = (time: number) => (time - FRAME_SECONDS / 2) / HOP_SECONDS;
  return {
    first: Math.max(0, Math.ceil(frameAt(seconds[0]))),
    end: Math.floor(frameAt(seconds[seconds.length - 1])) + 1,
  };
}

/** Linear interpolation at each frame's centre. A channel that is lost anywhere within a frame is NaN there. */
export function onFrames({ seconds, values }: Tracks, first: number, end: number): Matrix {
  const out = zeros(Math.max(0, end - first), values.cols);
  const longestStep = GAP_STEPS * usualStep(seconds);
  for (let frame = first, i = 0; frame < end; frame++) {
    const centre = frameCentre(frame);
    while (i + 2 < seconds.length && seconds[i + 1] <= centre) i++;
    const step = seconds[i + 1] - seconds[i];
    const share = step > longestStep ? NaN : (centre - seconds[i]) / step;
    const [row, after] = [rowOf(out, frame - first), rowOf(values, i + 1)];
    rowOf(values, i).forEach((before, j) => (row[j] = before + share * (after[j] - before)));
    for (const way of [-1, 1]) {
      for (let near = i + Number(way > 0); Math.abs(seconds[near] - centre) <= FRAME_SECONDS / 2; near += way)
        rowOf(values, near).forEach((value, j) => Number.isNaN(value) && (row[j] = NaN));
    }
  }
  return out;
}
