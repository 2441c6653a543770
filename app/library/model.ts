import { LabError } from "../common/errors";
import { Gate } from "../common/gate";
import { rowOf } from "../math/matrix";
import { applyToTable } from "../saving/apply";
import { readRunFile, writeRunFile } from "../saving/run-file";
import type { SavedRun } from "../saving/saved-run";
import { type FoldsResult, type RunResult, resultOf } from "../study/result";
import type { FitResult, Model, Packed, Rows } from "./api";
import { isPacked, tableOfView } from "./views";

/** Without a run, the result is that of several folds, each of which had a model of its own. */
export function modelOf(result: FitResult, run?: SavedRun): Model {
  function single(): SavedRun {
    if (run) return run;
    throw new LabError(
      "bad-input",
      "Folds make several models. To use one, fit again with fold, or without folds.",
    );
  }
  async function transform(name: "x" | "y", rows: Rows | Packed): Promise<unknown> {
    if (name !== "x" && name !== "y") throw new LabError("bad-input", 'The view to transform is "x" or "y".');
    const [saved, view] = [single(), name === "x" ? 0 : 1] as const;
    const table = tableOfView(`The new ${name}`, rows);
    const { components } = await applyToTable(saved, saved.settings.method, { view, table }, new Gate());
    if (isPacked(rows)) return components;
    return Array.from({ length: components.rows }, (_, row) => [...rowOf(components, row)]);
  }
  return {
    result,
    transform: transform as Model["transform"],
    save: () => writeRunFile({ ...single(), result }),
  };
}

export async function open(saved: string | ArrayBuffer | Uint8Array | Blob): Promise<Model> {
  const blob = new Blob([saved as BlobPart]);
  const run = await readRunFile({
    name: "What open was given",
    size: blob.size,
    arrayBuffer: () => blob.arrayBuffer(),
  });
  return modelOf((run.result as FitResult | undefined) ?? plainResult(resultOf(run)), run);
}

/** Just as the command prints it. */
export function plainResult(result: RunResult | FoldsResult): FitResult {
  return JSON.parse(JSON.stringify(result satisfies FitResult));
}
