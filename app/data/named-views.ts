import { listed } from "../common/format";
import { MOST_VIEWS, type Views } from "../common/views";
import { type ValueType, splitViews } from "../settings/value-types";
import { unquoted } from "./columns/column-lists";

/** The views that `view` names. The setting holds no paths, so that links and saved runs can carry it. */
export interface NamedView {
  name: string;
  /** The sheet, array or variable of its file, or "" for the only one. */
  part: string;
}

/** These part a view's name from a file, a part or a column, and one view from the next. */
const RESERVED = /[/#=:,"\p{Cc}]/gu;
const LONGEST_NAME = 60;

export const NAMED_VIEWS: ValueType<NamedView[]> = {
  expects: "NAME=FILE#PART, once for each view. A link holds only the names and parts, as first/second#PART",
  parse(text) {
    const views = (text ? splitViews(text) : []).map((item) => {
      const [, name, part = ""] = /^([^#]*)(?:#(.*))?$/s.exec(item)!;
      return { name, part: unquoted(part) };
    });
    return problemWithNames(views.map(({ name }) => name)) ? undefined : views;
  },
  format: (views) =>
    views
      .map(
        ({ name, part }) =>
          name + (part && `#${/["/]|\s$/.test(part) ? `"${part.replaceAll('"', '""')}"` : part}`),
      )
      .join("/"),
};

/** Why these cannot be the views of a run, if they cannot. No views at all leave it to x and y. */
export function problemWithNames(names: string[]): string | undefined {
  if (names.length > MOST_VIEWS)
    return `There are ${names.length} views, and the lab takes at most ${MOST_VIEWS}.`;
  const repeated = names.find((name, view) => names.indexOf(name) < view);
  if (repeated) return `Two views are called ${listed([repeated])}. Each needs a name of its own.`;
  if (names.includes("metadata"))
    return 'A view cannot be called "metadata", which means the sample details.';
  const unfit = names.find((name) => name === "" || name !== asViewName(name));
  return unfit === undefined
    ? undefined
    : `${listed([unfit])} cannot name a view. A name has 1 to ${LONGEST_NAME} characters, and none of / # = : , or ".`;
}

function asViewName(text: string): string {
  return text.replace(RESERVED, "_").slice(0, LONGEST_NAME).trim();
}

/** The part, or else the file's name without its folder and its ending. */
export function usualViewName(file: string, part = ""): string {
  return asViewName(
    part || file.replace(/^.*[/\\](?=.)|[/\\]$/g, "").replace(/(?<=.)(\.[a-z]\w{0,6})?(\.gz)?$/i, ""),
  );
}

/** What the JSON, CSV headers and commands call the views. A single one is paired with its outcome. */
export function viewKeys({ view }: { view: NamedView[] }): Views<string> {
  const names = view.map(({ name }) => name);
  if (names.length === 1) return [names[0], names[0] === "outcome" ? "the outcome" : "outcome"];
  return names.length > 0 ? names : ["x", "y"];
}

/** An item of a list of columns, without the table that it begins with, as in `y:3`. */
export function withoutTable(item: string, options: { view: NamedView[] }): string {
  const table = [...viewKeys(options), "metadata"].find((key) => item.startsWith(`${key}:`));
  return table ? item.slice(table.length + 1) : item;
}

/** A name for each of these tables, of which no two are alike. */
export function namesFor(tables: { file: string; part: string }[]): string[] {
  const usual = tables.map(({ file, part }) => usualViewName(file, part));
  const repeats = (names: string[], name: string) => names.indexOf(name) !== names.lastIndexOf(name);
  const fuller = usual.map((name, place) =>
    repeats(usual, name) && tables[place].part
      ? asViewName(`${usualViewName(tables[place].file)} ${name}`)
      : name,
  );
  return fuller.map((name, place) =>
    repeats(fuller, name) || ["", "metadata"].includes(name)
      ? `${name.slice(0, LONGEST_NAME - 3)} ${place + 1}`.trim()
      : name,
  );
}
