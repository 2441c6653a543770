import { type Activation, ACTIVATIONS } from "../../backend/operations";
import { METHODS, titleOf } from "../../methods/registry";
import { OBJECTIVE_NAMES, type ObjectiveName } from "../../models/objectives/names";
import { SETTINGS } from "../../run/settings-table";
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

export function Controls({
  scene,
  change,
  playback: { position, playing, play, seek },
  last,
  trains,
  finished,
}: ControlsProps) {
  const iteration = Math.floor(position);
  const count = (name: "k" | "component", label: string, help: string, most: number) => (
    <label title={help}>
      {label}{" "}
      <select
        value={Math.min(scene[name], most)}
        onChange={({ target }) => change(name, Number(target.value))}
      >
        {steps(name === "k" ? fewestComponents(scene) : 1, most).map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
    </label>
  );
  return (
    <section className="card play-controls" aria-label="Controls">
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
      <label title="Break the pairs, so that there is nothing to find">
        <input
          type="checkbox"
          checked={scene.shuffled === "yes"}
          onChange={({ target }) => change("shuffled", target.checked ? "yes" : "no")}
        />{" "}
        Shuffle pairs
      </label>
      {scene.k > 1 && count("component", "Show component", "The pair of outputs that the maps show", scene.k)}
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
          {count("k", "Components (k)", SETTINGS.k.help, MOST.components)}
          <label title={SETTINGS.activation.help}>
            Activation{" "}
            <select
              value={scene.activation}
              onChange={({ target }) => change("activation", target.value as Activation)}
            >
              {ACTIVATIONS.map((each) => (
                <option key={each} value={each}>
                  {nameOf(each)}
                </option>
              ))}
            </select>
          </label>
          <label title={SETTINGS.objective.help}>
            Objective{" "}
            <select
              value={scene.objective}
              onChange={({ target }) => change("objective", target.value as ObjectiveName)}
            >
              {OBJECTIVE_NAMES.map((each) => (
                <option key={each} value={each}>
                  {nameOf(each)}
                </option>
              ))}
            </select>
          </label>
          <button onClick={() => change("seed", (scene.seed + 1) % 2 ** 32)}>
            New points and starting weights
          </button>
        </div>
      </details>
    </section>
  );
}
