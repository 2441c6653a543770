/** A folder of pictures as a table, with a row for each picture. */
import { note, warning } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { counted, listed } from "../../common/format";
import { arrayTable } from "../files/arrays";
import type { UserFile } from "../files/open-file";
import { checkCells, type DataTable, type Numbers } from "../files/table";
import { differencesOf } from "../frozen/differences";
import type { DataOptions } from "../options";
import { hasColour } from "./colour";
import { squareOf, type Square } from "./decode";
import { ALL_PICTURES, isHidden, isPicture, stemOf, withoutSharedFolders } from "./names";

type Progress = (name: string, share: number) => void;

export type PictureOptions = Pick<DataOptions, "picture-size" | "colour" | "data-version">;

/** A JPEG of a grey picture can hold channels this far apart. */
const GREY_SLACK = 2;

/** Its rows are named by their files' paths. Files that are no pictures are named as left out, unless they are `usedElsewhere`. */
export async function readFolder(
  folder: { name: string; files: UserFile[] },
  options: PictureOptions,
  usedElsewhere: string[],
  onProgress?: Progress,
): Promise<DataTable> {
  const [side, { plainPictures }] = [options["picture-size"], differencesOf(options["data-version"])];
  // By code unit, so that the order, and with it the split, is the same in every locale.
  const files = folder.files.filter(isPicture).sort((a, b) => (a.name < b.name ? -1 : 1));
  const others = folder.files
    .filter(
      (file) => !isPicture(file) && !isHidden(file) && !usedElsewhere.includes(file.name.replace(/.*\//, "")),
    )
    .map(({ name }) => name);
  const checkSize = (channels: number) =>
    checkCells(
      `${counted(files.length, "picture")} of ${side} × ${side}`,
      files.length * side * side * channels,
    );
  checkSize(1);

  const [read, damaged]: [(Square & { name: string })[], string[]] = [[], []];
  for (const [index, file] of files.entries()) {
    if (index % 25 === 0) onProgress?.(file.name, index / files.length);
    try {
      read.push({
        name: file.name,
        ...squareOf(new Uint8Array(await file.arrayBuffer()), side, !plainPictures),
      });
    } catch {
      damaged.push(file.name);
    }
  }
  const source = folder.name === ALL_PICTURES ? "The pictures" : folder.name;
  if (read.length === 0)
    throw badInput(
      `${source}: no file could be read as a PNG or JPEG picture${damaged.length + others.length > 0 ? `: ${listed([...damaged, ...others])}` : ""}.`,
    );

  const coloured =
    options.colour === "auto"
      ? !plainPictures && read.some(({ colour }) => hasColour(colour, GREY_SLACK))
      : options.colour === "yes";
  const [squares, channels] = [read.map(({ colour, grey }) => (coloured ? colour : grey)), coloured ? 3 : 1];
  checkSize(channels);
  const isDeep = squares.some((square) => square instanceof Float32Array);
  const values = new (isDeep ? Float32Array : Uint8Array)(squares.length * squares[0].length);
  squares.forEach((square, row) => values.set(square, row * square.length));

  const diagnostics = [
    note(
      "pictures-scaled",
      { source, side, channels },
      `${source}: each picture is scaled to ${side} × ${side} pixels, in ${coloured ? "colour" : "grey"}.`,
    ),
  ];
  if (damaged.length > 0)
    diagnostics.push(
      warning(
        "damaged-files",
        { files: damaged },
        `Left out, as damaged or too large: ${listed(damaged, 20)}.`,
      ),
    );
  if (others.length > 0)
    diagnostics.push(
      warning("other-files", { files: others }, `Left out, as neither PNG nor JPEG: ${listed(others, 20)}.`),
    );
  const table = arrayTable(source, [read.length, side, side, channels], values);
  return {
    ...table,
    image: { ...table.image!, white: isDeep ? whiteOf(values) : 255 },
    rowNames: withoutSharedFolders(read.map(stemOf)),
    diagnostics,
  };
}

/** Cameras often fill only 10, 12 or 14 of a file's 16 bits. */
function whiteOf(values: Numbers): number {
  let brightest = 0;
  for (let i = 0; i < values.length; i++) brightest = Math.max(brightest, values[i]);
  const bits = Math.max(8, Math.ceil(Math.log2(Math.round(257 * brightest) + 1)));
  return (2 ** bits - 1) / 257;
}
