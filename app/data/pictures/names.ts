/** Which files are pictures, and what their paths say. This much loads with the page, and the decoders only when needed. */

import { NAMED_VIEWS } from "../named-views";
import { VIEW_SLOTS, type BySlot } from "../slots";

export const isHidden = ({ name }: { name: string }) => /(^|\/)(\.|Thumbs\.db$|desktop\.ini$)/i.test(name);

export function isPicture(file: { name: string }): boolean {
  return /\.(png|jpe?g)$/i.test(file.name) && !isHidden(file);
}

/** In the page, the name of the folder that holds everything that was dropped. */
export const ALL_PICTURES = ".";

/** A figure or two beside some tables does not make a folder of pictures. */
export function arePictures(files: { name: string }[]): boolean {
  const count = files.filter(isPicture).length;
  return count >= 4 && count > files.length / 2;
}

/** Its path within its folder, with no ending. */
export const stemOf = ({ name }: { name: string }) => name.replace(/\.\w+$/, "");
export const baseOf = (file: { name: string }) => stemOf(file).replace(/.*\//, "");

export function withoutSharedFolders(given: string[]): string[] {
  let paths = given;
  for (let top; (top = /^[^/]*\//.exec(paths[0])?.[0]) && paths.every((path) => path.startsWith(top!));)
    paths = paths.map((path) => path.slice(top!.length));
  return paths;
}

/** The folders in which the pictures part ways, or else the one that holds them all. Dropped files are named by their paths. */
export function foldersOf(files: { name: string }[]): { parent: string; folders: string[] } {
  const paths = files.filter(isPicture).map(({ name }) => name);
  const inner = withoutSharedFolders(paths);
  const shared = paths[0].slice(0, paths[0].length - inner[0].length);
  const folders = inner.every((path) => path.includes("/"))
    ? [...new Set(inner.map((path) => shared + path.split("/")[0]))]
    : [];
  return {
    parent: shared.split("/")[0] || ALL_PICTURES,
    folders: folders.sort((a, b) => a.localeCompare(b, "en")),
  };
}

export function filesUnder<File extends { name: string }>(files: File[], folder: string): File[] {
  return files.filter(({ name }) => folder === ALL_PICTURES || name.startsWith(`${folder}/`));
}

/** Whether most of the pictures in the smallest of these folders have a namesake in each of the others. */
export function shareNames(files: { name: string }[], folders: string[]): boolean {
  const names = folders.map((folder) => new Set(filesUnder(files, folder).filter(isPicture).map(baseOf)));
  const shared = [...names[0]].filter((name) => names.every((each) => each.has(name)));
  return 2 * shared.length > Math.min(...names.map(({ size }) => size));
}

/** The slots and the names of views that are these folders. Empty text empties a slot, or unsets the names. */
export function folderLayout(folders: string[]): { slots: BySlot<string>; choices: { view: string } } {
  const views =
    folders.length > 2 ? folders.map((folder) => ({ name: folder.replace(/.*\//, ""), part: "" })) : [];
  return {
    slots: Object.fromEntries(VIEW_SLOTS.map((slot, view) => [slot, folders[view] ?? ""])),
    choices: { view: NAMED_VIEWS.format(views) },
  };
}
