/** What stands above the table in a text file, and says how to read it. Lines are blanked, so that the rest keep their numbers. */

import { type Diagnostic, warning } from "../../common/diagnostics";
import { counted } from "../../common/format";
import { arffAsCsv } from "../frozen/arff";
import { cutShort, type DataTable, refusal } from "./table";

export interface Body {
  text: string;
  declared?: DataTable["declared"];
  /** How many rows and columns the file says that it has, with its annotations and without its header. */
  size?: { rows: number; cols: number };
}

export function withoutPreamble(source: string, text: string, version: number): Body {
  const gct = version > 1 && /^#1\.([23])[\t,]*\n(\d+)[\t,](\d+)(?:[\t,](\d+)[\t,](\d+))?.*/.exec(text);
  if (gct) {
    const declared =
      gct[1] === "2" ? { rows: 0, cols: 2 } : { rows: Number(gct[5] ?? 0), cols: 1 + Number(gct[4] ?? 0) };
    const size = { rows: declared.rows + Number(gct[2]), cols: declared.cols + Number(gct[3]) };
    return { text: `\n${text.slice(gct[0].length)}`, declared, size };
  }
  return { text: (version === 2 && arffAsCsv(source, text)) || text };
}

/** It is no refusal, since people take rows out of a GCT file and leave its second line as it was. */
export function sizeWarnings(
  source: string,
  { declared, size }: Omit<Body, "text">,
  rows: number,
  cols: number,
): Diagnostic[] {
  if (!declared || !size || (size.rows === rows && size.cols === cols)) return [];
  const [stated, found] = [size, { rows, cols }].map((each) => ({
    rows: each.rows - declared.rows,
    columns: each.cols - declared.cols,
  }));
  const told = (each: typeof found) => `${counted(each.rows, "row")} of ${counted(each.columns, "sample")}`;
  return [
    warning(
      "declared-size",
      { source, declared: stated, found },
      `${source} declares ${told(stated)} on its second line, but has ${told(found)}. ${rows < size.rows ? "It may be cut short." : "Check that it is the file that you meant."}`,
    ),
  ];
}

const LINE_FEED = 10;

/**
 * The table in one of GEO's series matrices or data sets, and how many lines stand above it. Those hold free text,
 * with stray quotes, and can run to many megabytes, so they are passed over as bytes. Undefined for any other file.
 */
export function geoTable(
  source: string,
  bytes: Uint8Array,
): { bytes: Uint8Array; above: number } | undefined {
  const decoder = new TextDecoder();
  const opening = (at: number) => decoder.decode(bytes.subarray(at, at + 40));
  const after = (at: number) => bytes.indexOf(LINE_FEED, at) + 1 || bytes.length;
  if (!/^"?(!Series_|\^DATA(BASE|SET) =)/i.test(opening(0)) || after(0) === bytes.length) return undefined;
  let [start, above, text] = [0, 0, ""];
  for (; !/^"?!(series_matrix|dataset)_table_begin/i.test(text); start = after(start), above++) {
    if (start === bytes.length) {
      if (/^"?[!^#]/.test(text)) throw cutShort(source);
      // Someone has taken the marks out, so the table is found as in any other text.
      return undefined;
    }
    text = opening(start);
  }
  let [end, rows] = [start, 0];
  for (; !/^"?!\w+_table_end/i.test(opening(end)); end = after(end)) {
    if (end === bytes.length)
      throw refusal(source, "lacks the line that ends GEO's table, so it is cut short. Download it again.");
    if (after(end) - end > 2) rows++;
  }
  if (rows < 2)
    throw refusal(
      source,
      "is a GEO file whose table is empty, as is usual for sequencing studies. Their values are in the series' supplementary files.",
    );
  return { bytes: bytes.subarray(start, end), above };
}
