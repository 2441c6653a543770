import { badInput } from "../common/errors";
import { Gate } from "../common/gate";
import { VIEW_SLOTS } from "../data/slots";
import { rowOf } from "../math/matrix";
import { printedDiagnostic } from "../run/command-line";
import { applyToTables, viewCalled } from "../saving/apply";
import { readRunFile, writeRunFile } from "../saving/run-file";
import type { SavedRun } from "../saving/saved-run";
import { type FoldsResult, type RunResult, resultOf } from "../study/result";
import type { FitResult, Metadata, Model, Packed, Rows } from "./api";
import { isPacked, tableOfMetadata, tableOfView } from "./views";

/** Without a run, the result is that of several folds, each of which had a model of its own. */
export function modelOf(result: FitResult<string>, run?: SavedRun): Model<string> {
  function single(): SavedRun {
    if (run) return run;
    throw badInput("Folds make several models. To use one, fit again with fold, or without folds.");
  }
  async function transform(
    name: string,
    rows: Rows | Packed,
    options?: { metadata?: Metadata },
  ): Promise<unknown> {
    const slot = VIEW_SLOTS[viewCalled(single(), name)];
    const [saved, table] = [single(), tableOfView(`The new ${name}`, rows)];
    const metadata = tableOfMetadata(options?.metadata, table.rows);
    const tables = { [slot]: table, ...(metadata && { metadata }) };
    // Arrays and their metadata are in step, whatever the run's files were joined on.
    const settings = { ...saved.settings, "id-column": "" };
    const applied = await applyToTables({ ...saved, settings }, saved.settings.method, tables, new Gate());
    const [{ components }] = applied.views;
    const out = isPacked(rows)
      ? components
      : Array.from({ length: components.rows }, (_, row) => [...rowOf(components, row)]);
    return Object.defineProperty(out, "diagnostics", { value: applied.diagnostics.map(printedDiagnostic) });
  }
  return {
    result,
    transform: transform as Model<string>["transform"],
    save: () => writeRunFile({ ...single(), result }),
  };
}

export async function open(saved: string | ArrayBuffer | Uint8Array | Blob): Promise<Model<string>> {
  const blob = new Blob([saved as BlobPart]);
  const run = await readRunFile({
    name: "What open was given",
    size: blob.size,
    arrayBuffer: () => blob.arrayBuffer(),
  });
  // A result from an earlier release lacks the fields that have come since.
  return modelOf({ ...plainResult(resultOf(run)), ...run.result }, run);
}

/** Just as the command prints it. */
export function plainResult(result: RunResult | FoldsResult): FitResult<string> {
  return JSON.parse(JSON.stringify(result satisfies FitResult<string>));
}
