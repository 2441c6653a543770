import { useState } from "react";
import { viewsUpTo, type ViewIndex, type Views } from "../../common/views";
import type { Picture } from "../../data/details";
import { gridSize } from "../../math/patches";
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
  const picture = pictures?.[view];
  const { drawing, draw, pick } = useDrawing(view, picture);
  const matches = useAnswer("matches", method, drawing ? { view, drawing } : { view, key: picked });
  const { gallery = [], query, partners = [], completion } = matches ?? {};
  return {
    ...{ view, picture, drawing, gallery, query, partners, completion, pick },
    swap: () => setView(views[(views.indexOf(view) + 1) % views.length]),
    draw,
    another() {
      const place = gallery.findIndex(({ key }) => key === (query?.key ?? picked));
      if (gallery.length > 0) pick(gallery[(place + 1) % gallery.length].key);
    },
  };
}

/** What the user has drawn for this view, until they pick a sample. */
export function useDrawing(view: ViewIndex, picture?: Picture) {
  const [drawn, picked] = [useExplore((state) => state.drawn), useExplore((state) => state.picked)];
  const fits =
    picture && drawn?.view === view && drawn.picked === picked && drawn.ink.length === gridSize(picture);
  return {
    drawing: fits ? drawn.ink : undefined,
    draw: (ink: Float32Array) => useExplore.setState({ drawn: { ink, picked, view } }),
    pick: (key: number) => useExplore.setState({ drawn: undefined, picked: key }),
  };
}
