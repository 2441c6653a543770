/** Between grey and colour. A colour picture has each pixel's red, green and blue side by side. */
import { arrayTable } from "../files/arrays";
import { numbersLike, type DataTable } from "../files/table";
import { differencesOf } from "../frozen/differences";
import type { DataOptions } from "../options";

export function greyOf(values: ArrayLike<number>, at: number): number {
  return 0.299 * values[at] + 0.587 * values[at + 1] + 0.114 * values[at + 2];
}

/** Compression can leave a grey pixel's channels up to `slack` apart. */
export function hasColour(values: ArrayLike<number>, slack = 0): boolean {
  for (let at = 0; at < values.length; at += 3)
    if (Math.abs(values[at] - values[at + 1]) > slack || Math.abs(values[at + 2] - values[at + 1]) > slack)
      return true;
  return false;
}

/** An array of pictures, in colour or grey as the options say. Any other table is left as it is. */
export function withColour(
  table: DataTable,
  options: Pick<DataOptions, "colour" | "data-version">,
): DataTable {
  const [{ image, values, rows, source, diagnostics }, { colour }] = [table, options];
  if (!image || (colour === "auto" && differencesOf(options["data-version"]).plainPictures)) return table;
  const toGrey = image.channels === 3 && (colour === "no" || (colour === "auto" && !hasColour(values)));
  if (!toGrey && !(image.channels === 1 && colour === "yes")) return table;
  const out = numbersLike(values, toGrey ? values.length / 3 : 3 * values.length);
  // Whole numbers are stored by cutting off the fraction.
  const half = out instanceof Uint8Array ? 0.5 : 0;
  for (let i = 0; i < out.length; i++)
    out[i] = toGrey ? greyOf(values, 3 * i) + half : values[Math.floor(i / 3)];
  return { ...arrayTable(source, [rows, image.height, image.width, toGrey ? 1 : 3], out), diagnostics };
}
