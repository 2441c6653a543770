/** What the views are called in prose and on charts. named-views.ts has what the JSON and CSV headers call them. */
import { type ViewIndex, type Views, viewsUpTo } from "../common/views";

export const unnamed = (view: ViewIndex) => `view ${view + 1}`;
export const UNNAMED = viewsUpTo(2).map(unnamed);
const LONGEST = 24;

/** For the two views of x and y, from their tables' sources, such as "mrna.csv.gz" or "study.xlsx (Lipids)". Views that share a table have no names. */
export function viewNamesOf(sources: Views<string>): Views<string> | undefined {
  const parts = sources.map((source) => /^(.*?)(?:\.[a-z]\w{0,6})?(?:\.gz)?(?: \((.+)\))?$/is.exec(source)!);
  const names = parts.map(([, stem, part]) => (parts[0][1] === parts[1][1] ? part : stem.split("/").at(-1)));
  const short = names.map((name = "") =>
    name.length > LONGEST ? `${name.slice(0, LONGEST / 2)}…${name.slice(1 - LONGEST / 2)}` : name,
  );
  return short.every((name) => /[\p{L}\p{N}]/u.test(name)) && short[0] !== short[1] ? short : undefined;
}

/** For a heading or an axis. A file's name keeps its own case. */
export function titleOfView(name: string): string {
  return /^view \d$/.test(name) ? name.replace("v", "V") : name;
}
