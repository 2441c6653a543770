import { readFile, readdir, stat } from "node:fs/promises";
import { basename, join, resolve, sep } from "node:path";
import { badInput } from "../common/errors";
import type { UserFile } from "../data/files/open-file";
import { type BySlot, SLOTS, type Slot } from "../data/slots";
import { type Source, type Sources, openSources, sourceOf } from "../data/sources/open-sources";
import { TableReader } from "../data/sources/table-reader";
import { nameOfFiles } from "../run/run-spec";

export async function userFile(path: string, name = basename(path)): Promise<UserFile> {
  const found = await stat(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw badInput(`${path} ${code === "ENOENT" ? "does not exist" : `cannot be opened (${code})`}.`);
  });
  if (found.isDirectory()) throw badInput(`${path} is a folder, not a file.`);
  async function arrayBuffer() {
    const { buffer, byteOffset, byteLength } = await readFile(path);
    return byteLength === buffer.byteLength ? buffer : buffer.slice(byteOffset, byteOffset + byteLength);
  }
  return { name, size: found.size, arrayBuffer };
}

const isFolder = async (path: string) => (await stat(path).catch(() => undefined))?.isDirectory();

/** A file, or all the files under a folder. */
async function sourceAt(path: string, name: string): Promise<Source> {
  if (!(await isFolder(path))) return sourceOf(await userFile(path, name));
  const files: UserFile[] = [];
  for (const inner of (await readdir(path, { recursive: true })).sort())
    if (!(await isFolder(join(path, inner))))
      files.push(await userFile(join(path, inner), inner.replaceAll(sep, "/")));
  return { name, files, isFolder: true };
}

/** A path that is named twice is opened once. Files are called by their own names, unless two have the same. */
export async function sourcesAt(paths: Partial<Record<Slot, string>>): Promise<Sources> {
  const slots = SLOTS.filter((slot) => paths[slot]);
  const distinct = [...new Set(slots.map((slot) => resolve(paths[slot]!)))];
  const namesDiffer = new Set(distinct.map((path) => basename(path))).size === distinct.length;
  const [opened, sources] = [new Map<string, Source>(), {} as Sources];
  for (const slot of slots) {
    const [path, whole] = [paths[slot]!, resolve(paths[slot]!)];
    opened.set(
      whole,
      (sources[slot] = opened.get(whole) ?? (await sourceAt(path, namesDiffer ? basename(whole) : path))),
    );
  }
  return sources;
}

export async function userFiles(paths: BySlot<string>, memoryLimit: number) {
  const sources = await sourcesAt(paths);
  const slots = Object.fromEntries(
    Object.keys(sources).map((slot) => [slot, basename(paths[slot as Slot]!)]),
  );
  const name = nameOfFiles(slots);
  return {
    origin: { name, slots, inFolders: sources.x?.isFolder, files: [...new Set(Object.values(slots))] },
    tables: openSources(sources, new TableReader(memoryLimit)).tables,
  };
}
