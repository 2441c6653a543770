import { create } from "zustand";
import type { Method } from "../../experiment/methods";
import { useLab } from "../lab-store";

export const TABS = { space: "Shared space", meaning: "What it means", evidence: "Is it real?" };

interface ExploreState {
  tab: keyof typeof TABS;
  /** Undefined follows the run's own method. */
  method?: Method;
  /** Counted from 0. The first is the one that single-component panels show. */
  components: [number, number];
  /** The keys of the brushed samples. */
  brushed?: Set<number>;
  picked?: number;
}

export const useExplore = create<ExploreState>(() => ({ tab: "space", components: [0, 1] }));

useLab.subscribe(({ current }, before) => {
  if (current?.id !== before.current?.id)
    useExplore.setState({ brushed: undefined, picked: undefined, method: undefined });
});
