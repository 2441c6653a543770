/** A PNG or JPEG file as a small grey square. The same code runs in the page and the command, so their pixels agree. */
import { decode as decodePng } from "fast-png";
import { decode as decodeJpeg } from "jpeg-js";
import { viewOf } from "../files/arrays";

const MOST_MEGAPIXELS = 64;

/** Red, green, blue and opacity at a place, each from 0 to 255, are written into `out`. */
interface Pixels {
  width: number;
  height: number;
  read(x: number, y: number, out: number[]): void;
}

/** Throws for a file that is damaged, too large, or neither kind. */
export function greySquare(bytes: Uint8Array, side: number): Uint8Array {
  const { width, height, read } = bytes[0] === 0x89 ? pngPixels(bytes) : jpegPixels(bytes);
  if (!(width > 0 && height > 0)) throw new Error("It has no pixels.");
  const span = (cell: number, length: number) => {
    const from = Math.floor((cell * length) / side);
    return [from, Math.max(from + 1, Math.floor(((cell + 1) * length) / side))];
  };
  const pixel = [0, 0, 0, 255];
  return Uint8Array.from({ length: side * side }, (_, cell) => {
    const [[left, right], [top, bottom]] = [span(cell % side, width), span(Math.floor(cell / side), height)];
    let total = 0;
    for (let y = top; y < bottom; y++)
      for (let x = left; x < right; x++) {
        read(x, y, pixel);
        // What is transparent shows white paper.
        total += 255 + (pixel[3] / 255) * (0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2] - 255);
      }
    return Math.round(total / ((right - left) * (bottom - top)));
  });
}

function pngPixels(bytes: Uint8Array): Pixels {
  if (viewOf(bytes).getUint32(16) * viewOf(bytes).getUint32(20) > 1e6 * MOST_MEGAPIXELS)
    throw new Error("It is too large.");
  const { width, height, data, depth, channels, palette } = decodePng(bytes, { checkCrc: true });
  const [full, perRow] = [2 ** depth - 1, Math.ceil((width * depth) / 8)];
  function read(x: number, y: number, out: number[]) {
    const packed =
      depth < 8
        ? (data[y * perRow + ((x * depth) >> 3)] >> (8 - depth - ((x * depth) & 7))) & full
        : undefined;
    const first = (y * width + x) * channels;
    const colour = palette && channels === 1 ? palette[packed ?? data[first]] : undefined;
    for (let c = 0; c < 3; c++)
      out[c] = colour?.[c] ?? (255 * (packed ?? data[first + (channels < 3 ? 0 : c)])) / full;
    out[3] = colour?.[3] ?? (channels % 2 === 0 ? (255 * data[first + channels - 1]) / full : 255);
  }
  return { width, height, read };
}

function jpegPixels(bytes: Uint8Array): Pixels {
  const image = decodeJpeg(bytes, {
    useTArray: true,
    formatAsRGBA: false,
    tolerantDecoding: false,
    maxResolutionInMP: MOST_MEGAPIXELS,
    maxMemoryUsageInMB: 1500,
  });
  const orientation = orientationOf((image as { exifBuffer?: Uint8Array }).exifBuffer);
  const [turned, mirrored, flipped] = [
    orientation >= 5,
    [2, 3, 7, 8].includes(orientation),
    [3, 4, 6, 7].includes(orientation),
  ];
  function read(x: number, y: number, out: number[]) {
    const [across, down] = [turned ? y : x, turned ? x : y];
    const first =
      3 *
      ((flipped ? image.height - 1 - down : down) * image.width +
        (mirrored ? image.width - 1 - across : across));
    for (let c = 0; c < 3; c++) out[c] = image.data[first + c];
  }
  return { width: turned ? image.height : image.width, height: turned ? image.width : image.height, read };
}

const ORIENTATION_TAG = 0x0112;

/** A phone stores a photograph as its sensor lay, and says in Exif which way is up. 1 is as it is stored. */
function orientationOf(exif: Uint8Array | undefined): number {
  if (!exif || exif.length < 16) return 1;
  const [view, little] = [viewOf(exif.subarray(1)), exif[1] === 0x49];
  const first = view.getUint32(4, little) + 2;
  for (
    let entry = first;
    entry + 12 <= view.byteLength && entry < first + 12 * view.getUint16(first - 2, little);
    entry += 12
  )
    if (view.getUint16(entry, little) === ORIENTATION_TAG) return view.getUint16(entry + 8, little);
  return 1;
}
