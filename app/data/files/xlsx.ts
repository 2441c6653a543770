import readXlsxFile from "read-excel-file/universal";
import { partSource } from "./arrays";
import { Grid } from "./grid";
import { tableOf } from "./grid-table";
import { guessDecimalMark } from "./numbers";
import { type Part, cutShort } from "./table";

export async function xlsxParts(file: string, bytes: Uint8Array): Promise<Part[]> {
  const sheets = await readXlsxFile(new Blob([bytes as Uint8Array<ArrayBuffer>])).catch(() => {
    throw cutShort(file);
  });
  return sheets
    .filter(({ data }) => data.length > 0)
    .map(({ sheet, data }) => ({
      name: sheet,
      onlyWords: data.every((cells) => cells.every((cell) => Number.isNaN(parseFloat(String(cell))))),
      read({ header, decimal }) {
        const source = partSource(file, sheet);
        const rows = data.map((cells) => cells.map(plainCell));
        // Numbers are often stored as text.
        const words = rows
          .slice(0, 200)
          .map((cells) => cells.map((cell) => (typeof cell === "string" ? cell : "")));
        const grid = new Grid(source, decimal === "auto" ? guessDecimalMark(source, words, "") : decimal);
        rows.forEach((cells, index) => grid.add(cells, index + 1));
        return tableOf(grid, header);
      },
    }));
}

function plainCell(cell: unknown): string | number {
  if (cell instanceof Date) return cell.toISOString().replace("T00:00:00.000Z", "");
  return typeof cell === "number" ? cell : String(cell ?? "");
}
