/** Folders of pictures as tables. One folder is later cut into halves, and two are paired by their pictures' names. */

import { type Diagnostic, note, warning } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { counted, listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import { arrayTable, wordsTable } from "../files/arrays";
import type { UserFile } from "../files/open-file";
import { checkCells, type DataTable } from "../files/table";
import type { Tables } from "../sources/table-reader";
import { greySquare } from "./decode";
import { baseOf, isPicture, stemOf } from "./names";

type Progress = (name: string, share: number) => void;

interface Read {
  file: UserFile;
  pixels: Uint8Array;
}

async function readAll(
  given: UserFile[],
  side: number,
  onProgress?: Progress,
): Promise<{ read: Read[]; diagnostics: Diagnostic[] }> {
  // By code unit, so that the order, and with it the split, is the same in every locale.
  const files = given.filter(isPicture).sort((a, b) => (a.name < b.name ? -1 : 1));
  checkCells(`${counted(files.length, "picture")} of ${side} × ${side}`, files.length * side * side);
  const [read, damaged]: [Read[], string[]] = [[], []];
  for (const [index, file] of files.entries()) {
    if (index % 25 === 0) onProgress?.(file.name, index / files.length);
    try {
      read.push({ file, pixels: greySquare(new Uint8Array(await file.arrayBuffer()), side) });
    } catch {
      damaged.push(file.name);
    }
  }
  if (read.length === 0)
    throw badInput(
      `No picture could be read as PNG or JPEG${damaged.length > 0 ? `: ${listed(damaged)}` : ""}.`,
    );
  const said = `Left out, as damaged or too large: ${listed(damaged, 20)}.`;
  return {
    read,
    diagnostics: damaged.length > 0 ? [warning("damaged-files", { files: damaged }, said)] : [],
  };
}

/** The paths without the folders that all of them share. */
function pathsOf(read: Read[]): string[] {
  let paths = read.map(({ file }) => stemOf(file));
  for (let top; (top = /^[^/]*\//.exec(paths[0])?.[0]) && paths.every((path) => path.startsWith(top!));)
    paths = paths.map((path) => path.slice(top!.length));
  return paths;
}

function tableOfPictures(
  source: string,
  read: Read[],
  rowNames: string[],
  side: number,
  found: Diagnostic[],
): DataTable {
  const values = new Uint8Array(read.length * side * side);
  read.forEach(({ pixels }, row) => values.set(pixels, row * side * side));
  const said = `${source}: each picture is made grey, and scaled to ${side} × ${side} pixels.`;
  const diagnostics = [note("pictures-scaled", { source, side }, said), ...found];
  return { ...arrayTable(source, [read.length, side, side], values), rowNames, diagnostics };
}

export async function readFolders(
  folders: { name: string; files: UserFile[] }[],
  side: number,
  onProgress?: Progress,
): Promise<Tables> {
  const sources = folders.map(({ name }) => (name === "." ? "The pictures" : name));
  const first = await readAll(folders[0].files, side, onProgress);
  const paths = pathsOf(first.read);
  let rows = [...paths.keys()];
  const tables: Tables = {};
  if (folders.length > 1) {
    const second = await readAll(folders[1].files, side, onProgress);
    const theirPaths = pathsOf(second.read);
    const bases = [first, second].map(({ read }) => read.map(({ file }) => baseOf(file)));
    // Subfolders that each count from 1 repeat their names, and then the whole path has to match.
    const [ours, theirs] = bases.every((names) => new Set(names).size === names.length)
      ? bases
      : [paths, theirPaths];
    const repeated = [ours, theirs].flatMap((names) =>
      grouped(names, String).flatMap((same) => same.slice(1)),
    );
    if (repeated.length > 0)
      throw badInput(
        `Several pictures in one folder have the same name, so they cannot be paired: ${listed(repeated)}.`,
      );
    const partners = new Map(theirs.map((name, row) => [name, row]));
    rows = rows.filter((row) => partners.has(ours[row]));
    if (rows.length === 0)
      throw badInput(
        `No picture of ${sources[0]} has the name of one in ${sources[1]}. They have ${listed(ours, 2)} and ${listed(theirs, 2)}.`,
      );
    const paired = new Set(rows.map((row) => ours[row]));
    const alone = [...ours, ...theirs].filter((name) => !paired.has(name));
    if (alone.length > 0)
      second.diagnostics.push(
        warning(
          "unpaired-files",
          { files: alone },
          `Left out, for having no partner of the same name: ${listed(alone)}.`,
        ),
      );
    const others = rows.map((row) => partners.get(ours[row])!);
    tables.y = tableOfPictures(
      sources[1],
      others.map((row) => second.read[row]),
      others.map((row) => theirPaths[row]),
      side,
      second.diagnostics,
    );
  }
  tables.x = tableOfPictures(
    sources[0],
    rows.map((row) => first.read[row]),
    rows.map((row) => paths[row]),
    side,
    first.diagnostics,
  );
  const labels = rows.map((row) => paths[row].replace(/\/?[^/]*$/, ""));
  if (new Set(labels).size > 1)
    tables.metadata = {
      ...wordsTable("The subfolders", labels),
      names: ["folder"],
      labelCol: 0,
      diagnostics: [note("folder-labels", {}, "Each picture's subfolder is its label.")],
    };
  return tables;
}
