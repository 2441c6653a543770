/** Knowing a user's files by their contents, whatever visit they were dropped in. */
import crc from "crc-32";
import { badInput } from "../common/errors";
import type { UserFile } from "../data/files/open-file";
import type { StoredFile } from "./saved-run";

export function digestOf({ name, bytes }: StoredFile): string {
  return `${name} ${bytes.length} ${crc.buf(bytes)}`;
}

/** One key for a set of files, in any order. */
export function filesKeyOf(digests: string[]): string {
  const text = digests.toSorted().join("\n");
  return [text, [...text].reverse().join("")].map((each) => (crc.str(each) >>> 0).toString(36)).join("-");
}

export async function readWhole(file: UserFile): Promise<StoredFile> {
  const buffer = await file.arrayBuffer().catch(() => {
    throw badInput(
      `${file.name} could not be read. It may have been moved or changed. Drop it on the page again.`,
    );
  });
  return { name: file.name, bytes: new Uint8Array(buffer) };
}
