/** What the views are called in prose and on charts. JSON keys and CSV headers keep x and y. */
import { mapPair, type Pair } from "../common/pair";

export const UNNAMED: Pair<string> = ["view 1", "view 2"];
const LONGEST = 24;

/** From the tables' sources, such as "mrna.csv.gz" or "study.xlsx (Lipids)". Views that share a table have no names. */
export function viewNamesOf(sources: Pair<string>): Pair<string> | undefined {
  const parts = mapPair(sources, (source) =>
    /^(.*?)(?:\.[a-z]\w{0,6})?(?:\.gz)?(?: \((.+)\))?$/is.exec(source)!,
  );
  const names = mapPair(parts, ([, stem, part]) =>
    parts[0][1] === parts[1][1] ? part : stem.split("/").at(-1),
  );
  const short = mapPair(names, (name = "") =>
    name.length > LONGEST ? `${name.slice(0, LONGEST / 2)}…${name.slice(1 - LONGEST / 2)}` : name,
  );
  return short.every((name) => /[\p{L}\p{N}]/u.test(name)) && short[0] !== short[1] ? short : undefined;
}

/** For a heading or an axis. A file's name keeps its own case. */
export function titleOfView(name: string): string {
  return UNNAMED.includes(name) ? name.replace("v", "V") : name;
}
