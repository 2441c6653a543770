import { lazy, Suspense, useState } from "react";
import { joinedByAnd } from "../../common/format";
import { eachPair, placeOfPair, type ViewIndex } from "../../common/views";
import { steps } from "../../figures/axis";
import { clamp } from "../../math/statistics";
import { titleOf } from "../../methods/registry";
import { useSession } from "../engine-client";
import { Select } from "../parts/Select";
import { TABS, useExplore } from "./explore-store";
import { MethodChoice, useExploredMethod } from "./MethodChoice";
import { SharedSpace } from "./SharedSpace";
import { useAnswer } from "./use-answer";
import { useComponentNumber } from "./use-chance";
import { usePictures } from "./use-pictures";
import { useMeasuredViews, usePair, useViewNames } from "./use-view-names";
import "./Explore.css";

const [SpaceMaps, FirstLayer] = [lazy(() => import("./SpaceMaps")), lazy(() => import("./FirstLayer"))];
const Loadings = lazy(() => import("./LoadingsTab"));
const FeaturesTab = lazy(() => import("../features/FeaturesTab"));
const PredictTab = lazy(() => import("../predict/PredictTab"));
const PairGrid = lazy(() => import("./PairGrid"));
const Evidence = lazy(() => import("./Evidence"));

/** The panels under the curves. */
export default function Explore() {
  const { tab: wanted, components: chosen, failure, attempts } = useExplore();
  const lacking = {
    // A pixel has no name worth listing, and "What it means" shows them as pictures.
    features: usePictures()?.every(Boolean),
    predict: useSession(({ current }) => !current?.userData),
  };
  const tabs = Object.entries(TABS).filter(([name]) => !lacking[name as keyof typeof lacking]);
  const tab = tabs.some(([name]) => name === wanted) ? wanted : "meaning";
  const [method, { titles }] = [useExploredMethod(), useViewNames()];
  const [chosenView, setView] = useState<ViewIndex | "shared">();
  const pair = usePair();
  const measured = useMeasuredViews();
  const offered = tab === "map" && measured.length > 2 ? (["shared", ...measured] as const) : measured;
  const view = offered.find((each) => each === chosenView) ?? offered[0];
  const k = useSession(({ current }) => current?.state?.scores[method]?.train.length ?? 1);
  const [strongest = 0, next = 1] = useAnswer("leading", method) ?? [];
  const numberOf = useComponentNumber(method);
  const components = (chosen ?? [strongest, next]).map((each) => clamp(each, 0, k - 1)) as [number, number];
  const choice = (which: number) => (
    <Select
      label={which === 0 ? "Component" : "Second component"}
      values={steps(0, k - 1)}
      value={components[which]}
      titleOf={numberOf}
      onChange={(to) => useExplore.setState({ components: components.with(which, to) as [number, number] })}
    />
  );
  return (
    <section className="explore" aria-label="Explore">
      <div className="explore-bar row">
        {tabs.map(([name, title]) => (
          <button
            key={name}
            className="tab"
            aria-pressed={name === tab}
            onClick={() => useExplore.setState({ tab: name as keyof typeof TABS, failure: undefined })}
          >
            {title}
          </button>
        ))}
        <span className="note">
          <MethodChoice />{" "}
          {(tab === "map" || tab === "inside") && (
            <Select
              label="View"
              values={offered}
              value={view}
              onChange={setView}
              titleOf={(each) => (each === "shared" ? "All the views" : titles[each])}
            />
          )}
          {["space", "meaning", "features"].includes(tab) && (
            <>
              {titles.length > 2 && (
                <Select
                  label="Pair of views"
                  values={[...eachPair(titles).keys()]}
                  value={placeOfPair(titles.length, pair)}
                  titleOf={(place) => joinedByAnd(eachPair(titles)[place])}
                  onChange={(place) => useExplore.setState({ pair: place })}
                />
              )}{" "}
              component {choice(0)} and {choice(1)}
            </>
          )}
        </span>
      </div>
      {failure ? (
        <p className="card notice" role="alert">
          {failure}
          <button onClick={() => useExplore.setState({ failure: undefined, attempts: attempts + 1 })}>
            Try again
          </button>
        </p>
      ) : k === 0 ? (
        <p className="card note">
          {titleOf(method)} found no component, since its outputs do not vary. There is nothing to plot.
        </p>
      ) : (
        <div className={`panels ${tab}-tab`}>
          <Suspense>
            {tab === "space" && titles.length > 2 && <PairGrid {...{ method, components }} />}
            {tab === "space" && <SharedSpace {...{ method, components }} />}
            {tab === "map" && <SpaceMaps key={`${method} ${view}`} {...{ method, view }} />}
            {tab === "meaning" && <Loadings {...{ method, components }} />}
            {tab === "features" && <FeaturesTab {...{ method, components }} />}
            {tab === "inside" && view !== "shared" && (
              <FirstLayer key={`${method} ${view}`} {...{ method, view }} />
            )}
            {tab === "predict" && <PredictTab method={method} />}
            {tab === "evidence" && <Evidence key={method} method={method} />}
          </Suspense>
        </div>
      )}
    </section>
  );
}
