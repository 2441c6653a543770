/** A saved run's components for new rows. */
import { note, warning, type Diagnostic } from "../common/diagnostics";
import { badInput } from "../common/errors";
import { counted, listed } from "../common/format";
import type { Gate } from "../common/gate";
import { MOST_VIEWS, viewsUpTo, type ViewIndex, type Views } from "../common/views";
import { doubtsAsWarnings } from "../data/checks/doubts";
import { withMissing } from "../data/columns/missing-values";
import { entriesOf } from "../data/columns/roles";
import { measuredOf } from "../data/dataset";
import {
  identified,
  newRowsOf,
  partnersOf,
  type Identified,
  type NewTables,
} from "../data/preprocessing/new-rows";
import type { Preprocessor } from "../data/preprocessing/preprocessor";
import { VIEW_SLOTS, viewIn, type TableName } from "../data/slots";
import { readNewTables } from "../data/sources/new-files";
import type { Sources } from "../data/sources/open-sources";
import { asView } from "../data/sources/table-reader";
import { allFinite, pickRows, sum, type Matrix } from "../math/matrix";
import { inSentence, METHODS, titleOf, type MethodName } from "../methods/registry";
import { encode, type Layer } from "../models/encoder";
import { liesFarOut } from "../models/predictor";
import { checkCounts, fittedToViews, parseSetting, textOf, viewKeysOf, type Choices } from "../run/choices";
import type { SettingName } from "../run/settings-table";
import type { SavedRun } from "./saved-run";

export interface Applied {
  views: { view: ViewIndex; components: Matrix }[];
  keys: Views<string>;
  id?: { name: string; values: string[] };
  diagnostics: Diagnostic[];
}

export function encodersOf({ fit }: Pick<SavedRun, "fit">, method: MethodName): Views<Layer[]> {
  const layers = fit.encoders[method];
  if (layers) return layers;
  throw badInput(
    fit.state.scores[method]
      ? `This run was kept without ${inSentence(method)}'s ${METHODS[method].heldRows ?? "weights"}, which are rows of the data. Train it again to use them.`
      : `This run holds no weights for ${titleOf(method)}.`,
  );
}

export interface Encoded {
  view: ViewIndex;
  components: Matrix;
  given: Identified;
  /** The rows of its table that have components, and each one's place among those. */
  rows: number[];
  placeOf: Map<number | undefined, number>;
  /** For each of those rows: whether it has no cell at all, whether it lies far outside the training rows, and its covariates' cells. */
  isEmpty: boolean[];
  isFar: boolean[];
  covariates?: (string | undefined)[][];
}

/** The place of a view that the user names. */
export function viewCalled(
  { settings, shape }: Pick<SavedRun, "settings" | "shape">,
  name: string,
): ViewIndex {
  const keys = measuredOf(viewKeysOf(settings), shape);
  if (keys.includes(name)) return keys.indexOf(name);
  throw badInput(
    `This run has no view called ${listed([String(name)])}. Its views are ${listed([...keys], MOST_VIEWS)}.`,
  );
}

/** Files are read in whichever way fits the model, unless `reading` says how. */
export async function newTablesFor(
  run: SavedRun,
  sources: Sources,
  reading: Choices,
): Promise<{ run: SavedRun; tables: NewTables }> {
  checkCounts({ dataset: run.settings.dataset, view: textOf(run.settings, "view"), ...reading });
  const asked = Object.fromEntries(
    Object.entries(reading).map(([name, text]) => [
      name,
      fittedToViews(name as SettingName, parseSetting(name as SettingName, text), run.preprocessors.length),
    ]),
  );
  const tables = await readNewTables(sources, run.preprocessors, run.settings, asked);
  return { run: { ...run, settings: { ...run.settings, ...asked } }, tables };
}

