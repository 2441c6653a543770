/** Which files are pictures, and what their paths say. This much loads with the page, and the decoders only when needed. */

import { grouped } from "../../common/grouped";

export function isPicture({ name }: { name: string }): boolean {
  return /\.(png|jpe?g)$/i.test(name) && !/(^|\/)\./.test(name);
}

/** A figure or two beside some tables does not make a folder of pictures. */
export function arePictures(files: { name: string }[]): boolean {
  const count = files.filter(isPicture).length;
  return count >= 4 && count > files.length / 2;
}

/** Its path within its folder, with no ending. */
export const stemOf = ({ name }: { name: string }) => name.replace(/\.\w+$/, "");
export const baseOf = (file: { name: string }) => stemOf(file).replace(/.*\//, "");

/** Dropped files carry their folder's name. Two folders whose pictures mostly share their names are two views. */
export function foldersOf<File extends { name: string }>(files: File[]): { name: string; files: File[] }[] {
  const pictures = files.filter(isPicture);
  const tops = grouped(pictures, ({ name }) => (name.includes("/") ? name.split("/")[0] : "")).map(
    (inFolder) => ({
      name: inFolder[0].name.includes("/") ? inFolder[0].name.split("/")[0] : ".",
      files: inFolder,
    }),
  );
  const names = tops.map(({ files }) => new Set(files.map(baseOf)));
  const paired =
    tops.length === 2 &&
    2 * [...names[0]].filter((name) => names[1].has(name)).length > Math.min(names[0].size, names[1].size);
  return tops.length === 1 || paired
    ? tops.sort((a, b) => a.name.localeCompare(b.name, "en"))
    : [{ name: ".", files: pictures }];
}
