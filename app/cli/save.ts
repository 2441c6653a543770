import { access, constants, rename, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { LabError } from "../common/errors";
import { SLOTS } from "../data/own/options";
import { type Choices, resolveSettings } from "../experiment/settings";
import { writeRunFile } from "../saving/run-file";
import type { SavedRun } from "../saving/saved-run";
import { usageError } from "./arguments";
import { isFolder } from "./load-data";

function unwritable(path: string) {
  return ({ code }: NodeJS.ErrnoException) => {
    throw new LabError("bad-input", `${path} cannot be written (${code}).`);
  };
}

/** Finds out before the training, and not after it, that a run could not be saved. */
export async function checkSavePath(path: string, choices: Choices): Promise<void> {
  const { folds, fold } = resolveSettings(choices);
  if (folds > 1 && fold === 0)
    throw usageError(
      "--save keeps one run, and folds make several. Name one with --fold, or leave out --folds.",
    );
  if (SLOTS.some((slot) => choices[slot] && resolve(choices[slot]) === resolve(path)))
    throw usageError(`--save would overwrite your data, ${path}.`);
  await access(dirname(path), constants.W_OK).catch(unwritable(path));
  if (await isFolder(path)) throw usageError(`--save needs a file's name, and ${path} is a folder.`);
}

/** An earlier file is replaced only by a whole one. */
export async function saveTo(path: string, run: SavedRun): Promise<void> {
  const partial = `${path}.${process.pid}.partial`;
  await writeFile(partial, writeRunFile(run)).catch(unwritable(path));
  await rename(partial, path).catch(unwritable(path));
  if (run.own && run.state.encoders.kcca)
    console.error(`Note: ${path} holds kernel CCA's landmarks, which are rows of your data.`);
}
