import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { LabError } from "../common/errors";
import type { UserFile } from "../data/files/open-file";
import { type Files, Library, type Tables } from "../data/own/library";
import { SLOTS } from "../data/own/options";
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

export async function readTables(settings: Settings): Promise<Tables> {
  const paths = [...new Set(SLOTS.map((slot) => settings[slot]).filter(Boolean))];
  const shortNamesDiffer = new Set(paths.map((path) => basename(path))).size === paths.length;
  const opened = await Promise.all(
    paths.map((path) => userFile(path, shortNamesDiffer ? basename(path) : path)),
  );
  const files: Files = Object.fromEntries(SLOTS.map((slot) => [slot, opened[paths.indexOf(settings[slot])]]));
  return new Library().tables(files, settings);
}
