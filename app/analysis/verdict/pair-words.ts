import { joinedByAnd, joinedByOr, numberWord } from "../../common/format";
import type { Pair } from "../../common/pair";
import { type Views, eachPair } from "../../common/views";
import type { PairEvidence } from "./evidence";

/** Which pairs of several views are linked, in words. */
/** More pairs than this are counted, and not named. */
const MOST_NAMED = 3;

function between(pairs: Pair<string>[]): string {
  const each = pairs.map((pair) => `between ${joinedByAnd(pair)}`);
  return each.length > 1 ? `${each.slice(0, -1).join(", ")}, and ${each.at(-1)}` : each[0];
}

/** For pairs of which at least one is linked. `found` has no full stop, and `are` is its verb. */
export function describeLinks(
  pairs: PairEvidence[],
  names: Views<string>,
  are = "are",
): { found: string; missing?: string } {
  const having = (linked: boolean) => eachPair(names).filter((_, pair) => pairs[pair].linked === linked);
  const linked = having(true);
  const joined = names.filter((name) => linked.some((pair) => pair.includes(name)));
  const apart = names.filter((name) => !joined.includes(name));
  const gaps = having(false).filter((pair) => pair.every((name) => joined.includes(name)));
  const found =
    gaps.length === 0
      ? `${joined.length > 4 && apart.length === 0 ? `The ${numberWord(joined.length)} views` : `The ${joinedByAnd(joined)} data`} ${joined.length === 2 ? are : are === "are" ? "are all" : `all ${are}`} linked`
      : linked.length > MOST_NAMED
        ? `Of the ${pairs.length} pairs of views, ${linked.length} ${are} linked`
        : `The views ${are} linked ${between(linked)}`;
  const missing = [
    apart.length > 0 ? `with ${joinedByOr(apart)}` : [],
    gaps.length > 0 && gaps.length <= MOST_NAMED ? between(gaps) : [],
  ].flat();
  return { found, missing: missing.length > 0 ? `No link was found ${missing.join(", or ")}.` : undefined };
}

/** The sentence for links that the test found and the components do not hold, if there are any. */
export function describeUnheld(pairs: PairEvidence[], names: Views<string>): string | undefined {
  const unheld = eachPair(names).filter((_, pair) => pairs[pair].linked && pairs[pair].aboveChance === 0);
  if (unheld.length === 0) return undefined;
  const which = unheld.length > MOST_NAMED ? `in ${unheld.length} of the pairs` : between(unheld);
  return `No component holds the link ${which}. To see it, ask for more components, or fit those two views alone.`;
}
