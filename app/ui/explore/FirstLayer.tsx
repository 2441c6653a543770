import { useState } from "react";
import { UNITS_SHOWN } from "../../analysis/pictures/first-layer";
import { fixed, formatCount } from "../../common/format";
import type { ViewIndex } from "../../common/views";
import { wholePicture } from "../../data/details";
import { rowOf, sum } from "../../math/matrix";
import { largest } from "../../math/statistics";
import { METHODS, type MethodName, titleOf } from "../../methods/registry";
import { SteadyButton } from "../SteadyButton";
import { useSession } from "../engine-client";
import { Extremes, Thumbnail, inkOf } from "./Thumbnail";
import { useAnswer } from "./use-answer";

/** A strip of weights shows at most this many features. */
const MOST_FEATURES = 120;
const NAMED = 3;

/** The first hidden layer's weights, and the rows that excite one of its units. */
export default function FirstLayer({ method, view }: { method: MethodName; view: ViewIndex }) {
  const [wanted, setUnit] = useState(0);
  const run = useSession((state) => state.current)!;
  const hidden = (METHODS[method].network?.(run.settings, run.shape).widths[view].length ?? 0) > 2;
  const [inside, picture] = [useAnswer("firstLayer", method, view, wanted), useAnswer("pictures")?.[view]];
  if (!hidden)
    return (
      <p className="card note">
        {titleOf(method)} has no hidden layer here. Its components are under “What it means”.
      </p>
    );
  if (!inside) return <p className="card note">The weights appear once training has begun.</p>;

  const { units, weights, names, ends } = inside;
  const unit = Math.min(wanted, units - 1);
  const first = unit - (unit % UNITS_SHOWN);
  const shape = picture ?? wholePicture(1, Math.min(weights.cols, MOST_FEATURES));
  function tileOf(row: number): Float32Array {
    const unitWeights = rowOf(weights, row);
    const typical = Math.sqrt(sum(unitWeights.map((each) => each * each)) / unitWeights.length);
    return inkOf(shape, unitWeights, 2.5 * typical);
  }
  const unitWeights = rowOf(weights, Math.min(unit - first, weights.rows - 1));
  const strongest = largest(unitWeights.map(Math.abs), NAMED).map(
    (j) => `${names[j]} (${fixed(unitWeights[j], 2)})`,
  );
  const turn = (label: string, sign: string, to: number) => (
    <SteadyButton
      aria-label={label}
      title={label}
      disabled={to < 0 || to >= units}
      onClick={() => setUnit(to)}
    >
      {sign}
    </SteadyButton>
  );
  return (
    <>
      <section className="card first-layer" aria-label="First layer">
        <div className="spread">
          <h2>
            The weights of units {first + 1} to {first + weights.rows}, of {formatCount(units)} in the first
            layer
          </h2>
          <span className="spread">
            {turn("Previous units", "‹", first - UNITS_SHOWN)}
            {turn("Next units", "›", first + UNITS_SHOWN)}
          </span>
        </div>
        <p className="note">
          {picture
            ? "Ink in the coloured areas excites a unit, and ink in the grey areas quietens it."
            : "Each strip has a cell for each feature. Colour excites the unit, and grey quietens it."}{" "}
          Choose one to see what it responds to.
        </p>
        <div className={picture ? "tiles" : "tiles strips"}>
          {Array.from({ length: weights.rows }, (_, row) => (
            <button
              key={row}
              aria-label={`Unit ${first + row + 1}`}
              aria-pressed={first + row === unit}
              onClick={() => setUnit(first + row)}
            >
              <Thumbnail picture={shape} view={view} values={tileOf(row)} />
            </button>
          ))}
        </div>
      </section>
      <section className="card extremes" aria-label="What excites the unit">
        <h2>Unit {unit + 1}</h2>
        {!picture && <p className="note">Its largest weights are on {strongest.join(", ")}.</p>}
        <Extremes titles={["These excite it most.", "These excite it least."]} ends={ends} />
      </section>
    </>
  );
}
