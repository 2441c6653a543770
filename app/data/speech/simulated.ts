/**
 * Simulated speech, which is not real speech and says nothing of it. Five gestures glide between random targets and move
 * eight pellets. The pellets set the resonances of a filter, through which a buzz and a hiss are played.
 */
import { Random } from "../../math/random";
import { PELLET_NAMES } from "./frames";
import type { Recording } from "./recordings";

const STREAM = 11;
const [RATE, TRACK_STEP] = [16_000, 0.006866];
/** This gives 206 frames, and so 200 windows of 7. */
const SECONDS = 2.08;
/** The filter is tuned afresh after this many samples. */
const BLOCK = 40;
const BANDWIDTHS = [80, 100, 140, 200];

/** For each pellet coordinate: millimetres for each of jaw, tongue front, tongue height, tongue tip and lip rounding. */
// prettier-ignore
const GESTURE_MILLIMETRES = [
  [0, 0, 0, 0, 2], [0.5, 0, 0, 0, -2], [-1, 0, 0, 0, 3], [-6, 0, 0, 0, 3],
  [-1, 5, 0, 3, 0], [-4, 1, 2, 6, 0], [-1, 6, 0, 1, 0], [-3, 3, 5, 2, 0],
  [0, 6, -1, 0, 0], [-2, -1, 7, -1, 0], [0, 5, -2, 0, 0], [-1, -4, 5, 0, 0],
  [-1, 0, 0, 0, 0], [-5, 0, 0, 0, 0], [-1, 0, 0, 0, 0], [-3, 0, 0, 0, 0],
];

export function simulatedName(index: number): string {
  return `simulated-${String(index + 1).padStart(3, "0")}`;
}

/** A smooth curve from −1 to 1 that reaches a new target about every `pace` seconds. */
function glide(random: Random, pace: number): (time: number) => number {
  const knots = [{ time: 0, value: 2 * random.uniform() - 1 }];
  while (knots[knots.length - 1].time <= SECONDS + TRACK_STEP)
    knots.push({
      time: knots[knots.length - 1].time + pace * (0.6 + 0.8 * random.uniform()),
      value: 2 * random.uniform() - 1,
    });
  return (time) => {
    const next = knots.findIndex((knot) => knot.time > time);
    const [from, to] = [knots[next - 1], knots[next]];
    return (
      from.value +
      ((to.value - from.value) * (1 - Math.cos((Math.PI * (time - from.time)) / (to.time - from.time)))) / 2
    );
  };
}

export function simulatedRecording(index: number): Recording {
  const random = new Random(STREAM, index);
  const gestures = [0.16, 0.14, 0.14, 0.09, 0.18].map((pace) => glide(random, pace));
  const wobbles = PELLET_NAMES.map(() => glide(random, 0.08));
  const [pitch, loudness] = [glide(random, 0.4), glide(random, 0.3)];
  function pelletsAt(time: number): number[] {
    const now = gestures.map((gesture) => gesture(time));
    return GESTURE_MILLIMETRES.map((row, j) =>
      row.reduce((total, each, g) => total + each * now[g], wobbles[j](time)),
    );
  }

  const samples = new Float32Array(Math.round(SECONDS * RATE));
  const memory = BANDWIDTHS.map(() => [0, 0]);
  for (let start = 0, phase = 0; start < samples.length; start += BLOCK) {
    const time = (start + BLOCK / 2) / RATE;
    const { formants, voice, hiss } = tractOf(pelletsAt(time));
    const [step, gain] = [(120 + 20 * pitch(time)) / RATE, 0.02 * 1.4 ** loudness(time)];
    const block = samples.subarray(start, start + BLOCK);
    for (let i = 0; i < BLOCK; i++) block[i] = gain * voice * (2 * (phase = (phase + step) % 1) - 1);
    formants.forEach((hertz, f) => {
      const radius = Math.exp((-Math.PI * BANDWIDTHS[f]) / RATE);
      const [a, b, past] = [2 * radius * Math.cos((2 * Math.PI * hertz) / RATE), -radius * radius, memory[f]];
      for (let i = 0; i < BLOCK; i++) {
        block[i] = (1 - a - b) * block[i] + a * past[0] + b * past[1];
        past[1] = past[0];
        past[0] = block[i];
      }
    });
    for (let i = 0; i < BLOCK; i++)
      block[i] = 4 * block[i] + (gain * hiss + 0.001) * (2 * random.uniform() - 1);
  }

  const seconds = Float64Array.from(
    { length: Math.ceil(SECONDS / TRACK_STEP) },
    (_, row) => row * TRACK_STEP,
  );
  const microns = [...seconds].flatMap(pelletsAt).map((place) => 1000 * (place + 0.1 * random.normal()));
  const values = { rows: seconds.length, cols: PELLET_NAMES.length, values: Float64Array.from(microns) };
  return {
    name: simulatedName(index),
    audio: { rate: RATE, samples },
    tracks: { names: PELLET_NAMES, seconds, values },
  };
}

function tractOf([ulX, ulY, llX, llY, t1X, t1Y, t2X, t2Y, t3X, t3Y, , t4Y, , jawY]: number[]) {
  const squash = (millimetres: number) => Math.tanh(millimetres / 7);
  const [height, front, opening, rounding] = [(t2Y + t3Y) / 2, (t2X + t3X) / 2, ulY - llY, ulX + llX].map(
    squash,
  );
  const closure = (gap: number) => 1 / (1 + Math.exp(gap));
  const [lips, tip] = [closure(ulY - llY + 6), closure(5 - t1Y)];
  return {
    formants: [
      480 * Math.exp(-0.4 * height + 0.2 * opening - 0.1 * squash(jawY) - 0.5 * lips),
      1450 * Math.exp(0.45 * front * (1 + 0.5 * height) - 0.2 * rounding),
      2600 * Math.exp(0.12 * squash(t1X) - 0.15 * squash(t1Y) * front - 0.08 * rounding),
      3600 * Math.exp(0.06 * squash(t4Y)),
    ],
    voice: (1 - 0.9 * lips) * (1 - 0.7 * tip),
    hiss: 2 * tip * (1 - lips),
  };
}
