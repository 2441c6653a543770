/** Unpacking, with the limit on size held as the bytes come out, whatever an archive claims. */
import crc from "crc-32";
import { Gunzip, unzipSync } from "fflate";
import { LabError } from "../../common/errors";
import { viewOf } from "./arrays";
import { checkBytes, cutShort, MOST_BYTES } from "./table";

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
const PIECE_BYTES = 2 ** 14;

/** `bgzip` and `cat` make files of several members, which a browser's own DecompressionStream refuses. */
export async function gunzip(source: string, bytes: Uint8Array): Promise<Uint8Array> {
  // A gzip file ends with its unpacked length, but only that of its last member, and only modulo 2³².
  const claimed = bytes.length >= 4 ? viewOf(bytes).getUint32(bytes.length - 4, true) : 0;
  // Deflate shrinks by at most 1,032 to 1, so more is a cut-short file's noise.
  if (claimed / bytes.length > 200 && claimed / bytes.length <= 1032) checkBytes(source, claimed);
  const pieces: Uint8Array[] = [];
  let [length, member, measured] = [0, { length: 0, check: 0 }, false];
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
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    const [before, end] = [length, Math.min(start + PIECE_BYTES, bytes.length)];
    stream.push(bytes.subarray(start, end), end === bytes.length);
    const foreseen = length + ((length - before) / PIECE_BYTES) * (bytes.length - end);
    if (measured || length < UNMEASURED_BYTES || foreseen <= MOST_BYTES) continue;
    await checkUnpackedSize(source, bytes, hasOneMember(bytes) ? claimed : undefined);
    measured = true;
  }
  endMember(bytes.length);
  const whole = new Uint8Array(length);
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}

/** So much is unpacked before the rate is believed. */
const UNMEASURED_BYTES = 2 ** 24;

/** Whether nothing after the start could be a member's header, with its signature, flags and level. */
function hasOneMember(bytes: Uint8Array): boolean {
  for (let at = bytes.indexOf(0x1f, 1); at >= 0; at = bytes.indexOf(0x1f, at + 1))
    if (bytes[at + 1] === 0x8b && bytes[at + 2] === 8 && bytes[at + 3] < 32 && bytes[at + 8] <= 4)
      return false;
  return true;
}

/** Counts the bytes of a gzip file without keeping them. The platform's decoder is the faster, where it serves. */
async function checkUnpackedSize(source: string, bytes: Uint8Array, claimed?: number): Promise<void> {
  let length = 0;
  function count(piece: Uint8Array) {
    length += piece.length;
    // A file that outgrows its claim is larger by 2³² at least.
    checkBytes(source, claimed === undefined ? length : claimed + (length > claimed ? 2 ** 32 : 0));
  }
  try {
    await new Blob([bytes as Uint8Array<ArrayBuffer>])
      .stream()
      .pipeThrough(new DecompressionStream("gzip"))
      .pipeTo(new WritableStream({ write: count }));
  } catch (error) {
    if (error instanceof LabError) throw error;
    length = 0;
    const stream = new Gunzip(count);
    for (let start = 0; start < bytes.length; start += PIECE_BYTES)
      stream.push(bytes.subarray(start, start + PIECE_BYTES));
  }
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
