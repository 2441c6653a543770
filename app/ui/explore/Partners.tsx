import { useState } from "react";
import type { ViewIndex } from "../../common/pair";
import type { MethodName } from "../../methods/registry";
import { DrawingPad } from "./DrawingPad";
import { useExplore } from "./explore-store";
import { SampleView, sampleName } from "./Ink";
import { useAnswer } from "./use-answer";

/** Cross-view retrieval, for a sample or a drawing. */
export function Partners({ method }: { method: MethodName }) {
  const picked = useExplore((state) => state.picked);
  const pictures = useAnswer("pictures");
  const [view, setView] = useState<ViewIndex>(0);
  const [drawn, setDrawn] = useState<{ ink: Float32Array; picked?: number; view: ViewIndex }>();
  const picture = pictures?.[view];
  const drawing = picture && drawn?.view === view && drawn.picked === picked ? drawn.ink : undefined;
  const matches = useAnswer("matches", method, drawing ? { view, drawing } : { view, key: picked });
  const { gallery = [], query, partners = [] } = matches ?? {};
  const ink = drawing ?? query?.inks?.[view];

  function pick(key: number) {
    setDrawn(undefined);
    useExplore.setState({ picked: key });
  }
  const another = () =>
    gallery.length > 0 &&
    pick(gallery[(gallery.findIndex(({ key }) => key === (query?.key ?? picked)) + 1) % gallery.length].key);

  return (
    <section className="card partners" aria-label="Nearest partners">
      <div className="spread">
        <h2>{picture ? "Draw, and find partners" : "Nearest partners"}</h2>
        <button
          className="quiet"
          title="Search in the other direction"
          onClick={() => setView(view === 0 ? 1 : 0)}
        >
          Swap
        </button>
      </div>
      <p className="note">
        Nearest in view {2 - view}.{!drawing && " Its own is ringed."}
      </p>
      <div className={picture ? "asked pictured" : "asked"}>
        {picture ? (
          <div>
            <DrawingPad
              {...{ picture, view, ink }}
              continues={Boolean(drawing)}
              onDraw={(next) => setDrawn({ ink: next, picked, view })}
            />
            <button
              className="quiet"
              onClick={() =>
                setDrawn({ ink: new Float32Array(picture.width * picture.height), picked, view })
              }
            >
              Clear
            </button>{" "}
            <button className="quiet" onClick={another}>
              Next
            </button>
          </div>
        ) : (
          <select
            aria-label="Sample"
            value={query?.key ?? ""}
            onChange={({ target }) => pick(Number(target.value))}
          >
            {gallery.map((sample) => (
              <option key={sample.key} value={sample.key}>
                {sampleName(sample)}
              </option>
            ))}
          </select>
        )}
        <ol>
          {partners.map((partner) => (
            <li key={partner.key} className={partner.key === query?.key ? "own" : undefined}>
              <SampleView
                pictures={pictures}
                sample={{
                  ...partner,
                  inks: view === 0 ? [ink, partner.inks?.[1]] : [partner.inks?.[0], ink],
                }}
              />
            </li>
          ))}
        </ol>
      </div>
    </section>
  );
}
