import { ACTIVATIONS } from "../../backend/operations";
import { METHODS, titleOf } from "../../methods/registry";
import { OBJECTIVE_NAMES } from "../../models/objectives/names";
import { SETTINGS } from "../../run/settings-table";
import { Checkbox } from "../parts/Checkbox";
import { Select } from "../parts/Select";
import { Slider, steps } from "../Slider";
import { SteadyButton } from "../SteadyButton";
import { nameOf } from "../words";
import {
  type ChangeScene,
  CONTROLS,
  fewestComponents,
  MOST,
  NOISES,
  POINT_COUNTS,
  type Scene,
} from "./scene";
import type { Playback } from "./use-playback";
import "./Controls.css";

interface ControlsProps {
  scene: Scene;
  change: ChangeScene;
  playback: Playback;
  /** The last iteration that there is. */
  last: number;
  trains: boolean;
  finished: boolean;
}

export function Controls({ scene, change, playback, last, trains, finished }: ControlsProps) {
  const { position, playing, play, seek } = playback;
  const iteration = Math.floor(position);
  const count = (name: "k" | "component", least: number, most: number) => (
    <Select
      values={steps(least, most)}
      value={Math.min(scene[name], most)}
      onChange={(to) => change(name, to)}
    />
  );
  const named = <Name extends "activation" | "objective">(name: Name, values: readonly Scene[Name][]) => (
    <Select values={values} value={scene[name]} onChange={(to) => change(name, to)} titleOf={nameOf} />
  );
  return (
    <section className="card play-controls row" aria-label="Controls">
      <div className="timeline">
        <SteadyButton className="primary" disabled={!trains} onClick={playing ? () => seek(position) : play}>
          {playing ? "Pause" : finished && trains ? "Replay" : "Train"}
        </SteadyButton>
        <SteadyButton
          title="Show one more iteration"
          disabled={!trains || finished}
          onClick={() => seek(iteration + 1)}
        >
          Step
        </SteadyButton>
        <SteadyButton
          title="Go back to the starting weights"
          disabled={!trains || position === 0}
          onClick={() => seek(0)}
        >
          Reset
        </SteadyButton>
        {trains ? (
          <label>
            <span>Iteration {iteration}</span>
            <input
              type="range"
              aria-label="Iteration"
              max={last}
              value={iteration}
              // A new run shortens the slider, which moves it without React seeing. onChange would then miss a return to the old place.
              onInput={({ currentTarget }) => seek(Number(currentTarget.value))}
            />
          </label>
        ) : (
          <span className="note">{titleOf(scene.method)} is solved in one step, with no training.</span>
        )}
      </div>
      <div className="segments" role="group" aria-label="Method">
        {(CONTROLS.method.type.choices as Scene["method"][]).map((method) => (
          <button
            key={method}
            aria-pressed={method === scene.method}
            onClick={() => change("method", method)}
          >
            {METHODS[method].adjective}
          </button>
        ))}
      </div>
      <Checkbox
        title="Break the pairs, so that there is nothing to find"
        checked={scene.shuffled === "yes"}
        onChange={(on) => change("shuffled", on ? "yes" : "no")}
      >
        Shuffle pairs
      </Checkbox>
      {scene.k > 1 && (
        <label title="The pair of outputs that the maps show">
          Show component {count("component", 1, scene.k)}
        </label>
      )}
      <details className="more">
        <summary>
          <span className="long">Noise, points and more</span>
          <span className="short">More</span>
        </summary>
        <div className="card">
          <Slider label="Noise" values={NOISES} value={scene.noise} onChange={(to) => change("noise", to)} />
          <Slider
            label="Points"
            values={POINT_COUNTS}
            value={scene.points}
            onChange={(to) => change("points", to)}
          />
          <label title={SETTINGS.k.help}>
            Components (k) {count("k", fewestComponents(scene), MOST.components)}
          </label>
          <label title={SETTINGS.activation.help}>Activation {named("activation", ACTIVATIONS)}</label>
          <label title={SETTINGS.objective.help}>Objective {named("objective", OBJECTIVE_NAMES)}</label>
          <button onClick={() => change("seed", (scene.seed + 1) % 2 ** 32)}>
            New points and starting weights
          </button>
        </div>
      </details>
    </section>
  );
}
