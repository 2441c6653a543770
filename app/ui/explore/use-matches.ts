import { useState } from "react";
import { type Pair, type ViewIndex, VIEWS } from "../../common/pair";
import type { Picture } from "../../data/details";
import type { MethodName } from "../../methods/registry";
import { useExplore } from "./explore-store";
import { useAnswer } from "./use-answer";

/** The sample or the drawing that is asked about, and what the run makes of it. */
export function useMatches(method: MethodName, pictures?: Pair<Picture | undefined>) {
  const picked = useExplore((state) => state.picked);
  const [chosenView, setView] = useState<ViewIndex>();
  const view = chosenView ?? (pictures?.[1] && !pictures[0] ? 1 : 0);
  const [drawn, setDrawn] = useState<{ ink: Float32Array; picked?: number; view: ViewIndex }>();
  const picture = pictures?.[view];
  const fits =
    picture &&
    drawn?.view === view &&
    drawn.picked === picked &&
    drawn.ink.length === picture.width * picture.height;
  const drawing = fits ? drawn.ink : undefined;
  const matches = useAnswer("matches", method, drawing ? { view, drawing } : { view, key: picked });
  const { gallery = [], query, partners = [], completion } = matches ?? {};
  function pick(key: number) {
    setDrawn(undefined);
    useExplore.setState({ picked: key });
  }
  return {
    ...{ view, picture, drawing, gallery, query, partners, completion, pick },
    swap: () => setView(VIEWS[1 - view]),
    draw: (ink: Float32Array) => setDrawn({ ink, picked, view }),
    another() {
      const place = gallery.findIndex(({ key }) => key === (query?.key ?? picked));
      if (gallery.length > 0) pick(gallery[(place + 1) % gallery.length].key);
    },
  };
}
