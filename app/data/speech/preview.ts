import type { Matrix } from "../../math/matrix";
import { type Audio, powerSpectra } from "./mfcc";
import type { Recording } from "./recordings";
import { framesCovered, onFrames } from "./tracks";

/** An utterance to look at and listen to. */
export interface UtterancePreview {
  /** Every utterance that there is to choose from. */
  names: string[];
  name: string;
  audio: Audio;
  /** A row for each frame, from 0 (60 dB under the loudest) to 1. */
  spectrogram: Matrix;
  topHertz: number;
  tracks: { names: string[]; first: number; values: Matrix };
}

export function previewOf({ name, audio, tracks }: Recording, names: string[]): UtterancePreview {
  const { power, binHertz } = powerSpectra(audio);
  const loudest = power.values.reduce((most, each) => Math.max(most, each), 1e-30);
  const values = power.values.map((each) => Math.max(0, 1 + Math.log10(each / loudest) / 6));
  const { first, end } = framesCovered(tracks);
  return {
    names,
    name,
    audio,
    spectrogram: { ...power, values },
    topHertz: (power.cols - 1) * binHertz,
    tracks: { names: tracks.names, first, values: onFrames(tracks, first, Math.min(end, power.rows)) },
  };
}
