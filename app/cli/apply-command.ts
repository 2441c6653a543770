import { Gate } from "../common/gate";
import { READING_SETTINGS } from "../data/settings";
import { parseSetting } from "../run/choices";
import { applyToFiles } from "../saving/apply";
import { readRunFile } from "../saving/run-file";
import { appliedCsv } from "../saving/tables";
import { choicesOf, parseFlags, usageError } from "./arguments";
import { sourcesAt, userFile } from "./load-data";
import { tell } from "./output";

const FLAGS = [
  ...Object.keys(READING_SETTINGS).filter((name) => !name.endsWith("-test")),
  "method",
  "id-column",
];

/** `dcca-lab apply`. Returns what goes to standard output. */
export async function applyCommand(args: string[]): Promise<string> {
  const { values, paths, diagnostics } = parseFlags(args, [], FLAGS, 1);
  const { x, y, metadata, method, ...reading } = choicesOf(values);
  if (paths.length === 0) throw usageError("apply needs a saved run.");
  if (!x && !y) throw usageError("apply needs new rows: --x for view 1, or --y for view 2.");
  const run = await readRunFile(await userFile(paths[0]));
  const chosen = method ? parseSetting("method", method) : run.settings.method;
  const applied = await applyToFiles(run, chosen, await sourcesAt({ x, y, metadata }), reading, new Gate());
  tell([...diagnostics, ...applied.diagnostics]);
  return appliedCsv(applied);
}
