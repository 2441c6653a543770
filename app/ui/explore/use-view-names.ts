import { useShallow } from "zustand/react/shallow";
import { BOTH_VIEWS, type Pair } from "../../common/pair";
import { pairsOf, viewsUpTo, type ViewIndex, type Views } from "../../common/views";
import { measuredOf } from "../../data/dataset";
import { titleOfView, UNNAMED } from "../../data/view-names";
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

/** The current run's views, less an outcome that stands as one. */
export function useMeasuredViews(): Views<ViewIndex> {
  return useSession(
    useShallow(({ current }) =>
      current ? measuredOf(viewsUpTo(current.shape.features.length), current.shape) : BOTH_VIEWS,
    ),
  );
}
