import { existsSync } from "node:fs";
import { listed } from "../common/format";
import { MOST_VIEWS } from "../common/views";
import { NAMED_VIEWS, type NamedView, problemWithNames, usualViewName } from "../data/named-views";
import { type BySlot, FILE_SETTINGS, VIEW_SLOTS, testSlotOf } from "../data/slots";
import { type Choices, onlyChoices } from "../run/choices";
import { type Arguments, choicesOf, usageError } from "./arguments";

/** From `--view NAME=FILE#PART`, or `--x` and `--y`, to the choices and the path in each slot. */
import { resolve } from "node:path";

export interface ViewFile extends NamedView {
  path: string;
  /** Whether the user gave the name. */
  named: boolean;
}

/** A path that exists is taken whole, so a file's name may hold = or #. */
export function viewFileOf(text: string): ViewFile {
  const equals = existsSync(text) ? -1 : text.indexOf("=");
  const rest = text.slice(equals + 1);
  const hash = existsSync(rest) ? -1 : rest.lastIndexOf("#");
  const [path, part] = hash < 0 ? [rest, ""] : [rest.slice(0, hash), rest.slice(hash + 1)];
  if (!path) throw usageError(`"${text}" names no file. Write NAME=FILE, or the file alone.`);
  return {
    name: equals < 0 ? usualViewName(resolve(path), part) : text.slice(0, equals),
    path,
    part,
    named: equals >= 0,
  };
}

const OF_X_AND_Y = ["x", "y", "x-test", "y-test", "x-part", "y-part"] as const;

export function choicesAndPaths({ values, lists }: Arguments): { choices: Choices; paths: BySlot<string> } {
  const choices = choicesOf(values);
  const paths: BySlot<string> = onlyChoices(choices, FILE_SETTINGS);
  const [views, tests] = [lists.view.map(viewFileOf), lists["view-test"].map(viewFileOf)];
  if (views.length === 0) {
    if (tests.length > 0)
      throw usageError("--view-test goes with --view. With --x and --y, use --x-test and --y-test.");
    return { choices, paths };
  }
  const mixed = OF_X_AND_Y.find((name) => name in choices);
  if (mixed)
    throw usageError(`--${mixed} cannot be used with --view. Give every view as --view NAME=FILE#PART.`);
  const names = views.map(({ name }) => name);
  const problem = problemWithNames(names);
  if (problem) throw usageError(`${problem} Give each as --view NAME=FILE.`);
  if (names.length === 1 && !choices.outcome)
    throw usageError(
      `There is only one view, ${listed(names)}. The lab needs at least two, or else --outcome.`,
    );
  const ordered = testsInOrder(names, tests);
  views.forEach(({ path }, view) => {
    paths[VIEW_SLOTS[view]] = path;
    if (ordered[view]) paths[testSlotOf(VIEW_SLOTS[view])] = ordered[view].path;
  });
  choices.view = NAMED_VIEWS.format(views);
  if (ordered.some(({ part }) => part))
    choices["view-test"] = NAMED_VIEWS.format(ordered.map(({ part }, view) => ({ name: names[view], part })));
  return { choices, paths };
}

/** A test file goes to the view whose name it has. The others take the remaining views in their order. */
function testsInOrder(names: string[], tests: ViewFile[]): ViewFile[] {
  if (tests.length === 0) return [];
  const unknown = tests.find(({ name, named }) => named && !names.includes(name));
  if (unknown)
    throw usageError(
      `--view-test names ${listed([unknown.name])}, and the views are ${listed(names, MOST_VIEWS)}.`,
    );
  const byName = names.map((name) => tests.find((each) => each.name === name));
  const rest = tests.filter((each) => !byName.includes(each));
  if (tests.length !== names.length || rest.some(({ named }) => named))
    throw usageError(`Each view needs one --view-test. The views are ${listed(names, MOST_VIEWS)}.`);
  return byName.map((each) => each ?? rest.shift()!);
}
