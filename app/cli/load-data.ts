import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join, resolve, sep } from "node:path";
import { LabError } from "../common/errors";
import type { UserFile } from "../data/files/open-file";
import { SLOTS } from "../data/options";
import { type Files, TableReader, type Tables } from "../data/sources/table-reader";
import { readFolders } from "../data/pictures/folders";
import { isPicture } from "../data/pictures/names";
import { isAudio } from "../data/speech/pair-files";
import { readRecordings } from "../data/speech/recordings";
import type { Settings } from "../run/settings-table";
import type { HeadlessOptions } from "../study/headless";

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

/** The files that the settings name. Each is opened once, however many runs read it. */
export function userFiles(settings: Settings, memoryLimit: number): NonNullable<HeadlessOptions["source"]> {
  const slots = Object.fromEntries(
    SLOTS.flatMap((slot) => (settings[slot] ? [[slot, basename(settings[slot])]] : [])),
  );
  const name = [slots.x, slots.y].filter(Boolean).join(" and ");
  let opened: ReturnType<typeof openFiles> | undefined;
  return {
    origin: { name, slots, files: [...new Set(Object.values(slots))] },
    tables: async (each) => (await (opened ??= openFiles(settings, memoryLimit)))(each),
  };
}

async function openFiles(
  settings: Settings,
  memoryLimit: number,
): Promise<(reading: Settings) => Promise<Tables>> {
  const { x, y } = settings;
  if (isAudio({ name: x }) || (await isFolder(x))) {
    const stray = (["x-test", "y-test", "metadata"] as const).find((slot) => settings[slot]);
    if (stray)
      throw new LabError(
        "bad-input",
        `--${stray} is for tables, and cannot be used with recordings or pictures.`,
      );
    const [first, second] = [await filesAt(x), y && resolve(y) !== resolve(x) ? await filesAt(y) : undefined];
    if (!first.some(isAudio) && first.some(isPicture)) {
      const folders = [first, second].flatMap((files, view) =>
        files ? { name: basename(resolve([x, y][view])), files } : [],
      );
      const read = new Map<number, Promise<Tables>>();
      return ({ "picture-size": side }) =>
        read.get(side) ?? read.set(side, readFolders(folders, side)).get(side)!;
    }
    const files = second ? [...first.filter(isAudio), ...second.filter((file) => !isAudio(file))] : first;
    const { tables } = await readRecordings(files);
    return async () => tables;
  }
  if (isAudio({ name: y }))
    throw new LabError("bad-input", "The audio is view 1. Give it with --x, and its tracks with --y.");
  const paths = [...new Set(SLOTS.map((slot) => settings[slot]).filter(Boolean))];
  const shortNamesDiffer = new Set(paths.map((path) => basename(path))).size === paths.length;
  const opened = await Promise.all(
    paths.map((path) => userFile(path, shortNamesDiffer ? basename(path) : path)),
  );
  const files: Files = Object.fromEntries(SLOTS.map((slot) => [slot, opened[paths.indexOf(settings[slot])]]));
  const reader = new TableReader(memoryLimit);
  return (reading) => reader.tables(files, reading);
}
