import { mapPair, type Pair } from "../../common/pair";
import { titleOfView, UNNAMED } from "../../data/view-names";
import { useSession } from "../engine-client";

/** What the current run's views are called: within a sentence, and as titles. */
export function useViewNames(): { names: Pair<string>; titles: Pair<string> } {
  const names = useSession(({ current }) => current?.userData?.viewNames) ?? UNNAMED;
  return { names, titles: mapPair(names, titleOfView) };
}
