import { useShallow } from "zustand/react/shallow";
import type { Pair } from "../../common/pair";
import { type ViewIndex, type Views, pairsOf } from "../../common/views";
import { UNNAMED, titleOfView } from "../../data/view-names";
import { namesOfViews } from "../../run/run-spec";
import { useSession } from "../engine-client";
import { useExplore } from "./explore-store";

/** What the current run's views are called: within a sentence, and as titles. */
export function useViewNames(): { names: Views<string>; titles: Views<string> } {
  const names = useSession(useShallow(({ current }) => (current ? namesOfViews(current) : UNNAMED)));
  return { names, titles: names.map(titleOfView) };
}

/** The two views that the plots show. */
export function usePair(): Pair<ViewIndex> {
  const pairs = pairsOf(useViewNames().names.length);
  return pairs[useExplore(({ pair }) => pair) ?? 0] ?? pairs[0];
}
