/** A saved run's components for new rows. */
import { counted } from "../common/format";
import type { Gate } from "../common/gate";
import { grouped } from "../common/grouped";
import type { Pair, ViewIndex } from "../common/pair";
import type { Preparation } from "../data/details";
import { prepared } from "../data/features";
import type { UserFile } from "../data/files/open-file";
import { columnKinds, type DataTable, isNameless, placeOf } from "../data/files/table";
import { findColumns } from "../data/columns/column-lists";
import { withMissing } from "../data/columns/missing-values";
import { badData, listed } from "../data/options";
import { checkNumeric } from "../data/columns/roles";
import { TableReader } from "../data/sources/table-reader";
import { centresOf, contextFor, windowTable } from "../data/samples/windows";
import { isPicture } from "../data/pictures/names";
import { allFinite, type Matrix, matrixOf } from "../math/matrix";
import { inSentence, type MethodName, METHODS, titleOf } from "../methods/registry";
import { encode, type Layer } from "../models/encoder";
import { type Choices, formatSettings, resolveSettings } from "../run/choices";
import type { Settings } from "../run/settings-table";
import { NewRows } from "./new-rows";
import type { SavedRun } from "./saved-run";

export interface Applied {
  view: ViewIndex;
  id?: { name: string; values: string[] };
  components: Matrix;
  notes: string[];
}

export function encodersOf({ fit }: Pick<SavedRun, "fit">, method: MethodName): Pair<Layer[]> {
  const layers = fit.encoders[method];
  if (layers) return layers;
  throw badData(
    fit.state.scores[method]
      ? `This run was kept without ${inSentence(method)}'s ${METHODS[method].heldRows ?? "weights"}, which are rows of the data. Train it again to use them.`
      : `This run holds no weights for ${titleOf(method)}.`,
  );
}

/** Files are read as the run's own were, unless `reading` says otherwise. */
export async function applyRun(
  run: SavedRun,
  method: MethodName,
  files: { view: ViewIndex; rows: UserFile[]; metadata?: UserFile },
  reading: Choices,
  gate: Gate,
): Promise<Applied> {
  const { view } = files;
  const preparation = run.preparations[view];
  const settings = resolveSettings({
    ...formatSettings(run.settings),
    header: "auto",
    decimal: "auto",
    // Line numbers hold only for the file that they were counted in.
    "skip-rows": "auto",
    "metadata-skip-rows": "auto",
    ...reading,
  });
  const table = run.preparations[0].recordings
    ? await (await import("../data/speech/one-view")).oneViewOf(files.rows, view)
    : files.rows.some(isPicture)
      ? await (
          await import("../data/pictures/folders")
        ).readPictures("The pictures", files.rows, settings["picture-size"])
      : await tableFor(files.rows, view === 0 ? "x" : "y", settings, preparation);
  if (table.topHertz !== preparation.topHertz)
    throw badData(
      `${table.source} holds sound up to ${table.topHertz} Hz, and this run's audio held it up to ${preparation.topHertz} Hz. Use audio at the run's sample rate.`,
    );
  const metadata = files.metadata && (await tableFor([files.metadata], "metadata", settings));
  return applyToTable({ ...run, settings }, method, { view, table, metadata }, gate);
}

export async function applyToTable(
  run: SavedRun,
  method: MethodName,
  { view, ...given }: { view: ViewIndex; table: DataTable; metadata?: DataTable },
  gate: Gate,
): Promise<Applied> {
  const [layers, preparation, { settings }] = [encodersOf(run, method)[view], run.preparations[view], run];
  const notes: string[] = [];
  const [table, metadata] = [
    withMissing(given.table, settings),
    given.metadata && withMissing(given.metadata, settings),
  ];
  const details = new NewRows(table, metadata, preparation, settings, notes);
  const { features, centres } = windowsOf(table, details, settings, notes);
  const columns = columnsOf(features, preparation, view, notes);
  const termsAt = details.covariateTerms();

  let missing = 0;
  const components = await encode(
    layers,
    [...centres.keys()],
    (rows) => {
      const raw = matrixOf(rows.length, columns.length, (i, j) => {
        const value = features.values[rows[i] * features.cols + columns[j]];
        if (preparation.log1p && value <= -1)
          throw badData(
            `${placeOf(features, rows[i], columns[j])} is ${value}, and this run's log1p needs values above −1.`,
          );
        missing += Number(Number.isNaN(value));
        return value;
      });
      return prepared(preparation, raw, termsAt?.(rows.map((row) => centres[row])));
    },
    gate,
  );
  if (!allFinite(components))
    throw badData(`${table.source} has values so large that the components overflow. Check its units.`);
  if (missing > 0)
    notes.push(
      `${table.source}: ${preparation.covariates?.fillsAfter ? "what the covariates predict" : "the training mean"} stands in for ${counted(missing, "missing cell")}.`,
    );
  const id = details.ids(centres);
  return { view, id, components, notes: [...(table.warnings ?? []), ...table.notes, ...notes] };
}

