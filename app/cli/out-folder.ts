/** `--out`: a folder of results, which is replaced whole or not at all, and in which only the lab's own files are touched. */
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import crc from "crc-32";
import { LabError } from "../common/errors";
import { joinedByAnd } from "../common/format";
import { usageError } from "./arguments";
import { SIGNALS } from "./interruption";
import { unwritable } from "./save";

/** Lists each file that the lab wrote, with its checksum. One that has since been edited is no longer the lab's. */
const RECORD = ".dcca-lab-files.json";
export const RESULT_FILES = [
  "report.html",
  "result.json",
  "run.json",
  "components.csv",
  "features.csv",
] as const;

const isThere = (path: string) => lstatSync(path, { throwIfNoEntry: false });
const checksumOf = (content: string | Buffer) => crc.buf(Buffer.from(content));

function filesOfTheLab(folder: string): string[] {
  if (!isThere(join(folder, RECORD))) return [];
  let recorded: [string, unknown][];
  try {
    recorded = Object.entries(JSON.parse(readFileSync(join(folder, RECORD), "utf8")));
  } catch {
    throw usageError(
      `${join(folder, RECORD)} is damaged, so the lab cannot tell which files there are its own. Choose another folder for --out.`,
    );
  }
  const isOurs = ([name, checksum]: [string, unknown]) =>
    /^(figures\/)?\w[\w.-]*$/.test(name) &&
    isThere(join(folder, name))?.isFile() &&
    checksumOf(readFileSync(join(folder, name))) === checksum;
  return [RECORD, ...recorded.filter(isOurs).map(([name]) => name)];
}

/** Finds out before the training, and not after it, that the results could not be written. Returns the lab's own files there. */
export function checkOutFolder(folder: string): string[] {
  if (folder === "") throw usageError("--out needs a folder's name.");
  try {
    for (const path of [folder, join(folder, "figures")])
      if (isThere(path) && !statSync(path).isDirectory())
        throw usageError(`--out needs ${path} to be a folder, and it is a file.`);
    const ours = filesOfTheLab(folder);
    const foreign = RESULT_FILES.filter((name) => isThere(join(folder, name)) && !ours.includes(name));
    if (foreign.length > 0)
      throw usageError(
        `--out would overwrite ${joinedByAnd(foreign.map((name) => join(folder, name)))}, which the lab did not write, or which has been changed since. Choose another folder, or move what is there.`,
      );
    let nearest = resolve(folder);
    while (!existsSync(nearest)) nearest = dirname(nearest);
    accessSync(nearest, constants.W_OK);
    return ours;
  } catch (error) {
    if (error instanceof LabError) throw error;
    return unwritable(folder, "bad-input")(error as NodeJS.ErrnoException);
  }
}

/** A figure whose name the user has taken gets another. It is all done in one go, so that Ctrl-C cannot come in the middle. */
export function writeOutFolder(
  folder: string,
  results: Record<(typeof RESULT_FILES)[number], string>,
  figures: Map<string, string>,
): void {
  const ours = checkOutFolder(folder);
  const files = new Map<string, string>(Object.entries(results));
  for (const [name, content] of figures) {
    let path = `figures/${name}.svg`;
    for (let copy = 2; isThere(join(folder, path)) && !ours.includes(path); copy++)
      path = `figures/${name}.${copy}.svg`;
    files.set(path, content);
  }
  files.set(
    RECORD,
    JSON.stringify(Object.fromEntries(Array.from(files, ([name, content]) => [name, checksumOf(content)]))),
  );

  const undo: (() => void)[] = [];
  function make(path: string): void {
    if (existsSync(path)) return;
    make(dirname(path));
    mkdirSync(path);
    undo.push(() => rmdirSync(path));
  }
  function move(from: string, to: string): void {
    renameSync(from, to);
    undo.push(() => renameSync(to, from));
  }
  const ignore = () => {};
  for (const signal of SIGNALS) process.on(signal, ignore);
  try {
    make(resolve(folder, "figures"));
    const spare = mkdtempSync(join(folder, ".partial-"));
    const clear = () => rmSync(spare, { recursive: true });
    undo.push(clear);
    [...files.values()].forEach((content, place) => writeFileSync(join(spare, `new-${place}`), content));
    ours.forEach((name, place) => move(join(folder, name), join(spare, `old-${place}`)));
    [...files.keys()].forEach((name, place) => move(join(spare, `new-${place}`), join(folder, name)));
    undo.length = 0;
    clear();
  } catch (error) {
    for (const step of undo.reverse()) step();
    unwritable(folder, "unwritable")(error as NodeJS.ErrnoException);
  } finally {
    for (const signal of SIGNALS) process.off(signal, ignore);
  }
}
