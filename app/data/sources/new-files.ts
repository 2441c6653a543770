/** Reads new files for a saved model. How the run's own files lay is no part of the model, so each is read as it fits. */
import { note } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { listed } from "../../common/format";
import type { Views } from "../../common/views";
import { idsOf } from "../columns/ids";
import { withMissing } from "../columns/missing-values";
import { shapeOfName } from "../files/annotations";
import { listItems } from "../files/positions";
import { isNameless, withRows, type DataTable } from "../files/table";
import { partFor, type DataOptions } from "../options";
import { isPicture } from "../pictures/names";
import { columnsFor, type NewTables } from "../preprocessing/new-rows";
import type { Preprocessor } from "../preprocessing/preprocessor";
import { TABLE_NAMES, viewIn, type TableName } from "../slots";
import { kindOf, type Source, type Sources } from "./open-sources";
import { asView, TableReader } from "./table-reader";

/** `asked` holds the ways of reading that the user names now, which are not second-guessed. */
export async function readNewTables(
  sources: Sources,
  preprocessors: Views<Preprocessor>,
  saved: DataOptions,
  asked: Partial<DataOptions>,
): Promise<NewTables> {
  const [reader, tables] = [new TableReader(), {} as NewTables];
  for (const slot of TABLE_NAMES) {
    const [source, preprocessor] = [sources[slot], preprocessors[viewIn(slot)] as Preprocessor | undefined];
    if (!source) continue;
    if (preprocessor && preprocessors[0].recordings)
      tables[slot] = await (await import("../speech/one-view")).oneViewOf(source.files, viewIn(slot));
    else if (kindOf(source) === "pictures" || isPicture(source))
      tables[slot] = asView(await picturesFor(source, preprocessor, saved), slot, saved);
    else if (source.isFolder)
      throw badInput("This run was trained on tables, so it takes a file, and not a folder.");
    else tables[slot] = await fittingTable(reader, source, slot, preprocessor, saved, asked);
  }
  const beside = Object.values(tables).map(({ rowNames }) => Boolean(rowNames));
  return new Set(beside).size > 1
    ? (await import("../pictures/by-name")).pairedByName(tables, saved)
    : tables;
}

/** In colour only if the run's own were. */
async function picturesFor(
  source: Source,
  preprocessor: Preprocessor | undefined,
  saved: DataOptions,
): Promise<DataTable> {
  const colour = preprocessor?.tableCols === 3 * saved["picture-size"] ** 2 ? "yes" : "no";
  return (await import("../pictures/folders")).readFolder(source, { ...saved, colour }, []);
}

/** The first reading in which the view's columns are found, and its ids if any reading has them. */
async function fittingTable(
  reader: TableReader,
  { files: [file], part: given }: Source,
  slot: TableName,
  preprocessor: Preprocessor | undefined,
  saved: DataOptions,
  asked: Partial<DataOptions>,
): Promise<DataTable> {
  const single = (await reader.parts(file)).length === 1;
  const all = <T>(value: T) => saved.header.map(() => value);
  const askedPart = given ?? asked[`${slot}-part` as "x-part"];
  const part = askedPart ?? (single ? "" : partFor(slot, saved) || (slot === "y" ? saved["x-part"] : ""));
  const usual: DataOptions = {
    ...saved,
    // Lines and positions hold only for the file that they were counted in.
    "skip-rows": all("auto"),
    "skip-columns": all("auto"),
    "metadata-skip-rows": "auto",
  };
  // Where both views came from one table, view 2's rows lie as view 1's did.
  const from = preprocessor?.table ?? slot;
  const named = preprocessor && !(preprocessor.window?.columns ?? preprocessor.names).every(isNameless);
  const texts = [
    {},
    { header: all("auto"), decimal: all("auto") },
    ...(named ? [{ header: all("yes") }] : []),
  ];
  const layouts = [
    {},
    ...(named
      ? [{ transpose: all("no") }, { transpose: all("yes") }, { "long-table": all("yes") }]
      : [{ colour: "yes" }, { colour: "no" }]),
  ];
  const [fitting, failures]: [DataTable[], unknown[]] = [[], []];
  for (const reading of texts.flatMap((text) => layouts.map((layout) => ({ ...text, ...layout })))) {
    try {
      const options = { ...usual, ...reading, ...asked } as DataOptions;
      const table = await reader.table(askedPart || asked.transpose ? slot : from, file, options, part);
      if (preprocessor) columnsFor(preprocessor, withMissing(table, options, from), []);
      // With no names, a square table would fit either way round.
      if ("transpose" in reading && table.names.every(isNameless)) continue;
      fitting.push(withoutAnnotations(table, saved["skip-columns"][Math.max(0, viewIn(from))]));
      if (!named || (table.transposed ? table.hasRowNames : !table.names.every(isNameless)))
        return fitting.at(-1)!;
    } catch (error) {
      failures.push(error);
    }
  }
  if (fitting.length === 0) throw failures[0];
  return fitting[0];
}

/** With samples in columns, a column that the run skipped by its name is an annotation, unless it is named as the samples are. */
function withoutAnnotations(table: DataTable, skipped: string): DataTable {
  if (!table.transposed || !table.hasRowNames) return table;
  const ids = idsOf(table, 0) as string[];
  const names = listItems(skipped).filter((item) => !/^[\d-]+$/.test(item));
  const shapes = new Set(ids.filter((id) => !names.includes(id)).map(shapeOfName));
  const rows = [...ids.keys()].filter((row) => shapes.has(shapeOfName(ids[row])));
  if (rows.length === ids.length || rows.length === 0) return table;
  const left = ids.filter((_, row) => !rows.includes(row));
  const said = `${table.source}: as in the run, these columns are left out: ${listed(left)}.`;
  return {
    ...withRows(table, rows),
    diagnostics: [...table.diagnostics, note("skipped-columns", { names: left }, said)],
  };
}
