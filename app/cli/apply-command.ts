import { listed } from "../common/format";
import { Gate } from "../common/gate";
import { READING_SETTINGS } from "../data/settings";
import { VIEW_SLOTS } from "../data/slots";
import { parseSetting } from "../run/choices";
import { applyToFiles, viewCalled } from "../saving/apply";
import { readRunFile } from "../saving/run-file";
import { appliedCsv } from "../saving/tables";
import { choicesOf, parseFlags, usageError } from "./arguments";
import { sourcesAt, userFile } from "./load-data";
import { tell } from "./output";
import { viewFileOf } from "./view-flags";

const FLAGS = [
  ...Object.keys(READING_SETTINGS).filter((name) => !name.endsWith("-test")),
  "method",
  "id-column",
];

/** `dcca-lab apply`. Returns what goes to standard output. */
export async function applyCommand(args: string[]): Promise<string> {
  const { values, lists, paths, diagnostics } = parseFlags(args, [], FLAGS, 1);
  const { x, y, metadata, method, ...reading } = choicesOf(values);
  if (paths.length === 0) throw usageError("apply needs a saved run.");
  const given = [
    ...Object.entries({ x, y }).flatMap(([name, path]) => (path ? { name, path, part: "" } : [])),
    ...lists.view.map(viewFileOf),
  ];
  if (given.length === 0)
    throw usageError("apply needs new rows: --x for view 1, --y for view 2, or --view NAME=FILE.");
  const run = await readRunFile(await userFile(paths[0]));
  const chosen = method ? parseSetting("method", method) : run.settings.method;
  const slots = given.map(({ name }) => VIEW_SLOTS[viewCalled(run, name)]);
  const twice = given.find((_, place) => slots.indexOf(slots[place]) < place);
  if (twice) throw usageError(`The view ${listed([twice.name])} is given twice.`);
  const sources = await sourcesAt({
    metadata,
    ...Object.fromEntries(given.map(({ path }, place) => [slots[place], path])),
  });
  given.forEach(({ part }, place) => part && (sources[slots[place]] = { ...sources[slots[place]]!, part }));
  const applied = await applyToFiles(run, chosen, sources, reading, new Gate());
  tell([...diagnostics, ...applied.diagnostics]);
  return appliedCsv(applied);
}
