/** What dropped pictures, and any tables beside them, are for. */
import { MOST_VIEWS } from "../../common/views";
import { idsOf } from "../../data/columns/ids";
import type { UserFile } from "../../data/files/open-file";
import { columnKinds } from "../../data/files/table";
import type { Guess, Reason } from "../../data/options";
import {
  ALL_PICTURES,
  baseOf,
  filesUnder,
  folderLayout,
  foldersOf,
  isHidden,
  isPicture,
  shareNames,
} from "../../data/pictures/names";
import { inViewSlots, type BySlot } from "../../data/slots";
import { sourceOf, type Sources } from "../../data/sources/open-sources";
import { TableReader, type Tables } from "../../data/sources/table-reader";
import { evenlySpaced } from "../../data/views";
import type { PixelGrid } from "../../math/patches";
import { resolveSettings } from "../../run/choices";

/** A table with this many columns of numbers, or more, is guessed to be a view. */
const FEWEST_FEATURES = 3;

const GLIMPSED = 12;

export interface PictureReview {
  /** A few of each view's pictures, as they will be used, from 0 to 255. A view that is a table has none. */
  views: ((PixelGrid & { samples: Uint8ClampedArray[] }) | undefined)[];
  /** As `foldersOf` gives them. */
  parent: string;
  folders: string[];
}

/** A slot names a file, or a folder of pictures. */
export function pictureSources(files: UserFile[], slots: BySlot<string>): Sources {
  const tables = Object.values(slots);
  const sourceFor = (name: string) => {
    const file = files.find((each) => each.name === name);
    // A file that lies beside the folders is listed as not used, with a way to use it.
    const inside = filesUnder(files, name).filter(
      (each) => isPicture(each) || (each.name.includes("/") && !tables.includes(each.name)),
    );
    return file ? sourceOf(file) : { name, files: inside, isFolder: true };
  };
  return Object.fromEntries(
    Object.entries(slots).flatMap(([slot, name]) => (name ? [[slot, sourceFor(name)]] : [])),
  );
}

/** Folders that were dropped side by side, and whose pictures share their names, are views. Any others are classes. */
export async function guessPictureLayout(
  files: UserFile[],
  reader: TableReader,
): Promise<Guess & { slots: BySlot<string> }> {
  const { parent, folders } = foldersOf(files);
  const asViews =
    parent === ALL_PICTURES &&
    folders.length > 1 &&
    folders.length <= MOST_VIEWS &&
    shareNames(files, folders);
  const { slots, choices } = folderLayout(asViews ? folders : [parent]);
  const reasons: Reason[] = [];
  const options = resolveSettings({ dataset: "own" });
  const names = new Set(files.filter(isPicture).map(baseOf));
  for (const file of files.filter((each) => !isPicture(each) && !isHidden(each)).slice(0, MOST_VIEWS)) {
    const table = await reader.table("metadata", file, options).catch(() => undefined);
    const namesPictures = (col: number) =>
      2 * idsOf(table!, col).filter((name = "") => names.has(baseOf({ name }))).length >=
      Math.min(names.size, table!.rows);
    if (!table || ![0, ...table.texts.keys()].some(namesPictures)) continue;
    const isView =
      !slots.y && columnKinds(table).filter((kind) => kind === "numbers").length >= FEWEST_FEATURES;
    if (!isView && slots.metadata) continue;
    slots[isView ? "y" : "metadata"] = file.name;
    reasons.push({
      text: `${file.name} names the pictures, and ${isView ? "has several columns of numbers, so it is view 2" : "is taken for their details"}.`,
    });
  }
  return { slots, choices, reasons };
}

export function reviewOfPictures(files: UserFile[], tables: Tables): PictureReview {
  const views = inViewSlots(tables).map(({ rows, cols, image, values }) => {
    if (!image?.white) return undefined;
    const sampleAt = (row: number) =>
      Uint8ClampedArray.from(
        values.subarray(row * cols, (row + 1) * cols),
        (value) => (255 * value) / image.white!,
      );
    return { ...image, samples: evenlySpaced(rows, GLIMPSED).map(sampleAt) };
  });
  return { views, ...foldersOf(files) };
}
