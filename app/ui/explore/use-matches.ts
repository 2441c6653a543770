import { useState } from "react";
import { type ViewIndex, type Views, viewsUpTo } from "../../common/views";
import type { Picture } from "../../data/details";
import type { MethodName } from "../../methods/registry";
import { useExplore } from "./explore-store";
import { useAnswer } from "./use-answer";
import { useViewNames } from "./use-view-names";

/** The sample or the drawing that is asked about, and what the run makes of it. */
export function useMatches(method: MethodName, pictures?: Views<Picture | undefined>) {
  const picked = useExplore((state) => state.picked);
  const [chosenView, setView] = useState<ViewIndex>();
  const { length: count } = useViewNames().names;
  // Where some views are pictures, only those can be drawn.
  const views = pictures?.flatMap((each, place) => (each ? place : [])) ?? viewsUpTo(count);
  const view = views.find((each) => each === chosenView) ?? views[0];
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
    swap: () => setView(views[(views.indexOf(view) + 1) % views.length]),
    draw: (ink: Float32Array) => setDrawn({ ink, picked, view }),
    another() {
      const place = gallery.findIndex(({ key }) => key === (query?.key ?? picked));
      if (gallery.length > 0) pick(gallery[(place + 1) % gallery.length].key);
    },
  };
}
