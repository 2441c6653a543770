import { create } from "zustand";
import type { ViewIndex } from "../../common/views";
import type { MethodName } from "../../methods/registry";

export const TABS = {
  space: "Shared space",
  map: "Map",
  meaning: "What it means",
  features: "Which features?",
  inside: "Inside the network",
  predict: "Predict",
  evidence: "Is it real?",
};

interface ExploreState {
  tab: keyof typeof TABS;
  /** Undefined follows the run's own method. */
  method?: MethodName;
  /** Counted from 0. The first is the one that single-component panels show. Undefined follows the dev rows' choice. */
  components?: [number, number];
  /** Of several views: the place of the two that the plots show, in a list by pair. */
  pair?: number;
  /** The keys of the brushed samples. */
  brushed?: Set<number>;
  picked?: number;
  /** It stands in for the sample that was `picked` when it was drawn. */
  drawn?: { ink: Float32Array; picked?: number; view: ViewIndex };
  /** Why the run's rows could not be had. Asking again is one more of the `attempts`. */
  failure?: string;
  attempts: number;
  /** The id of a run whose verdict the user has cancelled. */
  unjudged?: string;
}

export const useExplore = create<ExploreState>(() => ({ tab: "space", attempts: 0 }));

/** What was picked in one run means nothing in the next. */
export function forgetSelection(): void {
  useExplore.setState({
    brushed: undefined,
    picked: undefined,
    method: undefined,
    components: undefined,
    pair: undefined,
    failure: undefined,
    unjudged: undefined,
  });
}
