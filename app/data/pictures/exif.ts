import { viewOf } from "../files/arrays";

const ORIENTATION_TAG = 0x0112;

/** A phone stores a photograph as its sensor lay, and says in Exif which way is up. 1 is as it is stored. */
export function orientationOf(tiff: Uint8Array | undefined): number {
  if (!tiff || tiff.length < 15) return 1;
  const [view, little] = [viewOf(tiff), tiff[0] === 0x49];
  const first = view.getUint32(4, little) + 2;
  for (
    let entry = first;
    entry + 12 <= view.byteLength && entry < first + 12 * view.getUint16(first - 2, little);
    entry += 12
  )
    if (view.getUint16(entry, little) === ORIENTATION_TAG) return view.getUint16(entry + 8, little);
  return 1;
}
