import { useState } from "react";
import { UNITS_SHOWN } from "../../analysis/pictures/first-layer";
import { fixed, formatCount } from "../../common/format";
import { isConvolution } from "../../common/hidden-layers";
import type { ViewIndex } from "../../common/views";
import { wholePicture } from "../../data/details";
import { rowOf, sum } from "../../math/matrix";
import { largest } from "../../math/statistics";
import { METHODS, titleOf, type MethodName } from "../../methods/registry";
import { useSession } from "../engine-client";
import { SteadyButton } from "../SteadyButton";
import { Convolutions } from "./Convolutions";
import { Extremes, inkOf, readingOfInk, Thumbnail } from "./Thumbnail";
import { useAnswer } from "./use-answer";

/** A strip of weights shows at most this many features. */
const MOST_FEATURES = 120;
const NAMED = 3;

interface InsideProps {
  method: MethodName;
  view: ViewIndex;
}

export default function FirstLayer({ method, view }: InsideProps) {
  const { settings, shape } = useSession((state) => state.current)!;
  const [first] = METHODS[method].network?.(settings, shape).widths[view]?.slice(1, -1) ?? [];
  if (first === undefined)
    return (
      <p className="card note">
        {titleOf(method)} has no hidden layer here. Its components are under “What it means”.
      </p>
    );
  return isConvolution(first) ? <Convolutions {...{ method, view }} /> : <DenseLayer {...{ method, view }} />;
}

/** The first hidden layer's weights, and the rows that excite one of its units. */
function DenseLayer({ method, view }: InsideProps) {
  const [wanted, setUnit] = useState(0);
  const [inside, picture] = [useAnswer("firstLayer", method, view, wanted), useAnswer("pictures")?.[view]];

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
            ? readingOfInk(picture, "a unit")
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
