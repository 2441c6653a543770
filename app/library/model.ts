import type { FittedRun } from "../analysis/fitted-run";
import { badInput } from "../common/errors";
import { Gate } from "../common/gate";
import { MOST_VIEWS, viewsUpTo } from "../common/views";
import type { NewTables } from "../data/preprocessing/new-rows";
import { VIEW_SLOTS } from "../data/slots";
import { rowOf, type Matrix } from "../math/matrix";
import { printedDiagnostic } from "../run/command-line";
import { applyToTables, viewCalled } from "../saving/apply";
import { predictForTables, targetOf, withPredictor } from "../saving/predict";
import { readRunFile, writeRunFile } from "../saving/run-file";
import { featuresAgain, includedTables } from "../saving/run-rows";
import type { SavedRun } from "../saving/saved-run";
import { resultOf, type FoldsResult, type RunResult } from "../study/result";
import type { Data, FitResult, Metadata, Model, Packed, Prediction, Rows } from "./api.d";
import { isPacked, tableOfMetadata, tableOfView, tablesOfData } from "./views";

const rowsOf = (a: Matrix) => Array.from({ length: a.rows }, (_, row) => [...rowOf(a, row)]);

/** `withRows` gives the run with the rows that it was fitted to. */
export function modelOf(
  result: FitResult<string>,
  run: SavedRun,
  withRows: () => Promise<FittedRun>,
): Model<string> {
  const { method } = run.settings;
  // Arrays and their metadata are in step, whatever the run's files were joined on.
  let inStep = { ...run, settings: { ...run.settings, "id-column": "" } };

  function tablesOf(views: Partial<Record<string, Rows | Packed>>, metadata?: Metadata): NewTables {
    const tables = Object.entries(views ?? {}).flatMap(([name, rows]) =>
      rows === undefined
        ? []
        : [[VIEW_SLOTS[viewCalled(run, name)], tableOfView(`The new ${name}`, rows)] as const],
    );
    if (tables.length === 0) throw badInput("Give the new rows of at least one view, under its name.");
    const details = tableOfMetadata(metadata, tables[0][1].rows);
    return { ...Object.fromEntries(tables), ...(details && { metadata: details }) };
  }

  async function transform(
    name: string,
    rows: Rows | Packed,
    options?: { metadata?: Metadata },
  ): Promise<unknown> {
    const tables = tablesOf({ [name]: rows ?? null }, options?.metadata);
    const applied = await applyToTables(inStep, method, tables, new Gate());
    const [{ components }] = applied.views;
    return Object.defineProperty(isPacked(rows) ? components : rowsOf(components), "diagnostics", {
      value: applied.diagnostics.map(printedDiagnostic),
    });
  }

  const predict: Model<string>["predict"] = async (views, options): Promise<Prediction> => {
    const [tables, gate] = [tablesOf(views, options?.metadata), new Gate()];
    const given = viewsUpTo(MOST_VIEWS).filter((view) => tables[VIEW_SLOTS[view]]);
    const target = targetOf(run, given, options?.target);
    inStep = await withPredictor(inStep, method, async () => (await withRows()).features, gate);
    const found = await predictForTables(inStep, method, tables, target, gate);
    const { outcome, classes, columns, values, isFar, diagnostics } = found;
    const numbers = () => Array.from(values.values, (each) => (Number.isNaN(each) ? undefined : each));
    return {
      columns,
      values: rowsOf(values),
      ...(outcome !== undefined && { predicted: classes ?? numbers() }),
      farOut: isFar,
      diagnostics: diagnostics.map(printedDiagnostic),
    };
  };

  return {
    result,
    transform: transform as Model<string>["transform"],
    predict,
    report: async () => (await (await import("../report/report-file")).reportOn(run, await withRows())).html,
    save: () => writeRunFile({ ...run, result }),
  };
}

export async function open(
  saved: string | ArrayBuffer | Uint8Array | Blob,
  data?: Data,
): Promise<Model<string>> {
  const blob = new Blob([saved as BlobPart]);
  const run = await readRunFile({
    name: "What open was given",
    size: blob.size,
    arrayBuffer: () => blob.arrayBuffer(),
  });
  const { settings, userData, fit, crossValidation } = run;
  const given = data && tablesOfData(data, settings.view);
  let fitted: FittedRun | undefined;
  async function withRows(): Promise<FittedRun> {
    if (!userData)
      throw badInput(
        "That needs the run's rows, and the library has no built-in data. Use the command or the page.",
      );
    const [tables, gate] = [given ?? (await includedTables(run)), new Gate()];
    if (!tables)
      throw badInput(
        "That needs the rows that the run was fitted to. Give them to open, as { views, metadata }.",
      );
    return (fitted ??= {
      features: await featuresAgain(run, tables, gate),
      settings,
      fit,
      crossValidation,
      gate,
      cache: new WeakMap(),
    });
  }
  // A result from an earlier release lacks the fields that have come since.
  return modelOf({ ...plainResult(resultOf(run)), ...run.result }, run, withRows);
}

/** Just as the command prints it. */
export function plainResult(result: RunResult | FoldsResult): FitResult<string> {
  return JSON.parse(JSON.stringify(result satisfies FitResult<string>));
}
