import { decode } from "jpeg-js";
import { viewOf } from "../files/arrays";
import { orientationOf } from "./exif";
import { MOST_MEGAPIXELS, type Pixels } from "./pixels";

export function jpegPixels(bytes: Uint8Array): Pixels {
  const image = decode(bytes, {
    useTArray: true,
    formatAsRGBA: false,
    // A last restart interval may run past the picture's end. A file that is cut short is refused either way.
    tolerantDecoding: true,
    ...(isStoredAsRgb(bytes) && { colorTransform: false }),
    maxResolutionInMP: MOST_MEGAPIXELS,
    maxMemoryUsageInMB: 1500,
  });
  const { width, height, data } = image;
  function read(x: number, y: number, out: number[]) {
    for (let c = 0; c < 3; c++) out[c] = data[3 * (y * width + x) + c];
  }
  return {
    width,
    height,
    read,
    orientation: orientationOf((image as { exifBuffer?: Uint8Array }).exifBuffer?.subarray(1)),
  };
}

const [ADOBE, START_OF_SCAN, FRAMES] = [0xee, 0xda, [0xc0, 0xc1, 0xc2]];

/** Adobe's segment says so, or else the channels are called R, G and B. */
function isStoredAsRgb(bytes: Uint8Array): boolean {
  for (
    let at = 2;
    at + 4 < bytes.length && bytes[at + 1] !== START_OF_SCAN;
    at += 2 + viewOf(bytes).getUint16(at + 2)
  ) {
    if (bytes[at + 1] === ADOBE) return bytes[at + 15] === 0;
    if (
      FRAMES.includes(bytes[at + 1]) &&
      String.fromCharCode(bytes[at + 10], bytes[at + 13], bytes[at + 16]) === "RGB"
    )
      return true;
  }
  return false;
}
