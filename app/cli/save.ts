import { access, constants, open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { LabError, type FailureKind } from "../common/errors";
import { inSentence, METHODS } from "../methods/registry";
import { looksLikeRunFile } from "../saving/format";
import { writeRunFile } from "../saving/run-file";
import type { SavedRun } from "../saving/saved-run";
import { usageError } from "./arguments";

export function unwritable(path: string, kind: FailureKind) {
  return ({ code }: NodeJS.ErrnoException) => {
    throw new LabError(kind, `${path} cannot be written (${code}).`);
  };
}

/** A link is written through, and not replaced. */
const targetOf = (path: string) => realpath(path).catch(() => path);

/** Finds out before the training, and not after it, that a run could not be saved. */
export async function checkSavePath(path: string, inputs: string[]): Promise<void> {
  if (path === "") throw usageError("--save needs a file's name.");
  const existing = await stat(path).catch(() => undefined);
  for (const name of inputs) {
    const input = await stat(name).catch(() => undefined);
    if (input && input.dev === existing?.dev && input.ino === existing.ino)
      throw usageError(`--save would overwrite your data, ${name}.`);
  }
  await checkReplaceable(path);
  await access(dirname(await targetOf(path)), constants.W_OK).catch(unwritable(path, "bad-input"));
}

/** Only an empty file or an earlier saved run may be replaced. */
async function checkReplaceable(path: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (!existing) return;
  if (!existing.isFile())
    throw usageError(
      `--save needs a file's name, and ${path} is ${existing.isDirectory() ? "a folder" : "not a file"}.`,
    );
  const file = await open(path).catch(unwritable(path, "bad-input"));
  const { buffer } = await file.read(Buffer.alloc(100), 0, 100, 0).finally(() => file.close());
  if (existing.size > 0 && !looksLikeRunFile(buffer.toString()))
    throw usageError(
      `--save would overwrite ${path}, which is not a saved run. Choose another name, or delete it.`,
    );
}

/** An earlier file is replaced only by a whole one. */
export async function saveTo(path: string, run: SavedRun): Promise<void> {
  await checkReplaceable(path);
  const target = await targetOf(path);
  const partial = `${target}.${process.pid}.partial`;
  await writeFile(partial, writeRunFile(run))
    .then(() => rename(partial, target))
    .catch(unwritable(path, "unwritable"))
    .finally(() => rm(partial, { force: true }));
  tellOfHeldRows(path, run);
}

export function tellOfHeldRows(path: string, run: SavedRun): void {
  const { method } = run.settings;
  if (run.userData && METHODS[method].heldRows)
    console.error(
      `Note: ${path} holds ${inSentence(method)}'s ${METHODS[method].heldRows}, which are rows of your data.`,
    );
}
