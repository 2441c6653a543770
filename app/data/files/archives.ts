/** Unpacking, with the limit on size held as the bytes come out, whatever an archive claims. */
import { unzipSync } from "fflate";
import { LabError } from "../../common/errors";
import { viewOf } from "./arrays";
import { checkBytes, cutShort } from "./table";

export async function inflate(
  source: string,
  bytes: Uint8Array,
  format: "gzip" | "deflate",
): Promise<Uint8Array> {
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, next) {
      checkBytes(source, (length += piece.length));
      next.enqueue(piece);
    },
  });
  const stream = new Blob([bytes as Uint8Array<ArrayBuffer>])
    .stream()
    .pipeThrough(new DecompressionStream(format))
    .pipeThrough(limit);
  return new Uint8Array(
    await new Response(stream).arrayBuffer().catch(() => {
      checkBytes(source, length);
      throw cutShort(source);
    }),
  );
}

export function gunzip(source: string, bytes: Uint8Array): Promise<Uint8Array> {
  // A gzip file ends with its unpacked length. Deflate shrinks by at most 1,032 to 1, so more is a cut-short file's noise.
  const claimed = bytes.length >= 4 ? viewOf(bytes).getUint32(bytes.length - 4, true) : 0;
  if (claimed / bytes.length > 200 && claimed / bytes.length <= 1032) checkBytes(source, claimed);
  return inflate(source, bytes, "gzip");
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
