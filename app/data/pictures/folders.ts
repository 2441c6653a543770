/** Folders of pictures as tables. One folder is later cut into halves, and several are paired by their pictures' names. */

import { type Diagnostic, note, warning } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { counted, joinedByAnd, listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import { type Views, mapInTurn } from "../../common/views";
import { arrayTable, wordsTable } from "../files/arrays";
import type { UserFile } from "../files/open-file";
import { type DataTable, checkCells } from "../files/table";
import { VIEW_SLOTS } from "../slots";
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

/** For each folder, its rows of the names that all the folders have. */
function matchedRows(
  names: Views<string[]>,
  sources: Views<string>,
  diagnostics: Diagnostic[],
): Views<number[]> {
  const repeated = names.flatMap((each) => grouped(each, String).flatMap((same) => same.slice(1)));
  if (repeated.length > 0)
    throw badInput(
      `Several pictures in one folder have the same name, so they cannot be paired: ${listed(repeated)}.`,
    );
  const rowsOf = names.map((each) => new Map(each.map((name, row) => [name, row])));
  const isInAll = (name: string) => rowsOf.every((rows) => rows.has(name));
  const shared = names[0].filter(isInAll);
  if (shared.length === 0)
    throw badInput(
      `No picture of ${sources[0]} has the name of one in ${joinedByAnd(sources.slice(1))}. They have ${joinedByAnd(names.map((each) => listed(each, 2)))}.`,
    );
  const alone = [...new Set(names.flat())].filter((name) => !isInAll(name));
  if (alone.length > 0)
    diagnostics.push(
      warning(
        "unpaired-files",
        { files: alone },
        `Left out, for having no partner of the same name: ${listed(alone)}.`,
      ),
    );
  return rowsOf.map((rows) => shared.map((name) => rows.get(name)!));
}

export async function readFolders(
  folders: { name: string; files: UserFile[] }[],
  side: number,
  onProgress?: Progress,
): Promise<Tables> {
  const sources = folders.map(({ name }) => (name === "." ? "The pictures" : name));
  const all = await mapInTurn(folders, ({ files }) => readAll(files, side, onProgress));
  const allPaths = all.map(({ read }) => pathsOf(read));
  const bases = all.map(({ read }) => read.map(({ file }) => baseOf(file)));
  // Subfolders that each count from 1 repeat their names, and then the whole path has to match.
  const names = bases.every((each) => new Set(each).size === each.length) ? bases : allPaths;
  const matched = all.length > 1 ? matchedRows(names, sources, all[1].diagnostics) : [[...names[0].keys()]];
  const tables: Tables = Object.fromEntries(
    all.map(({ read, diagnostics }, view) => {
      const picked = <T>(items: T[]) => matched[view].map((row) => items[row]);
      return [
        VIEW_SLOTS[view],
        tableOfPictures(sources[view], picked(read), picked(allPaths[view]), side, diagnostics),
      ];
    }),
  );
  const labels = matched[0].map((row) => allPaths[0][row].replace(/\/?[^/]*$/, ""));
  if (new Set(labels).size > 1)
    tables.metadata = {
      ...wordsTable("The subfolders", labels),
      names: ["folder"],
      labelCol: 0,
      diagnostics: [note("folder-labels", {}, "Each picture's subfolder is its label.")],
    };
  return tables;
}
