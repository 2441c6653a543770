import { useMemo, type CSSProperties } from "react";
import { PARTNERS } from "../../analysis/downstream/partner-count";
import type { Shown } from "../../analysis/pictures/pixels";
import { numberWord } from "../../common/format";
import { othersThan, type Views } from "../../common/views";
import type { Picture } from "../../data/details";
import { builtInOf } from "../../data/sets/registry";
import { sum } from "../../math/matrix";
import { gridSize } from "../../math/patches";
import { useSession } from "../engine-client";
import { leadingSplit } from "../lab/scores";
import { useShownRuns } from "../lab/use-shown-runs";
import { DrawingPad } from "./DrawingPad";
import { useExploredMethod } from "./MethodChoice";
import { SampleView, Thumbnail } from "./Thumbnail";
import { useAnswer } from "./use-answer";
import { useMatches } from "./use-matches";
import { useViewNames } from "./use-view-names";
import "./Completion.css";
import "./Explore.css";

const NO_INK = new Float32Array();

/** Draw one view of an image, and the lab draws the others. */
export default function Completion({ pictures }: { pictures: Views<Picture | undefined> }) {
  const method = useExploredMethod();
  const { view, picture, drawing, query, partners, completion, swap, draw, another } = useMatches(
    method,
    pictures,
  );
  const [other, explained] = [othersThan(pictures, view).some(Boolean), useAnswer("explained", method, view)];
  const [{ settings }, { names: given }] = [useShownRuns(), useViewNames()];
  const { views } = builtInOf(settings) ?? {};
  const piece = views?.each.split(" ")[0];
  const names =
    views?.names.map((side) => `${side} ${piece}`) ??
    (pictures.length > 2 ? given.map((name) => `${name} view`) : ["first view", "second view"]);
  const rest = pictures.length > 2 ? `other ${numberWord(pictures.length - 1)}` : "other";
  const next = pictures.length > 2 ? `another ${piece ?? "view"}` : `the ${names[1 - view]}`;
  const heldOut = useSession(({ current }) => leadingSplit(current));
  const ink = drawing ?? query?.pixels?.[view];
  const blank = drawing && !drawing.some(Boolean);
  const note =
    explained === undefined
      ? "Press Train. You can draw while it learns."
      : `Such guesses explain ${Math.round(100 * Math.max(0, explained))}% of the ${pictures.length > 2 ? "others'" : `${names[1 - view]}'s`} variance, on a sample of ${heldOut} rows.`;
  const inColour = pictures.some((each) => each?.channels === 3);
  const guesses = useMemo(
    () =>
      completion?.map((guess) => (inColour ? guess : guess?.map((each) => Math.max(0, 1.5 * each - 0.15)))),
    [completion, inColour],
  );
  if (!picture) return null;
  const square = pictures.length === 4 && pictures.every(Boolean);
  const shape = sum(pictures.map((each) => each?.width ?? 0)) / picture.height / (square ? 4 : 1);
  const isOwn = (partner: Shown) => !drawing && partner.key === query?.key;
  const besideInk = (partner: Shown) =>
    pictures.map((_, each) => (each === view ? ink : partner.pixels?.[each]));
  return (
    <section className="card completion column" aria-label="Completion">
      <div className="spread">
        <h2>
          Draw the {names[view]}, and the lab {other ? `draws the ${rest}` : "finds its partners"}
        </h2>
        {other && (
          <button className="quiet" title={`Draw ${next} instead`} onClick={swap}>
            {" "}
            {pictures.length > 2 ? "Next" : "Swap"}
          </button>
        )}
      </div>
      {/* Hidden words keep their room, so that the pad does not move under the first stroke. */}
      <p className="note either">
        <span aria-hidden={blank}>{note}</span>
        <span aria-hidden={!blank}>Draw on the pad, with the mouse, a finger or the arrow keys.</span>
      </p>
      <div className="easel">
        <div className="room">
          <div className={square ? "halves square" : "halves"} style={{ "--shape": shape } as CSSProperties}>
            {pictures.map((each, place) =>
              place === view ? (
                <DrawingPad
                  key="pad"
                  {...{ picture, view, ink }}
                  whole={picture.height * (square ? 2 : 1)}
                  continues={Boolean(drawing)}
                  onDraw={draw}
                />
              ) : (
                each && (
                  <span
                    key={place}
                    className="guess"
                    role="img"
                    aria-label={`The lab's guess at the ${names[place]}`}
                    style={{ flex: each.width }}
                  >
                    <Thumbnail picture={each} view={place} values={guesses?.[place] ?? NO_INK} />{" "}
                  </span>
                )
              ),
            )}
          </div>
        </div>
        <section className="nearest column" aria-label="Nearest partners">
          <p className="note">
            These real ones fit best.{" "}
            <span aria-hidden={!partners.some(isOwn)}>The true one is outlined.</span>
          </p>
          <ol>
            {partners.map((partner) => (
              <li key={partner.key} className={isOwn(partner) ? "own" : undefined}>
                <SampleView pictures={pictures} sample={{ ...partner, pixels: besideInk(partner) }} />
              </li>
            ))}
            {/* Empty frames keep the partners' room, so that the pad stays put when they come. */}
            {Array.from({ length: PARTNERS - partners.length }, (_, place) => (
              <li key={`empty ${place}`} aria-hidden>
                <span className="sample">
                  {pictures.map(
                    (each, side) =>
                      each && <Thumbnail key={side} picture={each} view={side} values={NO_INK} />,
                  )}
                </span>
              </li>
            ))}
          </ol>
          <div className="buttons">
            <button onClick={() => draw(new Float32Array(gridSize(picture)))}>Clear</button>
            <button title="Show a real one that the model has not trained on" onClick={another}>
              Another
            </button>
          </div>
        </section>
      </div>
    </section>
  );
}
