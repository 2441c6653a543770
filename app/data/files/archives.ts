/** Unpacking, with the limit on size held as the bytes come out, whatever an archive claims. */
import crc from "crc-32";
import { Gunzip, unzipSync } from "fflate";
import { LabError } from "../../common/errors";
import { viewOf } from "./arrays";
import { checkBytes, cutShort } from "./table";

export async function inflate(source: string, bytes: Uint8Array): Promise<Uint8Array> {
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, next) {
      checkBytes(source, (length += piece.length));
      next.enqueue(piece);
    },
  });
  const stream = new Blob([bytes as Uint8Array<ArrayBuffer>])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(limit);
  return new Uint8Array(
    await new Response(stream).arrayBuffer().catch(() => {
      checkBytes(source, length);
      throw cutShort(source);
    }),
  );
}

/** A bomb can unpack each piece to a thousand times this, and no more, before the limit is checked. */
const PIECE_BYTES = 2 ** 16;

/** `bgzip` and `cat` make files of several members, which a browser's own DecompressionStream refuses. */
export function gunzip(source: string, bytes: Uint8Array): Uint8Array {
  // A gzip file ends with its unpacked length. Deflate shrinks by at most 1,032 to 1, so more is a cut-short file's noise.
  const claimed = bytes.length >= 4 ? viewOf(bytes).getUint32(bytes.length - 4, true) : 0;
  if (claimed / bytes.length > 200 && claimed / bytes.length <= 1032) checkBytes(source, claimed);
  const pieces: Uint8Array[] = [];
  let [length, member] = [0, { length: 0, check: 0 }];
  // The library does not look at a member's trailer, which is all that shows damage or a missing end.
  function endMember(end: number) {
    const trailer = end >= 18 ? viewOf(bytes.subarray(end - 8, end)) : undefined;
    if (trailer?.getInt32(0, true) !== member.check || trailer.getUint32(4, true) !== member.length)
      throw cutShort(source);
    member = { length: 0, check: 0 };
  }
  const stream = new Gunzip((piece) => {
    checkBytes(source, (length += piece.length));
    member = { length: member.length + piece.length, check: crc.buf(piece, member.check) };
    pieces.push(piece);
  });
  stream.onmember = endMember;
  for (let start = 0; start < bytes.length; start += PIECE_BYTES)
    stream.push(bytes.subarray(start, start + PIECE_BYTES), start + PIECE_BYTES >= bytes.length);
  endMember(bytes.length);
  const whole = new Uint8Array(length);
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}

/** The names in a zip archive, once its claimed size has been checked. */
export function zipNames(source: string, bytes: Uint8Array): string[] {
  const names: string[] = [];
  let total = 0;
  unzip(source, bytes, ({ name, originalSize }) => {
    checkBytes(source, (total += originalSize));
    names.push(name);
    return false;
  });
  return names;
}

export function zipEntry(source: string, bytes: Uint8Array, name: string): Uint8Array {
  return unzip(source, bytes, (entry) => entry.name === name)[name];
}

function unzip(
  source: string,
  bytes: Uint8Array,
  filter: (entry: { name: string; originalSize: number }) => boolean,
) {
  try {
    return unzipSync(bytes, { filter });
  } catch (error) {
    throw error instanceof LabError ? error : cutShort(source);
  }
}
