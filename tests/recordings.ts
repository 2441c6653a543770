import wavefile from "wavefile";
import { simulatedRecording } from "../app/data/speech/simulated";

/** Samples from −1 to 1, a list for each channel. */
export function wav(rate, channels, depth = "16") {
  const file = new wavefile.WaveFile();
  file.fromScratch(
    channels.length,
    rate,
    "16",
    channels.map((samples) => Array.from(samples, (each) => Math.round(32767 * each))),
  );
  if (depth !== "16") file.toBitDepth(depth);
  return file.toBuffer();
}

/** As the X-ray Microbeam database writes it. `at` gives the 16 coordinates at a time. */
export function txy(seconds, at) {
  const rows = Array.from({ length: Math.ceil(seconds / 0.006866) }, (_, row) => [
    6866 * row,
    ...at(0.006866 * row, row).map(Math.round),
  ]);
  return rows.map((row) => `${row.join("\t")}\r\n`).join("");
}

/** The signal of tests/reference/generators/mfcc.py. */
export function chirp(rate) {
  return Array.from({ length: Math.floor(rate / 10) }, (_, i) => {
    const t = i / rate;
    return (
      0.3 * Math.sin(2 * Math.PI * (200 * t + 17000 * t * t)) +
      0.1 * Math.sin(2 * Math.PI * 1234 * t) +
      0.02 * Math.sin(i * i)
    );
  });
}

/** Simulated utterances as their files, each starting with a mistracked pellet. */
export function corpus(count) {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => {
      const { audio, tracks } = simulatedRecording(index);
      const at = (_, row) =>
        [...tracks.values.values.subarray(16 * row, 16 * row + 16)].map((value, j) =>
          row < 4 && j === 5 ? 1e6 : value,
        );
      return [
        [`tp${index}.wav`, wav(audio.rate, [audio.samples])],
        [`tp${index}.txy`, txy(2.08, at)],
      ];
    }).flat(),
  );
}
