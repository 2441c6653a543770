/** A saved run as one JSON file, with its arrays in base64 and a checksum over the whole. */
import base64 from "base64-js";
import crc from "crc-32";
import { badInput } from "../common/errors";
import type { UserFile } from "../data/files/open-file";
import { fromFile, toFile } from "./conversion";
import { FORMAT, looksLikeRunFile, VERSION } from "./format";
import { migrated } from "./migrations/migrate";
import type { SavedRun } from "./saved-run";

/** The longest string that every engine can hold is a little over this. */
const MOST_RUN_BYTES = 5e8;

const bytesOf = (array: ArrayBufferView) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

function pack(_key: string, value: unknown): unknown {
  if (value instanceof Uint8Array) return { $bytes: base64.fromByteArray(value) };
  if (!(value instanceof Float64Array)) return value;
  return value.every((each) => Math.fround(each) === each)
    ? { $float32: base64.fromByteArray(bytesOf(Float32Array.from(value))) }
    : { $float64: base64.fromByteArray(bytesOf(value)) };
}

function unpack(_key: string, value: Record<string, string> | null): unknown {
  const buffer = (text: string) => base64.toByteArray(text).buffer;
  if (value?.$bytes !== undefined) return base64.toByteArray(value.$bytes);
  if (value?.$float32 !== undefined) return Float64Array.from(new Float32Array(buffer(value.$float32)));
  return value?.$float64 === undefined ? value : new Float64Array(buffer(value.$float64));
}

export function writeRunFile(run: SavedRun): string {
  try {
    const text = JSON.stringify(toFile(run), pack);
    if (text.length < MOST_RUN_BYTES) return `${text.slice(0, -1)},"checksum":${crc.str(text)}}\n`;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw badInput(
    `The saved run would pass the limit of 500 MB.${run.files ? " Save it without your files." : ""}`,
  );
}

export async function readRunFile(file: UserFile): Promise<SavedRun> {
  const refusal = (problem: string) => badInput(`${file.name} ${problem}`);
  if (file.size > MOST_RUN_BYTES) throw refusal("is over the limit of 500 MB for a saved run.");
  const text = new TextDecoder().decode(await file.arrayBuffer());
  const damaged = refusal(
    looksLikeRunFile(text)
      ? "is damaged, cut short or edited. Save the run again."
      : "is not a saved run of DCCA Lab.",
  );
  let parsed: { format?: string; version?: number; checksum?: number };
  try {
    parsed = { ...JSON.parse(text) };
  } catch {
    throw damaged;
  }
  const { checksum, ...rest } = parsed;
  if (rest.format !== FORMAT) throw damaged;
  if (Number(rest.version) > VERSION)
    throw refusal(
      `was saved by a newer DCCA Lab, in format ${rest.version}. This one reads up to format ${VERSION}. Update it to open the file.`,
    );
  // Spacing does not count, so a file that an editor has laid out afresh still opens.
  const compact = JSON.stringify(rest);
  if (crc.str(compact) !== checksum) throw damaged;
  return fromFile(migrated(JSON.parse(compact, unpack)));
}
