import { memo, useRef, useState } from "react";
import { create } from "zustand";
import { mapPair, type Pair } from "../../common/pair";
import type { ViewIndex } from "../../common/views";
import { causesOf, cloudOf, SHAPE_NAMES, type Outline, type Point } from "../../data/simulated/clouds";
import { nameOf } from "../../figures/words";
import { at, type Matrix } from "../../math/matrix";
import { Random } from "../../math/random";
import { METHODS } from "../../methods/registry";
import type { Layer } from "../../models/encoder";
import type { ByMethod } from "../../run/run-state";
import { CloudMap } from "../maps/CloudMap";
import { fieldOf, standardised, type Field } from "../maps/field";
import { useShades } from "../maps/shades";
import { REACH, tidied, type ChangeScene, type Scene } from "./scene";
import { StrokePad } from "./StrokePad";
import { Units, type Unit } from "./Units";
import "./ViewPanel.css";

/** One view's encoder, with each layer's outputs over the square and at the points. */
export interface Evaluated {
  layers: Layer[];
  outputs: Matrix[];
  field: Field;
}

interface ViewPanelProps {
  view: ViewIndex;
  scene: Scene;
  change: ChangeScene;
  component: number;
  points: Matrix;
  network?: Evaluated;
  /** The other view's output for each pair. */
  partners?: Float64Array;
}

/** Each view's last drawing, which stays on offer once another shape has taken its place. */
const useDrawings = create<Record<ViewIndex, Point[] | undefined>>(() => ({}));

export function ViewPanel({ view, scene, change, component, points, network, partners }: ViewPanelProps) {
  const [drawing, setDrawing] = useState(false);
  const [pointedUnit, setUnit] = useState<Unit>();
  const deep = Boolean(METHODS[scene.method].network);
  const unit =
    deep && pointedUnit && pointedUnit.index < scene.hidden[view][pointedUnit.layer]
      ? pointedUnit
      : undefined;
  const enlarged = network && unit && standardised(fieldOf(network.outputs[unit.layer], unit.index));
  const shape = scene.shapes[view];
  const withOwn = <T,>(pair: Pair<T>, own: T) => mapPair(pair, (old, each) => (each === view ? own : old));
  const [kept, room] = [useDrawings((state) => state[view]), useRef<HTMLDivElement>(null)];

  function setShape(outline: Outline) {
    setDrawing(false);
    if (typeof shape !== "string") useDrawings.setState({ [view]: shape });
    change("shapes", withOwn(scene.shapes, outline));
  }
  const caption = drawing
    ? "Draw one stroke, or use the arrows and the space bar. Its start is paired with the other view's."
    : unit
      ? `This is the output of unit ${unit.index + 1} in hidden layer ${unit.layer + 1}.`
      : "The background is this view's output. Each dot has its partner's colour.";
  return (
    <section className={`card column view-panel view-${view + 1}`} aria-label={`View ${view + 1}`}>
      <div className="shapes abreast">
        <h2>View {view + 1}</h2>
        {SHAPE_NAMES.map((name) => (
          <button
            key={name}
            title={nameOf(name)}
            aria-label={nameOf(name)}
            aria-pressed={name === shape && !drawing}
            onClick={() => setShape(name)}
          >
            <Thumbnail outline={name} />
          </button>
        ))}
        {kept && typeof shape === "string" && (
          <button title="Your drawing" aria-label="Your drawing" onClick={() => setShape(kept)}>
            <Thumbnail outline={kept} />
          </button>
        )}
        <button
          className="draw"
          aria-pressed={drawing || typeof shape !== "string"}
          onClick={() => setDrawing(!drawing)}
        >
          {drawing ? "Cancel" : "Draw…"}
        </button>
      </div>
      <div className="map-room" ref={room}>
        <CloudMap
          points={points}
          reach={REACH}
          cells={(enlarged ?? network?.field)?.cells}
          values={enlarged?.points ?? partners}
          summary={`View ${view + 1}'s points, over a map of its output`}
        >
          {drawing && (
            <StrokePad onStroke={(stroke) => setShape(tidied(stroke))} onCancel={() => setDrawing(false)} />
          )}
        </CloudMap>
      </div>
      <p className="note caption">{caption}</p>
      {deep ? (
        <Units
          {...{ view, component }}
          layers={network?.layers}
          outputs={network?.outputs}
          widths={scene.hidden[view]}
          onPoint={setUnit}
          onTap={() => room.current?.scrollIntoView({ block: "nearest" })}
          onResize={(widths) => change("hidden", withOwn(scene.hidden, widths))}
        />
      ) : (
        <p className="units plain">{EXPLANATIONS[scene.method]}</p>
      )}
    </section>
  );
}

const EXPLANATIONS: ByMethod<string> = {
  cca: "Linear CCA can only choose a direction, so its map is always a set of straight, even bands.",
  kcca: "Kernel CCA puts a smooth bump on each of 128 points, and chooses only how high each bump is.",
};

const Thumbnail = memo(function Thumbnail({ outline }: { outline: Outline }) {
  const shades = useShades();
  const causes = causesOf(170, new Random(1));
  const cloud = cloudOf(outline, causes, 0, new Random(2));
  return (
    <svg viewBox="-1.1 -1.1 2.2 2.2" aria-hidden>
      {causes.map((cause, i) => (
        <circle key={i} cx={at(cloud, i, 0)} cy={-at(cloud, i, 1)} r={0.085} fill={shades.text(2 * cause)} />
      ))}
    </svg>
  );
});
