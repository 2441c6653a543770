/** `dcca-lab apply` and `predict`. Each returns what goes to standard output. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { listed } from "../common/format";
import { Gate } from "../common/gate";
import { Features } from "../data/features";
import { Mnist } from "../data/mnist/mnist";
import { builtInOf } from "../data/sets/registry";
import { READING_SETTINGS } from "../data/settings";
import { inViewSlots, SLOTS, VIEW_SLOTS } from "../data/slots";
import { parseSetting } from "../run/choices";
import { featuresFor } from "../run/features-for";
import type { Host } from "../run/host";
import { applyToTables, newTablesFor, viewCalled } from "../saving/apply";
import { predictForTables, targetOf, withPredictor } from "../saving/predict";
import { readRunFile } from "../saving/run-file";
import { featuresAgain, includedTables } from "../saving/run-rows";
import type { SavedRun } from "../saving/saved-run";
import { appliedCsv, predictedCsv } from "../saving/tables";
import { choicesOf, parseFlags, usageError } from "./arguments";
import { sourcesAt, userFile, userFiles } from "./load-data";
import { tell } from "./output";
import { viewFileOf } from "./view-flags";

const FLAGS = [
  ...Object.keys(READING_SETTINGS).filter((name) => !name.endsWith("-test")),
  "method",
  "id-column",
];

export async function applyCommand(args: string[]): Promise<string> {
  const { run, method, tables, flags } = await runAndRows("apply", args, []);
  const applied = await applyToTables(run, method, tables, new Gate());
  tell([...flags.diagnostics, ...applied.diagnostics]);
  return appliedCsv(applied);
}

export async function predictCommand(args: string[], host: Host): Promise<string> {
  const { run, saved, method, tables, views, flags } = await runAndRows("predict", args, ["target", "files"]);
  const [target, gate] = [targetOf(run, views, flags.values.target), new Gate()];
  const able = await withPredictor(run, method, () => trainingRows(saved, flags.lists.files, host), gate);
  const predicted = await predictForTables(able, method, tables, target, gate);
  tell([...flags.diagnostics, ...predicted.diagnostics]);
  return predictedCsv(predicted);
}

/** `run` is the `saved` one, with the ways of reading that the flags ask for. */
async function runAndRows(command: string, args: string[], further: string[]) {
  const flags = parseFlags(args, [], [...FLAGS, ...further], 1);
  const { x, y, metadata, method, ...reading } = choicesOf(flags.values);
  if (flags.paths.length === 0) throw usageError(`${command} needs a saved run.`);
  const given = [
    ...Object.entries({ x, y }).flatMap(([name, path]) => (path ? { name, path, part: "" } : [])),
    ...flags.lists.view.map(viewFileOf),
  ];
  if (given.length === 0)
    throw usageError(`${command} needs new rows: --x for view 1, --y for view 2, or --view NAME=FILE.`);
  const saved = await readRunFile(await userFile(flags.paths[0]));
  const views = given.map(({ name }) => viewCalled(saved, name));
  const twice = given.find((_, place) => views.indexOf(views[place]) < place);
  if (twice) throw usageError(`The view ${listed([twice.name])} is given twice.`);
  const slots = views.map((view) => VIEW_SLOTS[view]);
  const sources = await sourcesAt({
    metadata,
    ...Object.fromEntries(given.map(({ path }, place) => [slots[place], path])),
  });
  given.forEach(({ part }, place) => part && (sources[slots[place]] = { ...sources[slots[place]]!, part }));
  return {
    ...(await newTablesFor(saved, sources, reading)),
    saved,
    views,
    flags,
    method: method ? parseSetting("method", method) : saved.settings.method,
  };
}

/** `given` is the folder that holds the run's files, or else those files in the order of its views. */
async function trainingRows(run: SavedRun, given: string[], host: Host): Promise<Features> {
  const { settings, userData } = run;
  if (!userData)
    return featuresFor(await builtInOf(settings)!.load(settings, new Mnist(host.openAsset)), settings);
  const included = includedTables(run);
  if (included) return featuresAgain(run, await included, new Gate());

  const known = SLOTS.filter((slot) => userData.slots[slot]);
  const names = [...new Set(known.map((slot) => userData.slots[slot]!))];
  if (given.length === 0)
    throw usageError(
      `To predict, this run needs the files that it was trained on: ${userData.name}. ${names.length > 0 ? "Give their folder with --files, or give" : "Give"} --files once for each of them, with the views first.`,
    );
  const inFolder =
    given.length === 1 && names.length > 0 && names.every((name) => existsSync(join(given[0], name)));
  const inOrder = [...new Set([...inViewSlots(userData.slots), ...names])];
  const pathOf = (name: string) =>
    inFolder
      ? join(given[0], name)
      : (given.find((path) => basename(path) === name) ?? given[inOrder.indexOf(name)]);
  const paths =
    known.length > 0
      ? known.map((slot) => [slot, pathOf(userData.slots[slot]!)])
      : given.map((path, place) => [["x", "y", "metadata"][place], path]);
  const lacking = names.filter((name) => !pathOf(name));
  if (lacking.length > 0)
    throw usageError(`--files does not give ${listed(lacking)}, which the run was trained on.`);
  const { tables } = await userFiles(Object.fromEntries(paths), host.memoryLimit);
  return featuresAgain(run, await tables(settings), new Gate());
}
