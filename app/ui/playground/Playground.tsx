import { useMemo } from "react";
import { mapPair } from "../../common/pair";
import { type ViewIndex, twoOf } from "../../common/views";
import { METHODS, inSentence } from "../../methods/registry";
import { outputsOf } from "../../models/encoder";
import type { ValueType } from "../../settings/value-types";
import { LinkProblems } from "../LinkProblems";
import { setOnPage, show, usePageTexts } from "../form-store";
import { between, fieldOf, probesFor } from "../maps/field";
import { useClicker } from "../present/use-clicker";
import { useDemo } from "../use-demo";
import { Agreement } from "./Agreement";
import { Controls } from "./Controls";
import { ViewPanel } from "./ViewPanel";
import { CONTROLS, type ChangeScene, REACH, choicesOfScene, cloudsOf, sceneOf } from "./scene";
import { usePlayback } from "./use-playback";
import "./Playground.css";

/** Any change to the data or the networks is a new run, which starts from its first weights. */
const changeScene: ChangeScene = (name, value) => {
  const { type, usual } = CONTROLS[name] as { type: ValueType<unknown>; usual: string };
  const text = type.format(value);
  const sameRun = ["method", "component", "across", "iteration"].includes(name);
  setOnPage({ ...(!sameRun && { iteration: undefined }), [name]: text === usual ? undefined : text });
};

export default function Playground() {
  const texts = usePageTexts();
  const { scene, problems } = useMemo(() => sceneOf(texts), [texts]);
  const { shapes, noise, points, shuffled, seed, method } = scene;
  const cloudKey = JSON.stringify({ shapes, noise, points, shuffled, seed });
  const clouds = useMemo(() => cloudsOf(JSON.parse(cloudKey)), [cloudKey]);
  const probes = useMemo(() => mapPair(clouds.points, (points) => probesFor(points, REACH)), [clouds]);
  const { live, status, failed } = useDemo(choicesOfScene(scene), clouds.data, true);

  const trains = Boolean(METHODS[method].schedule);
  const frames = live?.frames ?? [];
  const last = Math.max(0, frames.length - 1);
  const playback = usePlayback(last, !status || Boolean(failed), scene.iteration, (to) =>
    changeScene("iteration", to),
  );
  const [iteration, component] = [Math.floor(playback.position), Math.min(scene.component, scene.k) - 1];
  const share = playback.position - iteration;

  const [from, to] = trains
    ? [frames[iteration]?.layers, frames[iteration + 1]?.layers]
    : [live?.encoders[method]];
  const networks = useMemo(
    () =>
      from &&
      mapPair(twoOf(from), (start, view) => {
        const layers = between(start, to?.[view] ?? start, share);
        const outputs = outputsOf(layers, probes[view]);
        return { layers, outputs, field: fieldOf(outputs.at(-1)!, component) };
      }),
    [from, to, share, probes, component],
  );

  const change: ChangeScene = (name, value) => {
    if (name !== "component" && name !== "across") playback.seek(playback.position);
    changeScene(name, value);
  };
  const finished = !status && playback.position === last;
  useClicker({
    next: !trains
      ? { label: "Go deep", action: () => change("method", "dcca") }
      : playback.playing
        ? { label: "Pause", action: () => playback.seek(playback.position) }
        : !finished
          ? { label: "Train", action: playback.play }
          : shuffled === "no"
            ? { label: "Shuffle the pairs", action: () => change("shuffled", "yes") }
            : { label: "On to the digits", action: () => show({ page: "lab" }) },
    back: () =>
      trains && playback.position > 0
        ? playback.seek(0)
        : shuffled === "yes"
          ? change("shuffled", "no")
          : change("method", "cca"),
  });

  const side = (view: ViewIndex) => (
    <ViewPanel
      {...{ view, scene, change, component }}
      points={clouds.points[view]}
      network={networks?.[view]}
      partners={networks?.[1 - view].field.points}
    />
  );
  return (
    <main className="playground column">
      <p className="lead">
        Each sample is one point on the left and one on the right. With no labels,{" "}
        {trains ? "two networks learn" : `${inSentence(method)} tries`} to give partners the same colour.
        {trains &&
          scene.objective === "agreement" &&
          " Agreement alone shrinks every output to one point, as lesson 9 shows. The maps only magnify what is left."}
      </p>
      <LinkProblems problems={problems} onDismiss={() => setOnPage(withoutFaults(texts))} />
      <Controls {...{ scene, change, playback, last, trains, finished }} />
      {failed && <p className="card notice">{status}</p>}
      <div className="stage" aria-busy={!networks}>
        {side(0)}
        <Agreement
          {...{ method, component, frames, iteration, change }}
          across={scene.across}
          scores={live?.state.scores}
          outputs={networks && mapPair(networks, ({ field }) => field.points)}
          causes={clouds.causes[0]}
        />
        {side(1)}
      </div>
    </main>
  );
}

/** The changes that return every control with a faulty text to its default. */
function withoutFaults(texts: Record<string, string>): Record<string, undefined> {
  const faulty = Object.keys(texts).filter((name) => sceneOf({ [name]: texts[name] }).problems.length > 0);
  return Object.fromEntries(faulty.map((name) => [name, undefined]));
}
