import { readFile, readdir, stat } from "node:fs/promises";
import { basename, join, resolve, sep } from "node:path";
import { LabError } from "../common/errors";
import type { UserFile } from "../data/files/open-file";
import { type Files, Library, type Tables } from "../data/own/library";
import { SLOTS } from "../data/own/options";
import { isAudio } from "../data/speech/pair-files";
import { readRecordings } from "../data/speech/recordings";
import type { Settings } from "../experiment/settings-table";

export async function userFile(path: string, name = basename(path)): Promise<UserFile> {
  const found = await stat(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new LabError(
      "bad-input",
      `${path} ${code === "ENOENT" ? "does not exist" : `cannot be opened (${code})`}.`,
    );
  });
  if (found.isDirectory()) throw new LabError("bad-input", `${path} is a folder, not a file.`);
  async function arrayBuffer() {
    const { buffer, byteOffset, byteLength } = await readFile(path);
    return byteLength === buffer.byteLength ? buffer : buffer.slice(byteOffset, byteOffset + byteLength);
  }
  return { name, size: found.size, arrayBuffer };
}

export const isFolder = (path: string) =>
  stat(path).then(
    (found) => found.isDirectory(),
    () => false,
  );

/** A file, or all the files under a folder. */
export async function filesAt(path: string): Promise<UserFile[]> {
  if (!(await isFolder(path))) return [await userFile(path)];
  const files: UserFile[] = [];
  for (const name of (await readdir(path, { recursive: true })).sort())
    if (!(await isFolder(join(path, name))))
      files.push(await userFile(join(path, name), name.replaceAll(sep, "/")));
  return files;
}

export async function readTables(settings: Settings): Promise<Tables> {
  const { x, y } = settings;
  if (isAudio({ name: x }) || (await isFolder(x))) {
    const stray = (["x-test", "y-test", "metadata"] as const).find((slot) => settings[slot]);
    if (stray)
      throw new LabError("bad-input", `--${stray} is for tables, and cannot be used with recordings.`);
    const [first, second] = [await filesAt(x), y && resolve(y) !== resolve(x) ? await filesAt(y) : undefined];
    const files = second ? [...first.filter(isAudio), ...second.filter((file) => !isAudio(file))] : first;
    return (await readRecordings(files)).tables;
  }
  if (isAudio({ name: y }))
    throw new LabError("bad-input", "The audio is view 1. Give it with --x, and its tracks with --y.");
  const paths = [...new Set(SLOTS.map((slot) => settings[slot]).filter(Boolean))];
  const shortNamesDiffer = new Set(paths.map((path) => basename(path))).size === paths.length;
  const opened = await Promise.all(
    paths.map((path) => userFile(path, shortNamesDiffer ? basename(path) : path)),
  );
  const files: Files = Object.fromEntries(SLOTS.map((slot) => [slot, opened[paths.indexOf(settings[slot])]]));
  return new Library().tables(files, settings);
}