/** Each given view's components, for all of its own rows. */
export async function encodeTables(
  run: SavedRun,
  method: MethodName,
  tables: NewTables,
  gate: Gate,
): Promise<{ encoded: Encoded[]; diagnostics: Diagnostic[] }> {
  const [encoders, { settings, preprocessors }] = [encodersOf(run, method), run];
  const diagnostics = Object.values(tables).flatMap((table) => [
    ...table.diagnostics,
    ...doubtsAsWarnings(table),
  ]);
  const all = Object.fromEntries(
    entriesOf(tables).map(([slot, table]) => {
      const held = preprocessors[viewIn(slot)]?.table ?? slot;
      const id = preprocessors[0].ids.filter((each) => each.table === held);
      const covariates = covariatesIn(preprocessors[0], held);
      const blanked = withMissing(asView(table, slot, settings), settings, held, covariates);
      const found = identified(blanked, id, settings);
      if (!found.id && settings["id-column"])
        diagnostics.push(
          note(
            "no-id-column",
            { source: table.source },
            `${table.source} has no id column, so its rows are taken in their order.`,
          ),
        );
      return [slot, found];
    }),
  );

  const { phase, unit, scoredIteration, iteration } = run.fit.state;
  if (phase !== "finished" && method === settings.method)
    diagnostics.push(
      note(
        "unfinished-run",
        {},
        `This run was not finished. Its weights are those of ${unit} ${scoredIteration ?? iteration}.`,
      ),
    );

  const encoded: Encoded[] = [];
  for (const view of viewsUpTo(encoders.length).filter((each) => all[VIEW_SLOTS[each]])) {
    const newRows = newRowsOf(view, preprocessors, all, settings, diagnostics);
    const { rows, featuresOf, missingCells, isEmpty, covariateCells } = newRows;
    const [reach, isFar] = [run.fit.predictors?.[method]?.views[view].reach, [] as boolean[]];
    const watched = (places: number[]) => {
      const features = featuresOf(places);
      if (reach) isFar.push(...liesFarOut(features, reach));
      return features;
    };
    const components = await encode(encoders[view], [...rows.keys()], watched, gate);
    const given = all[VIEW_SLOTS[view]];
    const [{ source }, count] = [given.table, missingCells()];
    if (!allFinite(components))
      throw badInput(`${source} has values so large that the components overflow. Check its units.`);
    const { missingIsZero, covariates } = preprocessors[view];
    const filling = missingIsZero
      ? "0"
      : covariates?.fillsAfter
        ? "what the covariates predict"
        : "the training mean";
    if (count > 0)
      diagnostics.push(
        note(
          "filled-cells",
          { source, count },
          `${source}: ${filling} stands in for ${counted(count, "missing cell")}.`,
        ),
      );
    const far = rows
      .filter((_, place) => isFar[place])
      .map((row) => given.id?.values[row] || `row ${row + 1}`);
    if (far.length > 0)
      diagnostics.push(
        warning(
          "far-out-rows",
          { source, ids: far },
          `${source}: ${counted(far.length, "row")} ${far.length > 1 ? "lie" : "lies"} far outside the training rows: ${listed(far)}. The model has seen nothing like that, so do not trust what it gives there. Check the units, and look for a wrong cell.`,
        ),
      );
    encoded.push({
      view,
      components,
      given,
      rows,
      isEmpty,
      isFar,
      covariates: covariateCells,
      placeOf: new Map<number | undefined, number>(rows.map((row, place) => [row, place])),
    });
  }

  return { encoded, diagnostics };
}

/** With several views, the result has the rows that are in them all. */
export async function applyToTables(
  run: SavedRun,
  method: MethodName,
  tables: NewTables,
  gate: Gate,
): Promise<Applied> {
  const { settings, preprocessors } = run;
  const { encoded, diagnostics } = await encodeTables(run, method, tables, gate);
  const [first, ...others] = encoded;
  const partners = others.map(({ given }) => partnersOf(first.given, given, settings));
  const rows = first.rows.filter((row) =>
    others.every(({ placeOf }, index) => placeOf.has(partners[index][row])),
  );
  const inTable = (index: number) => (index === 0 ? rows : rows.map((row) => partners[index - 1][row]!));
  const count = sum(encoded.map((each, index) => each.rows.length - new Set(inTable(index)).size));
  if (count > 0)
    diagnostics.push(
      note(
        "unmatched-ids",
        { count },
        `Left out, for an id that is not in ${encoded.length > 2 ? "every file" : "both files"}: ${counted(count, "row")}.`,
      ),
    );
  const named = encoded.findIndex(({ given }) => given.id);
  const id = encoded[named]?.given.id;
  // Rows that were put in time order no longer line up with their file.
  const numbered = preprocessors[0].window?.time && {
    name: "row",
    values: rows.map((row) => String(row + 1)),
  };
  return {
    keys: viewKeysOf(settings),
    views: encoded.map(({ view, components, placeOf }, index) => ({
      view,
      components: pickRows(
        components,
        inTable(index).map((row) => placeOf.get(row)!),
      ),
    })),
    id: id ? { name: id.name, values: inTable(named).map((row) => id.values[row]) } : numbered,
    diagnostics,
  };
}

/** One of the run's own tables, as far as its covariates tell. A code for missing may be held to one by its position. */
function covariatesIn({ covariates }: Preprocessor, table: TableName) {
  const terms = covariates?.terms.filter((term) => term.table === table) ?? [];
  const cols = terms[0]?.tableCols ?? 0;
  return {
    cols,
    names: Array.from(
      { length: cols },
      (_, col) => terms.find(({ position }) => position === col)?.name ?? "",
    ),
  };
}
