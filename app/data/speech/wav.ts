import { WaveFile } from "wavefile";
import type { UserFile } from "../files/open-file";
import { checkBytes, cutShort, refusal } from "../files/table";
import type { Audio } from "./mfcc";

const RATES = [4000, 384_000];
/** A recorder that could not go back to write the length leaves a size this large. */
const UNKNOWN_SIZE = 0x7ff00000;
const FLOAT_FORMAT = 3;

/** The channels are averaged. */
export async function readWav(file: UserFile): Promise<Audio> {
  checkBytes(file.name, file.size);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!/^(RIF[FX]|RF64)/.test(String.fromCharCode(...bytes.subarray(0, 4))))
    throw refusal(
      file.name,
      "is not a RIFF WAV file. If it is NIST SPHERE or compressed audio, convert it with sox or ffmpeg.",
    );
  const wav = new WaveFile();
  try {
    wav.fromBuffer(bytes);
  } catch {
    throw refusal(
      file.name,
      "is damaged, or is a kind of WAV that the lab does not read. Save it as 16-bit PCM.",
    );
  }
  const {
    sampleRate: rate,
    numChannels,
    blockAlign,
    subformat,
  } = wav.fmt as Record<"sampleRate" | "numChannels" | "blockAlign", number> & { subformat: number[] };
  const data = wav.data as { chunkSize: number; samples: Uint8Array };
  if (
    !(numChannels > 0 && blockAlign > 0) ||
    (data.chunkSize > data.samples.length && data.chunkSize < UNKNOWN_SIZE)
  )
    throw cutShort(file.name);
  if (rate < RATES[0] || rate > RATES[1])
    throw refusal(file.name, `has ${rate} samples a second, and the lab reads ${RATES.join(" to ")}.`);
  if (wav.bitDepth === "8a") wav.fromALaw();
  if (wav.bitDepth === "8m") wav.fromMuLaw();
  if (wav.bitDepth === "4") wav.fromIMAADPCM();

  // Samples of 12 or 20 bits stand at the top of whole bytes, and are read as if they filled them.
  if (Number(wav.bitDepth) % 8 > 0) {
    Object.assign(wav.fmt, { bitsPerSample: 8 * Math.ceil(Number(wav.bitDepth) / 8) });
    wav.fromBuffer(wav.toBuffer());
  }
  let all: Float32Array | Float64Array = wav.getSamples(true, Float64Array);
  // The library takes the 32-bit floats of an extensible header for whole numbers.
  const hiddenFloats = subformat[0] === FLOAT_FORMAT && wav.bitDepth === "32";
  if (hiddenFloats) all = new Float32Array(Int32Array.from(all).buffer);
  const full = hiddenFloats || ["32f", "64"].includes(wav.bitDepth) ? 1 : 2 ** (Number(wav.bitDepth) - 1);
  const zero = wav.bitDepth === "8" ? 128 : 0;
  const samples = new Float32Array(Math.floor(all.length / numChannels));
  for (let i = 0; i < all.length; i++)
    samples[Math.floor(i / numChannels)] += (all[i] - zero) / full / numChannels;
  if (!samples.every(Number.isFinite)) throw cutShort(file.name);
  return { rate, samples };
}
