/** The files that the page offers for its run. This loads when the first is asked for. */
import { loadingsOf } from "../../analysis/features/loadings";
import { findingsSoFar, keptFeatures } from "../../analysis/features/which-features";
import { fittedMethod } from "../../analysis/fitted-run";
import { bySeverity } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { fixed } from "../../common/format";
import type { ViewIndex } from "../../common/views";
import type { Wording } from "../../common/wording";
import { measuredOf } from "../../data/dataset";
import { VIEW_SLOTS } from "../../data/slots";
import { sourceOf } from "../../data/sources/open-sources";
import { rowOf } from "../../math/matrix";
import type { MethodName } from "../../methods/registry";
import { viewKeysOf } from "../../run/choices";
import { applyToTables, encodersOf, newTablesFor } from "../../saving/apply";
import { componentRowsOf, componentsCsv } from "../../saving/component-rows";
import { onnxOf, predictorOnnx } from "../../saving/onnx";
import { predictForTables, withPredictor, type Predicted, type PredictionTarget } from "../../saving/predict";
import { writeRunFile } from "../../saving/run-file";
import { withoutRows, type SavedRun, type StoredFile } from "../../saving/saved-run";
import { appliedCsv, curvesCsv, featuresCsv, loadingsCsv, npyOf, predictedCsv } from "../../saving/tables";
import type { OpenRun } from "./open-run";

export type ExportRequest =
  | { what: "run"; withRows: boolean }
  | { what: "components" | "loadings" | "features" | "curves" }
  | { what: "npy" | "onnx"; view: ViewIndex }
  | { what: "applied"; view: ViewIndex; files: File[]; metadata?: File }
  | {
      what: "predicted";
      target: PredictionTarget;
      views: [view: ViewIndex, files: File[]][];
      metadata?: File;
    }
  | { what: "predictor"; target: PredictionTarget; given: ViewIndex[] };

export interface Exported {
  name: string;
  content: Blob;
  notes?: Wording[];
  /** For predictions: their first rows, to be shown. */
  preview?: string[][];
  warnings?: Wording[];
}

/** Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark. */
const table = (name: string, text: string) => ({
  name: `${name}.csv`,
  content: new Blob([/\P{ASCII}/u.test(text) ? "\ufeff" : "", text], { type: "text/csv" }),
});

/** `files` reads the user's files, if the run has them. */
export async function exportFrom(
  { run, saved, files }: { run: OpenRun; saved: SavedRun; files?: () => Promise<StoredFile[]> },
  method: MethodName,
  request: ExportRequest,
): Promise<Exported> {
  if (request.what === "run") {
    const withRows = request.withRows && saved.userData;
    if (withRows && !files)
      throw badInput(
        `This run's files are not loaded, so they cannot be included. Drop ${withRows.name} on the page again.`,
      );
    const whole = withRows ? { ...saved, files: await files!() } : withoutRows(saved, saved.settings.method);
    return { name: "dcca-run.json", content: new Blob([writeRunFile(whole)]) };
  }
  if (request.what === "curves") return table("curves", curvesCsv(saved.fit.state));
  const [layers, keys] = [encodersOf(saved, method), viewKeysOf(saved.settings)];
  const called = (view: ViewIndex) => (keys[view] === VIEW_SLOTS[view] ? `view-${view + 1}` : keys[view]);
  if (request.what === "onnx") {
    const model = onnxOf(saved.preprocessors[request.view], layers[request.view]) as Uint8Array<ArrayBuffer>;
    return { name: `${method}-${called(request.view)}.onnx`, content: new Blob([model]) };
  }
  if (request.what === "applied") {
    const {
      run: reading,
      tables,
      name,
    } = await newRows(saved, [[request.view, request.files]], request.metadata);
    const applied = await applyToTables(reading, method, tables, run.gate);
    const { warnings, notes } = bySeverity(applied.diagnostics);
    return {
      ...table(`${name}-components`, appliedCsv(applied)),
      notes: [...warnings, ...notes].map(({ wording }) => wording),
    };
  }
  if (request.what === "predictor" || request.what === "predicted") {
    const able = await withPredictor(saved, method, () => run.features(), run.gate);
    if (request.what === "predictor")
      return {
        name: `${method}-predictor.onnx`,
        content: new Blob([
          predictorOnnx(able, method, request.given, request.target) as Uint8Array<ArrayBuffer>,
        ]),
      };
    const { run: reading, tables, name } = await newRows(able, request.views, request.metadata);
    const predicted = await predictForTables(reading, method, tables, request.target, run.gate);
    const [warnings, notes] = (["warnings", "notes"] as const).map((kind) =>
      bySeverity(predicted.diagnostics)[kind].map(({ wording }) => wording),
    );
    return {
      ...table(`${name}-predictions`, predictedCsv(predicted)),
      warnings,
      notes,
      preview: previewOf(predicted),
    };
  }

  const fitted = fittedMethod((await run.fitted())!, method)!;
  if (request.what === "loadings")
    return table(`${method}-loadings`, loadingsCsv(await loadingsOf(fitted), keys));
  if (request.what === "features") {
    const facts = { meaning: await loadingsOf(fitted), kept: keptFeatures(fitted), ...findingsSoFar(fitted) };
    return table(`${method}-features`, featuresCsv(facts, measuredOf(keys, saved.shape)));
  }
  const rows = await componentRowsOf(fitted);
  const outOfFold = rows.places[0].startsWith("fold")
    ? ["Each row's components are from the fold that held it out."]
    : [];
  if (request.what !== "npy")
    return { ...table(`${method}-components`, componentsCsv(rows, keys)), notes: outOfFold };
  return {
    name: `${method}-components-${called(request.view)}.npy`,
    content: new Blob([npyOf(rows.components[request.view])]),
    notes: [
      ...outOfFold,
      `Its rows are ${outOfFold.length > 0 ? "" : `the ${[...new Set(rows.places)].join(", then ")} rows, `}in the order of the components CSV.`,
    ],
  };
}

/** `name` is that of the first view's file or folder, less its ending. */
async function newRows(saved: SavedRun, views: [view: ViewIndex, files: File[]][], metadata?: File) {
  const sources = views.map(([view, files]) => {
    const isFolder = files[0].name.includes("/");
    return [VIEW_SLOTS[view], { name: files[0].name.split("/")[0], files, isFolder }] as const;
  });
  const read = await newTablesFor(
    saved,
    { ...Object.fromEntries(sources), metadata: metadata && sourceOf(metadata) },
    {},
  );
  return { ...read, name: sources[0][1].name.replace(/\.\w+$/, "") };
}

const PREVIEWED = { rows: 100, columns: 8 };

function previewOf({ id, outcome, classes, columns, values, isFar }: Predicted): string[][] {
  const shown = (value: number) =>
    Number.isNaN(value) ? "–" : classes ? `${fixed(100 * value, 0)}%` : String(Number(value.toPrecision(4)));
  return [
    ["Sample", ...(classes ? [outcome!] : []), ...columns.slice(0, PREVIEWED.columns)],
    ...isFar
      .slice(0, PREVIEWED.rows)
      .map((far, row) => [
        `${id?.values[row] ?? `row ${row + 1}`}${far ? " (far out)" : ""}`,
        ...(classes ? [classes[row] ?? "–"] : []),
        ...Array.from(rowOf(values, row).subarray(0, PREVIEWED.columns), shown),
      ]),
  ];
}
