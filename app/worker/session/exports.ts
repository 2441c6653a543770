/** The files that the page offers for its run. This loads when the first is asked for. */
import { ANALYSES } from "../../analysis/analyses";
import { acrossSplits } from "../../analysis/held-out";
import { bySeverity } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import type { ViewIndex } from "../../common/views";
import type { Wording } from "../../common/wording";
import { VIEW_SLOTS } from "../../data/slots";
import { sourceOf } from "../../data/sources/open-sources";
import type { MethodName } from "../../methods/registry";
import { viewKeysOf } from "../../run/choices";
import { applyToFiles, encodersOf } from "../../saving/apply";
import { onnxOf } from "../../saving/onnx";
import { writeRunFile } from "../../saving/run-file";
import { type SavedRun, type StoredFile, withoutRows } from "../../saving/saved-run";
import {
  appliedCsv,
  componentNames,
  csvOf,
  curvesCsv,
  figures,
  loadingsCsv,
  npyOf,
} from "../../saving/tables";
import type { OpenRun } from "./open-run";

export type ExportRequest =
  | { what: "run"; withRows: boolean }
  | { what: "components" | "loadings" | "curves" }
  | { what: "npy" | "onnx"; view: ViewIndex }
  | { what: "applied"; view: ViewIndex; files: File[]; metadata?: File };

export interface Exported {
  name: string;
  content: Blob;
  notes?: Wording[];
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
    const { view, files, metadata } = request;
    const isFolder = files[0].name.includes("/");
    const name = isFolder ? files[0].name.split("/")[0] : files[0].name;
    const sources = {
      [VIEW_SLOTS[view]]: { name, files, isFolder },
      metadata: metadata && sourceOf(metadata),
    };
    const applied = await applyToFiles(saved, method, sources, {}, run.gate);
    const { warnings, notes } = bySeverity(applied.diagnostics);
    return {
      ...table(`${name.replace(/\.\w+$/, "")}-components`, appliedCsv(applied)),
      notes: [...warnings, ...notes].map(({ wording }) => wording),
    };
  }
  if (request.what === "loadings") {
    const loadings = await ANALYSES.loadings((await run.fitted())!, method);
    return table(`${method}-loadings`, loadingsCsv(loadings!, keys));
  }

  const features = await run.features();
  // Test rows stay out of sight until the run has finished.
  const { splits, samples, components } = await acrossSplits({ layers, features, gate: run.gate }, (split) =>
    split !== "test" || saved.fit.state.phase === "finished" ? Infinity : 0,
  );
  if (request.what === "npy") {
    return {
      name: `${method}-components-${called(request.view)}.npy`,
      content: new Blob([npyOf(components[request.view])]),
      notes: [
        `Its rows are the ${splits.map(({ split }) => split).join(", then ")} rows, in the order of the components CSV.`,
      ],
    };
  }
  const header = [
    "id",
    "split",
    "label",
    ...components.flatMap((scores, view) => componentNames(scores, keys, view)),
  ];
  const splitOf = splits.flatMap(({ split, rows }) => rows.map(() => split));
  const lines = samples.map(({ name, label }, row) => [
    name,
    splitOf[row],
    label,
    ...components.flatMap((scores) => figures(scores, row)),
  ]);
  return table(`${method}-components`, csvOf([header, ...lines]));
}
