import readXlsxFile from "read-excel-file/universal";
import { note } from "../../common/diagnostics";
import { differencesOf } from "../frozen/differences";
import { zipEntry } from "./archives";
import { partSource } from "./arrays";
import { Grid } from "./grid";
import { tableOf } from "./grid-table";
import { guessDecimalMark } from "./numbers";
import { cutShort, type DataTable, type Part } from "./table";

export async function xlsxParts(file: string, bytes: Uint8Array): Promise<Part[]> {
  const sheets = await readXlsxFile(new Blob([bytes as Uint8Array<ArrayBuffer>])).catch(() => {
    throw cutShort(file);
  });
  const extras = extrasOf(file, bytes);
  return sheets
    .filter(({ data }) => data.length > 0)
    .map(({ sheet, data }) => ({
      name: sheet,
      onlyWords: data.every((cells) => cells.every((cell) => Number.isNaN(parseFloat(String(cell))))),
      read(options) {
        const { decimal, version } = options;
        const early = differencesOf(version).guessesLittle;
        const source = partSource(file, sheet);
        const rows = data.map((cells) => cells.map((cell) => plainCell(cell, early)));
        // Numbers are often stored as text.
        const words = rows
          .slice(0, 200)
          .map((cells) => cells.map((cell) => (typeof cell === "string" ? cell : "")));
        const mark = decimal === "auto" ? guessDecimalMark(source, words, "") : decimal;
        function table(): DataTable {
          const grid = new Grid(source, mark, version);
          rows.forEach((cells, index) => grid.add(cells, index + 1));
          return tableOf(grid, options);
        }
        const merged = early ? [] : (extras.get(sheet)?.merges ?? []);
        // A title or a heading that spans columns is said once. Under the header, such a cell is the value of each.
        for (const range of merged) fill(rows, { ...range, right: range.left });
        let result = table();
        const inBody = merged.filter(
          ({ top, left, right }) => right > left && result.lines!.includes(top + 1),
        );
        for (const range of inBody) fill(rows, range);
        if (inBody.length > 0) result = table();
        if (merged.some(({ bottom }) => result.lines!.includes(bottom + 1)))
          result.diagnostics.push(
            note(
              "merged-cells",
              { source },
              `${source}: each merged cell gives its value to all the cells that it covers.`,
            ),
          );
        return { ...result, hidden: extras.get(sheet)?.hidden };
      },
    }));
}

/** Counted from 0, with both ends. */
interface Merge {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

function fill(rows: (string | number)[][], { top, bottom, left, right }: Merge): void {
  for (const cells of rows.slice(top, bottom + 1)) cells.fill(rows[top][left] ?? "", left, right + 1);
}

/** Merged cells, and hidden rows and columns, by the sheet's name. The library that reads the cells does not give these. */
function extrasOf(
  file: string,
  bytes: Uint8Array,
): Map<string, Pick<DataTable, "hidden"> & { merges: Merge[] }> {
  const text = (path: string) => new TextDecoder().decode(zipEntry(file, bytes, path));
  const tags = (xml: string, name: string) => xml.match(new RegExp(`<(\\w+:)?${name}\\s[^>]*>`, "g")) ?? [];
  const attribute = (tag = "", name: string) => new RegExp(`[\\s:]${name}="([^"]*)"`).exec(tag)?.[1] ?? "";
  const column = (letters: string) =>
    [...letters].reduce((number, letter) => 26 * number + parseInt(letter, 36) - 9, 0) - 1;
  const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
  const links = tags(text("xl/_rels/workbook.xml.rels"), "Relationship");
  return new Map(
    tags(text("xl/workbook.xml"), "sheet").map((sheet) => {
      const link = links.find((each) => attribute(each, "Id") === attribute(sheet, "id"));
      const target = attribute(link, "Target");
      const xml = text(target.startsWith("/") ? target.slice(1) : `xl/${target}`);
      const merges = Array.from(
        xml.matchAll(/mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"/g),
        ([, left, top, right, bottom]) => ({
          top: +top - 1,
          bottom: +bottom - 1,
          left: column(left),
          right: column(right),
        }),
      );
      const [rows, cols] = ["row", "col"].map((name) =>
        tags(xml, name).filter((tag) => /^(1|true)$/.test(attribute(tag, "hidden"))),
      );
      const span = (from: number, to: number) =>
        Array.from({ length: to - from + 1 }, (_, index) => from + index);
      const hidden = {
        lines: rows.map((tag) => +attribute(tag, "r")),
        columns: cols.flatMap((tag) =>
          span(+attribute(tag, "min"), Math.min(+attribute(tag, "max"), 2 ** 14)),
        ),
      };
      return [
        attribute(sheet, "name").replace(/&(\w+);/g, (whole, name) => entities[name] ?? whole),
        { merges, hidden },
      ];
    }),
  );
}

function plainCell(cell: unknown, early = false): string | number {
  if (cell instanceof Date && early) return cell.toISOString().replace("T00:00:00.000Z", "");
  // Excel counts in days, so a time comes back a millisecond short as often as not.
  if (cell instanceof Date)
    return new Date(1000 * Math.round(cell.getTime() / 1000))
      .toISOString()
      .slice(0, 19)
      .replace("T", " ")
      .replace(" 00:00:00", "");
  return typeof cell === "number" ? cell : String(cell ?? "");
}
