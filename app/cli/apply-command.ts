import { printable } from "../common/format";
import { Gate } from "../common/gate";
import { VIEWS } from "../common/pair";
import { parseSetting } from "../run/choices";
import { type Applied, applyRun } from "../saving/apply";
import { readRunFile } from "../saving/run-file";
import { appliedCsv } from "../saving/tables";
import { choicesOf, parseFlags, usageError } from "./arguments";
import { filesAt, userFile } from "./load-data";

const FLAGS = [
  "x",
  "y",
  "metadata",
  "method",
  "x-part",
  "y-part",
  "metadata-part",
  "header",
  "decimal",
  "transpose",
  "encoding",
  "skip-rows",
  "skip-columns",
  "long-table",
  "id-column",
];

/** `dcca-lab apply`. Returns what goes to standard output. */
export async function applyCommand(args: string[]): Promise<string> {
  const { values, paths } = parseFlags(args, [], FLAGS, 1);
  const { x, y, metadata, method, ...reading } = choicesOf(values);
  if (paths.length === 0) throw usageError("apply needs a saved run.");
  if (!x && !y) throw usageError("apply needs new rows: --x for view 1, or --y for view 2.");
  const run = await readRunFile(await userFile(paths[0]));
  const chosen = method ? parseSetting("method", method) : run.settings.method;
  const { state } = run.fit;
  if (state.phase !== "finished" && chosen === run.settings.method)
    console.error(
      `Note: This run was not finished. Its weights are those of ${state.unit} ${state.scoredIteration ?? state.iteration}.`,
    );

  const applied: Applied[] = [];
  for (const view of VIEWS) {
    const path = [x, y][view];
    if (!path) continue;
    const files = {
      view,
      rows: await filesAt(path),
      metadata: metadata ? await userFile(metadata) : undefined,
    };
    applied.push(await applyRun(run, chosen, files, reading, new Gate()));
  }
  const csv = appliedCsv(applied);
  for (const note of new Set(applied.flatMap(({ notes }) => notes)))
    console.error(`Note: ${printable(note)}`);
  return csv;
}
