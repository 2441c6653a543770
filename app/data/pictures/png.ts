import { decode } from "fast-png";
import { unzlibSync } from "fflate";
import { viewOf } from "../files/arrays";
import { orientationOf } from "./exif";
import { MOST_MEGAPIXELS, type Pixels } from "./pixels";

export function pngPixels(bytes: Uint8Array): Pixels {
  if (viewOf(bytes).getUint32(16) * viewOf(bytes).getUint32(20) > 1e6 * MOST_MEGAPIXELS)
    throw new Error("It is too large.");
  // The decoder takes every interlaced sample for a whole byte.
  const isUnpacked = bytes[DEPTH_BYTE] < 8 && bytes[INTERLACE_BYTE] > 0;
  const { width, height, data, depth, channels, palette, transparency } = isUnpacked
    ? decodeInterlacedBits(bytes)
    : decode(bytes, { checkCrc: true });
  const [full, perRow] = [2 ** depth - 1, Math.ceil((width * depth) / 8)];

  function sample(x: number, y: number, channel: number): number {
    return depth >= 8 || isUnpacked
      ? data[(y * width + x) * channels + channel]
      : packedSample(data, y * perRow, x, depth);
  }

  function read(x: number, y: number, out: number[]) {
    const colour = palette && channels === 1 ? palette[sample(x, y, 0)] : undefined;
    for (let c = 0; c < 3; c++) out[c] = colour?.[c] ?? (255 * sample(x, y, channels < 3 ? 0 : c)) / full;
    const isKey = transparency?.every((value, channel) => value === sample(x, y, channel));
    out[3] =
      colour?.[3] ?? (channels % 2 === 0 ? (255 * sample(x, y, channels - 1)) / full : isKey ? 0 : 255);
  }

  return {
    width,
    height,
    read,
    isDeep: depth > 8,
    orientation: orientationOf(chunksNamed(bytes, "eXIf")[0]),
  };
}

const [DEPTH_BYTE, INTERLACE_BYTE] = [24, 28];

function packedSample(bytes: ArrayLike<number>, line: number, x: number, depth: number): number {
  return (bytes[line + ((x * depth) >> 3)] >> (8 - depth - ((x * depth) & 7))) & (2 ** depth - 1);
}

function chunksNamed(bytes: Uint8Array, name: string): Uint8Array[] {
  const [view, chunks] = [viewOf(bytes), [] as Uint8Array[]];
  for (let at = 8; at + 12 <= bytes.length; at += 12 + view.getUint32(at))
    if (String.fromCharCode(...bytes.subarray(at + 4, at + 8)) === name)
      chunks.push(bytes.subarray(at + 8, at + 8 + view.getUint32(at)));
  return chunks;
}

/** Adam7's passes: the first pixel of each, and its steps across and down. */
const PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** With a byte for each sample. */
function decodeInterlacedBits(bytes: Uint8Array) {
  const width = viewOf(bytes).getUint32(16);
  const height = viewOf(bytes).getUint32(20);
  const depth = bytes[DEPTH_BYTE];
  const [colours, opacities] = ["PLTE", "tRNS"].map((name) => chunksNamed(bytes, name).at(0));
  const stream = unzlibSync(Uint8Array.from(chunksNamed(bytes, "IDAT").flatMap((chunk) => [...chunk])));
  const samples = new Uint8Array(width * height);
  let at = 0;
  for (const [left, top, across, down] of PASSES) {
    const count = Math.ceil((width - left) / across);
    let above = new Uint8Array(Math.ceil((count * depth) / 8));
    for (let y = top; y < height && count > 0; y += down) {
      const [filter, line] = [stream[at++], stream.slice(at, (at += above.length))];
      line.forEach((_, i) => (line[i] += predicted(filter, line[i - 1] ?? 0, above[i], above[i - 1] ?? 0)));
      for (let x = 0; x < count; x++)
        samples[y * width + left + x * across] = packedSample(line, 0, x, depth);
      above = line;
    }
  }
  if (at > stream.length) throw new Error("It is cut short.");
  const palette =
    colours &&
    Array.from({ length: colours.length / 3 }, (_, i) => [
      ...colours.subarray(3 * i, 3 * i + 3),
      opacities?.[i] ?? 255,
    ]);
  return {
    width,
    height,
    depth,
    channels: 1,
    data: samples,
    palette,
    transparency: opacities && !colours ? [opacities[1]] : undefined,
  };
}

/** What each of PNG's five filters took off a byte. */
function predicted(filter: number, left: number, above: number, corner: number): number {
  const miss = (value: number) => Math.abs(left + above - corner - value);
  const nearest = [left, above, corner].reduce((a, b) => (miss(b) < miss(a) ? b : a));
  return [0, left, above, (left + above) >> 1, nearest][filter];
}
