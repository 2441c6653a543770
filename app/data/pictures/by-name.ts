/** Pairs folders of pictures with each other, and with tables, by the pictures' file names. */
import { note, warning } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { joinedByAnd, listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import { mention, say } from "../../common/wording";
import { findColumns } from "../columns/column-lists";
import { idKey, idsOf } from "../columns/ids";
import { tableOfColumns, textAt, withRows, type DataTable } from "../files/table";
import type { DataOptions } from "../options";
import type { Slot } from "../slots";
import type { Tables } from "../sources/table-reader";

const withoutFolders = (path: string) => path.replace(/.*\//, "");

/** Every table gets the same rows in the same order, named as the pictures are. */
export function pairedByName(given: Tables, options: DataOptions): Tables {
  const entries = Object.entries(given) as [Slot, DataTable][];
  const folders = entries.flatMap(([, table]) => (table.rowNames ? table : []));
  // Subfolders that each count from 1 repeat their names, and then the whole path has to match.
  const byPath = folders.some(
    ({ rowNames }) => new Set(rowNames!.map(withoutFolders)).size < rowNames!.length,
  );
  const namesOf = ({ rowNames }: DataTable) => (byPath ? rowNames! : rowNames!.map(withoutFolders));
  const [first, ours] = [folders[0], namesOf(folders[0])];
  if (entries.length === 1) return given;

  const found = entries.map(([, table]) =>
    table.rowNames ? { names: namesOf(table), col: undefined } : namesIn(table, first, ours, options),
  );
  const repeated = found.flatMap(({ names }, index) =>
    grouped(names, String).flatMap((same) =>
      same.length > 1 && ours.includes(same[0]) ? { name: same[0], index } : [],
    ),
  );
  if (repeated.length > 0)
    throw badInput(
      `${entries[repeated[0].index][1].source} has the same name more than once, so it cannot be paired: ${listed(repeated.map(({ name }) => name))}.`,
    );

  const rowsOf = found.map(({ names }) => new Map(names.map((name, row) => [name, row])));
  const isInAll = (name: string) => rowsOf.every((rows) => rows.has(name));
  const shared = [...ours.keys()].filter((row) => isInAll(ours[row]));
  if (shared.length === 0) {
    const others = entries.flatMap(([, { source }]) => (source === first.source ? [] : source));
    throw badInput(
      `No picture of ${first.source} has the name of one in ${joinedByAnd(others)}. They have ${joinedByAnd(found.map(({ names }) => listed(names, 2)))}.`,
    );
  }
  // The details may well describe more samples than there are pictures.
  const alone = [
    ...new Set(found.flatMap(({ names }, index) => (entries[index][0] === "metadata" ? [] : names))),
  ].filter((name) => !isInAll(name));
  const unpaired =
    alone.length > 0
      ? [
          warning(
            "unpaired-files",
            { files: alone },
            `Left out, for having no partner of the same name: ${listed(alone)}.`,
          ),
        ]
      : [];

  const rowNames = shared.map((row) => first.rowNames![row]);
  return Object.fromEntries(
    entries.map(([slot, table], index) => {
      const [{ col }, rows] = [found[index], shared.map((row) => rowsOf[index].get(ours[row])!)];
      const joined =
        col === undefined
          ? []
          : [
              note(
                "joined-by-name",
                { source: table.source, column: table.names[col] },
                `${table.source} is paired with the pictures by the file names in its column ${listed([table.names[col]])}.`,
              ),
            ];
      const kept =
        rows.length === table.rows && rows.every((row, place) => row === place)
          ? table
          : withRows(table, rows);
      const skipped = col === undefined ? table.skipped : new Set([...(table.skipped ?? []), col]);
      return [
        slot,
        {
          ...kept,
          gaps: undefined,
          rowNames,
          skipped,
          diagnostics: [...table.diagnostics, ...joined, ...(table === first ? unpaired : [])],
        },
      ];
    }),
  );
}

/** Each row's picture, from the column that names the most. A cell may have folders before the name, and the ending after it. */
function namesIn(table: DataTable, folder: DataTable, pictures: string[], options: DataOptions) {
  const keyOf = (name: string) => idKey(name.normalize(), options["id-match"]);
  const known = new Map(pictures.map((name) => [keyOf(name), name]));
  function pictureIn(cell = ""): string {
    const parts = cell.replace(/\.(png|jpe?g)$/i, "").split(/[/\\]/);
    return parts.map((_, from) => known.get(keyOf(parts.slice(from).join("/")))).find(Boolean) ?? cell;
  }
  const asked = options["id-column"] ? findColumns(table, options["id-column"]) : [];
  const columns = (
    asked.length > 0
      ? asked
      : [...table.names.keys()].filter((col) => col === 0 || table.texts.has(col) || col < MOST_SEARCHED)
  ).map((col) => {
    const names = idsOf(table, col).map((cell) => pictureIn(cell));
    return { col, names, count: new Set(names.filter((name) => known.has(keyOf(name)))).size };
  });
  const [best, next] = columns.sort((a, b) => b.count - a.count);
  if (2 * best.count < Math.min(table.rows, pictures.length))
    throw badInput(
      say`No column of ${table.source} holds the file names of ${folder.source}, such as ${listed(pictures, 2)}. Add one. If the names differ only in case or leading zeros, ${mention("id-match", "set")} to loose.`,
    );
  if (next?.count === best.count && next.names.join() !== best.names.join())
    throw badInput(
      say`In ${table.source}, both ${listed([table.names[best.col], table.names[next.col]])} could name the pictures. Say which with ${mention("id-column")}.`,
    );
  return best;
}

/** Columns of plain numbers are searched for names only this far from the left. */
const MOST_SEARCHED = 20;

/** If the pictures lie in several subfolders, those become a column of the sample details, and the label. */
export function withFolderLabels(tables: Tables): Tables {
  const [{ x, metadata }, said] = [tables, "Each picture's subfolder is its label."];
  const labels = x!.rowNames!.map((path) => path.replace(/\/?[^/]*$/, ""));
  if (new Set(labels).size < 2) return tables;
  const columns =
    metadata?.names.map((name, col): [string, (string | undefined)[]] => [
      name,
      labels.map((_, row) => textAt(metadata, row, col)),
    ]) ?? [];
  const { values, texts, names, cols, ...plain } = tableOfColumns("The subfolders", [
    ...columns,
    ["folder", labels],
  ]);
  const diagnostics = [...(metadata?.diagnostics ?? []), note("folder-labels", {}, said)];
  return {
    ...tables,
    metadata: {
      ...plain,
      ...metadata,
      values,
      texts,
      names,
      cols,
      spelling: undefined,
      labelCol: cols - 1,
      diagnostics,
    },
  };
}