/** A file of one part needs no name for it, and a table may lie either way round. */
async function tableFor(
  [file, ...more]: UserFile[],
  slot: "x" | "y" | "metadata",
  settings: Settings,
  preparation?: Preparation,
): Promise<DataTable> {
  if (!file || more.length > 0)
    throw badData("This run was trained on tables, so it takes a file, and not a folder.");
  const reader = new TableReader();
  const single = (await reader.parts(file)).length === 1;
  const parts = {
    "x-part": single ? "" : settings["x-part"],
    "y-part": single ? "" : settings["y-part"] || settings["x-part"],
    "metadata-part": single ? "" : settings["metadata-part"],
  };
  const upright = await reader.table(slot, file, { ...settings, ...parts, transpose: ["no", "no"] });
  const named =
    preparation && !isNameless(preparation.names[0]) && upright.names.includes(preparation.names[0]);
  return named ? upright : reader.table(slot, file, { ...settings, ...parts });
}

/** `centres` are the rows of the table that the rows of `features` stand for. */
function windowsOf(
  table: DataTable,
  details: NewRows,
  settings: Settings,
  notes: string[],
): { features: DataTable; centres: number[] } {
  const [context, all] = [contextFor(settings, table), [...Array(table.rows).keys()]];
  if (context === 1) return { features: table, centres: all };
  const segments = table.utterances ?? details.groups();
  const rows = grouped(all, (row) => segments[row]).flat();
  const centres = centresOf(
    rows.map((row) => segments[row]),
    context,
  );
  const columns = columnKinds(table).flatMap((kind, col) => (kind === "text" ? [] : col));
  for (const col of columns) checkNumeric(table, col);
  notes.push(
    `The first and last ${counted(context >> 1, "row")} of each series have no whole window, and are left out.`,
  );
  return {
    features: windowTable(table, columns, rows, centres, context),
    centres: centres.map((centre) => rows[centre]),
  };
}

function columnsOf(
  table: DataTable,
  { names, positions, tableCols }: Preparation,
  view: ViewIndex,
  notes: string[],
): number[] {
  const places = new Map(table.names.map((name, col) => [name, col]));
  const headless = table.names.every(isNameless);
  let columns: number[];
  if (headless || names.every(isNameless)) {
    const shift = Number(table.hasRowNames && table.cols === tableCols + 1);
    if (table.cols - shift === tableCols) columns = positions.map((position) => position + shift);
    else if (table.cols === names.length) columns = [...names.keys()];
    else if (table.image && table.cols === 2 * names.length)
      columns = [...places.values()].filter(
        (col) => Number(col % table.image!.width >= table.image!.width / 2) === view,
      );
    else
      throw badData(
        `${table.source} has ${counted(table.cols, "column")}, and view ${view + 1} of this run had ${tableCols}. With no names to match, they must be the same.`,
      );
    if (headless !== names.every(isNameless))
      notes.push(`${table.source}: columns are matched by position, since one side has no header.`);
  } else {
    columns = names.map(
      (name) => places.get(name) ?? findColumns(table, `"${name.replaceAll('"', '""')}"`)[0],
    );
    const absent = names.filter((_, j) => columns[j] === undefined);
    if (absent.length > 0)
      throw badData(
        `${table.source} lacks columns that view ${view + 1} of this run needs: ${listed(absent)}.`,
      );
  }
  for (const col of columns) checkNumeric(table, col);
  return columns;
}
