import { type CSSProperties, useMemo } from "react";
import type { Shown } from "../../analysis/pictures/pixels";
import { mapPair, type Pair, VIEWS } from "../../common/pair";
import type { Picture } from "../../data/details";
import { builtInOf } from "../../data/sets/registry";
import { useSession } from "../engine-client";
import { leadingSplit } from "../lab/scores";
import { useShownRuns } from "../lab/use-shown-runs";
import { DrawingPad } from "./DrawingPad";
import { useExploredMethod } from "./MethodChoice";
import { SampleView, Thumbnail } from "./Thumbnail";
import { useAnswer } from "./use-answer";
import { useMatches } from "./use-matches";
import "./Completion.css";
import "./Explore.css";

/** Draw one view of an image, and the lab draws the other. */
export default function Completion({ pictures }: { pictures: Pair<Picture | undefined> }) {
  const method = useExploredMethod();
  const { view, picture, drawing, query, partners, completion, swap, draw, another } = useMatches(
    method,
    pictures,
  );
  const [other, explained] = [pictures[1 - view], useAnswer("explained", method, view)];
  const { settings } = useShownRuns();
  const names = builtInOf(settings)?.views?.names.map((side) => `${side} half`) ?? [
    "first view",
    "second view",
  ];
  const heldOut = useSession(({ current }) => leadingSplit(current));
  const ink = drawing ?? query?.pixels?.[view];
  const blank = drawing && !drawing.some(Boolean);
  const note = blank
    ? "Draw on the pad, with the mouse, a finger or the arrow keys."
    : explained === undefined
      ? "Press Train. You can draw while it learns."
      : `Such guesses explain ${Math.round(100 * Math.max(0, explained))}% of the ${names[1 - view]}'s variance, on a sample of ${heldOut} rows.`;
  const guess = useMemo(() => completion?.map((each) => Math.max(0, 1.5 * each - 0.15)) ?? [], [completion]);
  if (!picture) return null;
  const shape = (picture.width + (other?.width ?? 0)) / picture.height;
  const besideInk = (partner: Shown) =>
    mapPair(VIEWS, (each) => (each === view ? ink : partner.pixels?.[each]));
  return (
    <section className="card completion column" aria-label="Completion">
      <div className="spread">
        <h2>
          Draw the {names[view]}, and the lab {other ? "draws the other" : "finds its partners"}
        </h2>
        {other && (
          <button className="quiet" title={`Draw the ${names[1 - view]} instead`} onClick={swap}>
            Swap
          </button>
        )}
      </div>
      <p className="note">{note}</p>
      <div className="easel">
        <div className="room">
          <div
            className="halves"
            style={{ "--shape": shape, flexDirection: view === 0 ? "row" : "row-reverse" } as CSSProperties}
          >
            <DrawingPad {...{ picture, view, ink }} continues={Boolean(drawing)} onDraw={draw} />
            {other && (
              <span
                className="guess"
                role="img"
                aria-label={`The lab's guess at the ${names[1 - view]}`}
                style={{ flex: other.width }}
              >
                <Thumbnail picture={other} view={1 - view} values={guess} />
              </span>
            )}
          </div>
        </div>
        <section className="nearest column" aria-label="Nearest partners">
          <p className="note">These real ones fit best.{!drawing && " The true one is outlined."}</p>
          <ol>
            {partners.map((partner) => (
              <li key={partner.key} className={!drawing && partner.key === query?.key ? "own" : undefined}>
                <SampleView pictures={pictures} sample={{ ...partner, pixels: besideInk(partner) }} />
              </li>
            ))}
          </ol>
          <div className="buttons">
            <button onClick={() => draw(new Float32Array(picture.width * picture.height))}>Clear</button>
            <button title="Show a real one that the model has not trained on" onClick={another}>
              Another
            </button>
          </div>
        </section>
      </div>
    </section>
  );
}
