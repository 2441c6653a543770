import { ACTIVATIONS } from "../../backend/operations";
import { steps } from "../../figures/axis";
import { nameOf } from "../../figures/words";
import { METHODS, titleOf } from "../../methods/registry";
import { OBJECTIVE_NAMES } from "../../models/objectives/names";
import { SETTINGS } from "../../run/settings-table";
import { Checkbox } from "../parts/Checkbox";
import { Select } from "../parts/Select";
import { Slider } from "../Slider";
import { SteadyButton } from "../SteadyButton";
import {
  CONTROLS,
  fewestComponents,
  MOST,
  NOISES,
  POINT_COUNTS,
  type ChangeScene,
  type Scene,
} from "./scene";
import type { Playback } from "./use-playback";
import "./Controls.css";

import { useEffect, useRef } from "react";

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
  const more = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const controller = new AbortController();
    function close(event: MouseEvent | KeyboardEvent) {
      const panel = more.current!;
      if (!panel.open || ("key" in event ? event.key !== "Escape" : event.composedPath().includes(panel)))
        return;
      panel.open = false;
      if (!("key" in event)) return;
      // Otherwise Esc would also end a presentation.
      event.stopPropagation();
      panel.querySelector("summary")!.focus();
    }
    for (const type of ["click", "keydown"] as const)
      addEventListener(type, close, { signal: controller.signal, capture: true });
    return () => controller.abort();
  }, []);

  const jump = (text: string, title: string, to: number, atEnd: boolean) => (
    <SteadyButton title={title} disabled={!trains || atEnd} onClick={() => seek(to)}>
      {text}
    </SteadyButton>
  );
  const count = (name: "k" | "component", least: number, most: number) => (
    <Select
      values={steps(least, most)}
      value={Math.min(scene[name], most)}
      onChange={(to) => change(name, to)}
    />
  );
  const bound = <Name extends keyof Scene>(name: Name) => ({
    value: scene[name],
    onChange: (to: Scene[Name]) => change(name, to),
  });
  return (
    <section className="card play-controls row" aria-label="Controls">
      <div className="timeline abreast">
        <SteadyButton className="primary" disabled={!trains} onClick={playing ? () => seek(position) : play}>
          {playing ? "Pause" : finished && trains ? "Replay" : "Train"}
        </SteadyButton>
        {jump("Step", "Show one more iteration", iteration + 1, finished)}
        {jump("Reset", "Go back to the starting weights", 0, position === 0)}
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
      <details className="more" ref={more}>
        <summary>
          <span className="long">Noise, points and more</span>
          <span className="short">More</span>
        </summary>
        <div className="card">
          <Slider label="Noise" values={NOISES} {...bound("noise")} />
          <Slider label="Points" values={POINT_COUNTS} {...bound("points")} />
          <label title={SETTINGS.k.help}>
            Components (k) {count("k", fewestComponents(scene), MOST.components)}
          </label>
          <label title={SETTINGS.activation.help}>
            Activation <Select values={ACTIVATIONS} titleOf={nameOf} {...bound("activation")} />
          </label>
          <label title={SETTINGS.objective.help}>
            Objective <Select values={OBJECTIVE_NAMES} titleOf={nameOf} {...bound("objective")} />
          </label>
          <button onClick={() => change("seed", (scene.seed + 1) % 2 ** 32)}>
            New points and starting weights
          </button>
        </div>
      </details>
    </section>
  );
}
