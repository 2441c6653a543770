import { closest, distance } from "fastest-levenshtein";

const lettersOf = (name: string) => [...name].sort().join("");

/** A sentence, if one of the names is near enough to be what was meant. */
export function suggestion(given: string, names: string[], prefix = ""): string {
  const typed = given.toLowerCase();
  const nearest = closest(typed, names);
  const meant =
    distance(typed, nearest) <= Math.max(1, Math.round(typed.length / 3))
      ? nearest
      : names.find(
          (name) => typed.length > 1 && (name.startsWith(typed) || lettersOf(name) === lettersOf(typed)),
        );
  return meant ? ` Did you mean ${prefix}${meant}?` : "";
}
