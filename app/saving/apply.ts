/** A saved run's components for new rows. */
import { type Diagnostic, note } from "../common/diagnostics";
import { badInput } from "../common/errors";
import { counted } from "../common/format";
import type { Gate } from "../common/gate";
import { type Pair, type ViewIndex, VIEWS } from "../common/pair";
import { doubtsAsWarnings } from "../data/checks/doubts";
import { withMissing } from "../data/columns/missing-values";
import type { TableName } from "../data/columns/roles";
import { identified, newRowsOf, type NewTables, partnersOf } from "../data/preprocessing/new-rows";
import type { Preprocessor } from "../data/preprocessing/preprocessor";
import { readNewTables } from "../data/sources/new-files";
import type { Sources } from "../data/sources/open-sources";
import { allFinite, type Matrix, pickRows } from "../math/matrix";
import { inSentence, type MethodName, METHODS, titleOf } from "../methods/registry";
import { encode, type Layer } from "../models/encoder";
import { type Choices, parseSetting } from "../run/choices";
import type { SettingName } from "../run/settings-table";
import type { SavedRun } from "./saved-run";

export interface Applied {
  views: { view: ViewIndex; components: Matrix }[];
  id?: { name: string; values: string[] };
  diagnostics: Diagnostic[];
}

export function encodersOf({ fit }: Pick<SavedRun, "fit">, method: MethodName): Pair<Layer[]> {
  const layers = fit.encoders[method];
  if (layers) return layers;
  throw badInput(
    fit.state.scores[method]
      ? `This run was kept without ${inSentence(method)}'s ${METHODS[method].heldRows ?? "weights"}, which are rows of the data. Train it again to use them.`
      : `This run holds no weights for ${titleOf(method)}.`,
  );
}

/** Files are read in whichever way fits the model, unless `reading` says how. */
export async function applyToFiles(
  run: SavedRun,
  method: MethodName,
  sources: Sources,
  reading: Choices,
  gate: Gate,
): Promise<Applied> {
  const asked = Object.fromEntries(
    Object.entries(reading).map(([name, text]) => [name, parseSetting(name as SettingName, text)]),
  );
  const tables = await readNewTables(sources, run.preprocessors, run.settings, asked);
  return applyToTables({ ...run, settings: { ...run.settings, ...asked } }, method, tables, gate);
}

/** With both views, the result has the rows that are in both. */
export async function applyToTables(
  run: SavedRun,
  method: MethodName,
  tables: NewTables,
  gate: Gate,
): Promise<Applied> {
  const [encoders, { settings, preprocessors }] = [encodersOf(run, method), run];
  const diagnostics = Object.values(tables).flatMap((table) => [
    ...table.diagnostics,
    ...doubtsAsWarnings(table),
  ]);
  const [x, y, metadata] = ([preprocessors[0].table, preprocessors[1].table, "metadata"] as const).map(
    (held, index) => {
      const table = [tables.x, tables.y, tables.metadata][index];
      const id = preprocessors[0].ids.filter((each) => each.table === held);
      const blanked = table && withMissing(table, settings, held, covariatesIn(preprocessors[0], held));
      const found = blanked && identified(blanked, id, settings);
      if (found && !found.id && settings["id-column"])
        diagnostics.push(
          note(
            "no-id-column",
            { source: table.source },
            `${table.source} has no id column, so its rows are taken in their order.`,
          ),
        );
      return found;
    },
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

  const encoded = [];
  for (const view of VIEWS.filter((each) => [x, y][each])) {
    const { rows, featuresOf, missingCells } = newRowsOf(
      view,
      preprocessors,
      { x, y, metadata },
      settings,
      diagnostics,
    );
    const [components, given] = [
      await encode(encoders[view], [...rows.keys()], featuresOf, gate),
      [x, y][view]!,
    ];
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
    encoded.push({
      view,
      components,
      given,
      rows,
      placeOf: new Map<number | undefined, number>(rows.map((row, place) => [row, place])),
    });
  }

  const [first, second] = encoded;
  const partners = second && partnersOf(first.given, second.given, settings);
  const rows = first.rows.filter((row) => !second || second.placeOf.has(partners[row]));
  const inTable = (index: number) => (index === 0 ? rows : rows.map((row) => partners[row]!));
  const count = second ? first.rows.length - rows.length + second.rows.length - new Set(inTable(1)).size : 0;
  if (count > 0)
    diagnostics.push(
      note(
        "unmatched-ids",
        { count },
        `Left out, for an id that is not in both files: ${counted(count, "row")}.`,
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
